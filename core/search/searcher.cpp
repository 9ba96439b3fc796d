#include "core/search/searcher.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "core/io/times.h"
#include "core/model/distinct.h"
#include "core/model/vector_math.h"
#include "core/search/fit_of_text.h"
#include "core/search/linked.h"
#include "core/search/reason_lines.h"
#include "core/search/screening.h"
#include "sampler/interruption.h"
#include "sampler/parallel.h"

namespace carl {
namespace {

constexpr Index kAnsweredTogether = 256;

void warn_of(const std::vector<std::string>& entries, std::string_view fault, Reporter& reporter) {
  if (entries.empty()) return;
  reporter.warn(fmt::format("candidates that are left out, as they {}: {}", fault, fmt::join(entries, "; ")));
}

std::string fault_of(const Query& query, Rank rank) {
  const auto is_blank = [](const Seed& seed) { return seed.weight < 0 || seed.is_blank(); };
  if (std::ranges::all_of(query.seeds, is_blank))
    return fmt::format("{} has no word or link that the model knows", query.label);
  if (rank == Rank::cosine && inverse_length(query.vector()) == 0)
    return fmt::format("{} has no word or link that the model knows well enough to give it a vector",
                       query.label);
  return "";
}

/// `passing` has the rows that the filters leave.
std::string why_none_is_left(const Model& model, const Query& query, const SearchOptions& options,
                             CandidateMask passing) {
  const std::string& noun = model.types.name(options.type);
  if (passing.count == 0)
    return fmt::format("there is no result, as {}", passing.filtered
                                                        ? fmt::format("no {} passes the filters", noun)
                                                        : "the model has no " + noun);
  for (const Seed& seed : query.seeds) {
    for (const Row row : seed.rows) {
      if (seed.type == options.type) passing.close(row);
    }
  }
  return fmt::format("there is no result, as every {}{} is part of the query{}", noun,
                     passing.filtered ? " that passes the filters" : "",
                     passing.count > 0 ? " or linked to it" : "");
}

}  // namespace

Rank rank_named(const std::string& name) {
  for (const Rank rank : {Rank::learned, Rank::cosine}) {
    if (same_name(name, kRankNames[static_cast<int>(rank)])) return rank;
  }
  throw InputError(fmt::format("the rank must be learned or cosine, not '{:.40}'", name));
}

Searcher::Searcher(const RunContext& context, const Model& model)
    : context_(context),
      own_index_(std::make_unique<ModelIndex>(model, context.threads)),
      index_(*own_index_),
      finder_(index_),
      queries_(context, index_, finder_),
      ranker_(context, index_),
      exact_backend_(&context.backend) {}

Searcher::Searcher(const RunContext& context, const ModelIndex& index)
    : context_(context),
      index_(index),
      finder_(index),
      queries_(context, index, finder_),
      ranker_(context, index),
      exact_backend_(&context.backend) {}

void Searcher::rank_by_cosine_on(Backend& device) {
  if (std::exchange(exact_backend_, &device) != &device) exact_.clear();
}

void Searcher::prepare() {
  for (TypeId type = 0; type < index_.model().types.size(); ++type) {
    std::ignore = index_.is_hub(type);
    finder_.prepare(type);
  }
  if (index_.model().outside) std::ignore = index_.outside_works();
  std::ignore = index_.histories();
  queries_.embedder().prepare();
  ranker_.prepare();
}

std::vector<NodeId> Searcher::find_candidates(TypeId type, const std::vector<std::string>& typed) {
  const std::string& noun = index_.model().types.name(type);
  std::vector<NodeId> nodes;
  std::vector<std::string> unknown;
  std::vector<std::string> unclear;
  for (const std::string& entry : typed) {
    const bool keyed = entry.starts_with(noun + ':') && !index_.find(type, entry);
    const std::vector<NodeId> found = finder_.matches(type, entry.substr(keyed ? noun.size() + 1 : 0));
    if (found.size() == 1) {
      nodes.push_back(found.front());
    } else {
      (found.empty() ? unknown : unclear).push_back(entry);
    }
  }
  warn_of(unknown, fmt::format("fit no {} of the model", noun), context_.reporter);
  warn_of(unclear, fmt::format("fit more than one {}, and so need an id", noun), context_.reporter);
  if (nodes.empty()) throw InputError(fmt::format("none of the candidates is one {} of the model", noun));
  return nodes;
}

ArcId Searcher::find_arc(const Query& query, const std::string& name, const std::string& type) {
  const Model& model = index_.model();
  const Arcs& arcs = index_.arcs();
  std::vector<std::string> names;
  for (const ArcId arc : arcs.leaving(query.type())) {
    if (!type.empty() && arcs[arc].to != model.types.find(type)) continue;
    names.push_back(arcs[arc].from == arcs[arc].to ? arc_name(model, arc) : model.relations[arc / 2].name);
    if (same_name(name, names.back()) || same_name(name, arc_name(model, arc))) return arc;
  }
  throw InputError(fmt::format("no relation '{:.60}' leads from the type {}{}{}{}", name,
                               model.types.name(query.type()), type.empty() ? "" : " to the type " + type,
                               names.empty() ? "" : "; those that do are ", fmt::join(names, ", ")));
}

std::optional<ArcId> Searcher::schema_arc(const SearchOptions& options) {
  return options.arc && has_parallel_arc(index_.arcs(), *options.arc) ? options.arc : std::nullopt;
}

bool Searcher::ignores_relation(const Query& query, const SearchOptions& options) {
  const std::optional<ArcId> arc = schema_arc(options);
  const auto has_weights = [&](const Seed& seed) {
    return nearest_scorer(index_.model().scorers, {seed.form, seed.type, options.type, arc}) != nullptr;
  };
  return arc && (rank_of(index_.model(), options) != Rank::learned ||
                 std::ranges::none_of(query.seeds, has_weights));
}

Rank rank_of(const Model& model, const SearchOptions& options) {
  const bool has_ranking = model.config.ranking.weights != RankingWeights::none;
  return options.rank.value_or(has_ranking ? Rank::learned : Rank::cosine);
}

CandidateMask Searcher::passing(TypeId type, const Filters& filters) {
  const NodeTypes& types = index_.model().types;
  const bool by_history = filters.min_links > 0 || filters.since || filters.before;
  CandidateMask rows{std::vector<bool>(types.count(type), !filters.among), filters.among || by_history};
  for (const NodeId node : filters.among.value_or(std::vector<NodeId>{})) {
    if (types.type_of(node) == type) rows.open[types.row_of(node)] = true;
  }
  rows.count = filters.among ? std::count(rows.open.begin(), rows.open.end(), true) : types.count(type);
  if (!by_history) return rows;

  const auto histories = index_.histories().slice(types.first(type), types.count(type));
  if ((filters.since || filters.before) &&
      std::ranges::all_of(histories, [](const auto& one) { return std::isnan(one.last_time); }))
    throw InputError(fmt::format("no {} of the model has a time, so none is active {} any", types.name(type),
                                 filters.since ? "since" : "before"));
  const float since = round_down(filters.since.value_or(0));
  const float before = round_down(filters.before.value_or(0));
  for (Row row{}; row < types.count(type); ++row) {
    const NodeHistory& history = histories[row];
    const bool in_time =
        (!filters.since || history.last_time >= since) && (!filters.before || history.first_time < before);
    if (!in_time || history.links < filters.min_links) rows.close(row);
  }
  return rows;
}

CandidateMask Searcher::open_to(const Query& query, const SearchOptions& options, CandidateMask rows,
                                std::vector<std::string>& notes) {
  const NodeId first = index_.model().types.first(options.type);
  for (const Seed& seed : query.seeds) {
    for (const Row row : seed.rows) {
      if (seed.type == options.type) rows.close(row);
    }
    if (!options.filters.exclude_linked || seed.weight < 0) continue;
    const bool by_arc =
        options.arc && seed.form == Form::node && index_.arcs()[*options.arc].from == seed.type;
    for (const NodeId node : by_arc ? linked_by(index_, seed, *options.arc, notes)
                                    : linked_nodes(index_, seed, options.type, notes))
      rows.close(static_cast<Row>(node - first));
  }
  return rows;
}

std::vector<ScoredRow> Searcher::rank_by_features(std::span<const Weighted> seeds,
                                                  const SearchOptions& options, const CandidateMask& open,
                                                  Index count) {
  const TypeId type = options.type;
  const std::optional<ArcId> arc = schema_arc(options);
  // So few rows are all candidates. Features may miss most of those that a user's filter leaves.
  const Index few = open.filtered ? 2000 : 200;
  const Index k = std::min(options.k, open.count);
  std::vector<Row> rows;
  for (const auto [one, weight] : seeds) {
    if (weight < 0 || open.count <= few) continue;
    const FeatureSchema& schema = ranker_.schema(one->seed(), type, arc);
    std::ranges::copy(one->candidates(schema, open, std::max(k, FeatureExtractor::kFromEachFeature)),
                      std::back_inserter(rows));
    for (const ScoredRow& named : one->named(schema, open, k)) rows.push_back(named.row);
  }
  sort_distinct(rows);
  if (open.count <= few || std::ssize(rows) < 2 * k) {
    const FeatureExtractor& first = *seeds.front().extractor;
    for (const ScoredRow& near :
         first.nearest(ranker_.schema(first.seed(), type, arc), open, std::max(2 * k, few)))
      rows.push_back(near.row);
    sort_distinct(rows);
  }

  std::vector<float> scores(rows.size());
  for (const auto [one, weight] : seeds)
    add_scaled(scores, weight, one->scores(ranker_.schema(one->seed(), type, arc), rows));
  TopK best(std::min(count, open.count));
  for (std::size_t i = 0; i < rows.size(); ++i) best.offer(rows[i], scores[i]);
  return std::move(best).take();
}

std::vector<Selected> Searcher::select(const Query& query, std::span<FeatureExtractor> extractors,
                                       const SearchOptions& options, const CandidateMask& open,
                                       std::vector<std::string>& notes) {
  constexpr float kShareOfPart = 0.75F;  // the other seeds keep a part's results within their field
  FeatureExtractor& first = extractors.front();
  const FeatureSchema& schema = ranker_.schema(first.seed(), options.type, schema_arc(options));
  const Selection selection(index_, query, schema, options.k);
  const Index depth = selection.depth();
  std::vector<RankedList> lists;
  if (const Rank rank = rank_of(index_.model(), options); rank != Rank::learned) {
    lists.push_back({&first, 1, top_rows(first.baseline(schema, rank), depth, kAboveZero, std::cref(open))});
  } else if (has_marks_of_both_kinds(index_.model(), query, options.type) && !options.arc) {
    lists.push_back({&first, 1, screen(index_, query, open, depth)});
  } else if (query.seeds.back().is_part) {
    for (FeatureExtractor& part : extractors.subspan(1)) {
      const std::array seeds{Weighted{&part, kShareOfPart}, Weighted{&first, 1 - kShareOfPart}};
      lists.push_back({&part, std::ssize(part.seed().rows), rank_by_features(seeds, options, open, depth)});
    }
  } else {
    std::vector<Weighted> seeds;
    for (FeatureExtractor& one : extractors) seeds.push_back({&one, one.seed().weight});
    lists.push_back({&first, 1, rank_by_features(seeds, options, open, depth)});
  }
  return selection.choose(lists, notes);
}

void Searcher::rank_by_cosine(std::span<const Query> queries, std::span<const CandidateMask> open,
                              const SearchOptions& options, std::span<Answer> answers) {
  const RunContext context{*exact_backend_, context_.threads, context_.reporter};
  ExactNearest& nearest = exact_.try_emplace(options.type, context, index_, options.type).first->second;
  HostMatrix vectors;
  for (const Query& query : queries) vectors.add_row(query.vector());
  const std::vector<std::vector<ScoredRow>> lists = nearest.find(std::move(vectors), open, options.k);
  for (std::size_t i = 0; i < queries.size(); ++i) {
    if (!answers[i].fault.empty()) continue;
    for (const auto [row, cosine] : lists[i])
      answers[i].matches.push_back({index_.model().types.node(options.type, row), cosine, cosine});
  }
}

void Searcher::explain(const Reasons& lead, const Reasons* subject, const SearchOptions& options,
                       Hit& hit) const {
  allow_interruption();
  const Row row = index_.model().types.row_of(hit.node);
  hit.reason = lead.of(row);
  if (subject != nullptr) {
    Reason about = subject->of(row);
    hit.reason.words = std::move(about.words);
    hit.reason.closest = std::move(about.closest);
  }
  if (options.reason_lines) hit.reason.lines = reason_lines(index_, lead.seed(), hit);
}

void Searcher::answer_by_features(const Query& query, std::span<FeatureExtractor> extractors,
                                  const SearchOptions& options, const CandidateMask& open, Answer& answer) {
  const Model& model = index_.model();
  std::vector<const FeatureExtractor*> leads(answer.matches.size(), extractors.data());
  if (rank_of(model, options) != Rank::cosine) {
    const std::vector<float> vector = query.vector();
    for (const auto& [found, lead] : select(query, extractors, options, open, answer.notes)) {
      const NodeId node = model.types.node(options.type, found.row);
      answer.matches.push_back({node, found.score, cosine_of(vector, model.vectors.row(node))});
      leads.push_back(lead);
    }
  }
  if (const auto text = std::ranges::find_if(extractors, is_off_topic); text != extractors.end()) {
    answer.fits = false;
    answer.notes.insert(
        answer.notes.begin(),
        fmt::format("no {} of the model seems to be about this, so the results may fit poorly",
                    model.types.name(text->documents())));
  }
  if (!options.reasons) return;
  std::map<const FeatureExtractor*, Reasons> reasons;
  const auto reasons_of = [&](const FeatureExtractor* one) -> const Reasons& {
    return reasons.try_emplace(one, *one, options.type).first->second;
  };
  const auto others = extractors.subspan(1);
  const auto subject =
      std::ranges::find_if(others, [](const auto& one) { return one.seed().form != Form::node; });
  for (std::size_t i = 0; i < leads.size(); ++i)
    explain(reasons_of(leads[i]), subject == others.end() ? nullptr : &reasons_of(&*subject), options,
            answer.matches[i]);
}

void Searcher::answer(std::span<const Query> queries, std::span<const CandidateMask> open,
                      const SearchOptions& options, std::span<Answer> answers) {
  const Rank rank = rank_of(index_.model(), options);
  if (rank == Rank::cosine) {
    rank_by_cosine(queries, open, options, answers);
    if (!options.reasons) return;
  }
  for (const Query& query : queries) {
    for (const Seed& seed : query.seeds) ranker_.schema(seed, options.type, schema_arc(options));
  }
  ranker_.examine(queries, rank == Rank::learned ? std::set{options.type} : std::set<TypeId>(),
                  [&](Index i, std::span<FeatureExtractor> extractors) {
                    if (answers[i].fault.empty())
                      answer_by_features(queries[i], extractors, options, open[i], answers[i]);
                  });
}

Answer Searcher::search(const Query& query, const SearchOptions& options) {
  Answer result;
  search({&query, 1}, options, [&](const Query&, const Answer& answer) { result = answer; });
  if (!result.fault.empty()) throw InputError(result.fault);
  return result;
}

void Searcher::search(std::span<const Query> queries, const SearchOptions& options,
                      const std::function<void(const Query&, const Answer&)>& visit) {
  const CandidateMask open_to_all = passing(options.type, options.filters);
  for (Index begin = 0; begin < std::ssize(queries); begin += kAnsweredTogether) {
    const auto group = queries.subspan(begin, std::min(kAnsweredTogether, std::ssize(queries) - begin));
    std::vector<CandidateMask> open(group.size());
    std::vector<Answer> answers(group.size());
    parallel_for(std::ssize(group), 1, context_.threads, [&](Index i, Index) {
      answers[i] = {{}, group[i].notes, fault_of(group[i], rank_of(index_.model(), options))};
      open[i] = open_to(group[i], options, open_to_all, answers[i].notes);
      if (open[i].count == 0)
        answers[i].notes.push_back(why_none_is_left(index_.model(), group[i], options, open_to_all));
      if (ignores_relation(group[i], options))
        answers[i].notes.emplace_back(
            "no weights of its own rank this relation, so the order is that of any link");
    });
    answer(group, open, options, answers);
    for (std::size_t i = 0; i < group.size(); ++i) visit(group[i], answers[i]);
  }
}

std::vector<Hit> Searcher::score_pairs(std::span<const std::pair<NodeId, NodeId>> pairs,
                                       const SearchOptions& options) {
  const Model& model = index_.model();
  std::map<NodeId, std::vector<std::size_t>> by_first;
  for (std::size_t i = 0; i < pairs.size(); ++i) by_first[pairs[i].first].push_back(i);
  std::vector<Query> queries;
  std::vector<const std::vector<std::size_t>*> their_pairs;
  std::vector<Hit> hits(pairs.size());
  for (const auto& [first, places] : by_first) {
    queries.push_back(queries_.of_nodes({&first, 1}));
    their_pairs.push_back(&places);
    for (const std::size_t i : places) {
      const float cosine = cosine_of(model.vectors.row(first), model.vectors.row(pairs[i].second));
      hits[i] = {pairs[i].second, cosine, cosine};
      ranker_.schema(queries.back().seeds.front(), model.types.type_of(pairs[i].second));
    }
  }
  const bool learned = rank_of(index_.model(), options) == Rank::learned;
  if (!learned && !options.reasons) return hits;
  ranker_.examine(queries, {}, [&](Index query, std::span<FeatureExtractor> extractors) {
    for (const std::size_t i : *their_pairs[query]) {
      allow_interruption();
      const TypeId type = model.types.type_of(hits[i].node);
      const Row row = model.types.row_of(hits[i].node);
      FeatureExtractor& one = extractors.front();
      if (learned) hits[i].score = one.scores(ranker_.schema(one.seed(), type), {&row, 1}).front();
      if (options.reasons) hits[i].reason = Reasons(one, type).of(row);
    }
  });
  return hits;
}

}  // namespace carl
