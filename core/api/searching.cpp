#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "core/api/state.h"
#include "core/assign/submissions.h"
#include "core/search/named_nodes.h"
#include "core/search/scope.h"

namespace carl {
namespace {

Engine::Reason public_reason(const ModelIndex& index, const Reason& reason) {
  const auto named = [&](const std::vector<NodeId>& nodes) {
    std::vector<Engine::Named> all;
    all.reserve(nodes.size());
    for (const NodeId node : nodes)
      all.push_back({NodeView(index, node).key(), name_of(index.model(), node)});
    return all;
  };
  Engine::Reason shown{reason.words, named(reason.closest), named(reason.shared)};
  for (const ReasonLine& line : reason.lines) shown.lines.push_back({line.heading, named(line.nodes)});
  return shown;
}

Engine::Hit scored_hit(const ModelIndex& index, const std::string& query, const Hit& match,
                       const Engine::Search& search) {
  Engine::Hit hit = hit_of(index, match.node);
  hit.query = query;
  hit.score = match.score;
  hit.cosine = match.cosine;
  if (search.abstracts) add_abstract(index, match.node, hit);
  if (search.details) {
    hit.reason = public_reason(index, match.reason);
    add_description(index, match.node, hit);
  }
  return hit;
}

SearchOptions ranked_by(const std::string& rank, bool reasons) {
  return {.rank = rank.empty() ? std::nullopt : std::optional(rank_named(rank)), .reasons = reasons};
}

/// The options that say what is asked for, without the count and the filters.
SearchOptions target_of(Searcher& searcher, const Query& query, const Engine::Search& search) {
  SearchOptions options = ranked_by(search.rank, search.details);
  options.reason_lines = search.reason_lines;
  if (!search.relation.empty()) options.arc = searcher.find_arc(query, search.relation, search.type);
  options.type =
      options.arc ? searcher.index().arcs()[*options.arc].to : searcher.result_type(query, search.type);
  return options;
}

Filters filters_of(Searcher& searcher, TypeId type, const Engine::Search& search, Reporter& reporter) {
  Filters filters{{}, search.min_links, search.since, search.before, search.exclude_linked};
  if (search.among) filters.among = searcher.find_candidates(type, *search.among);
  const Scope scope{search.topics, search.venues, search.institutions};
  if (scope.empty()) return filters;
  std::vector<NodeId> within = nodes_within(searcher.index(), scope, type, reporter);
  if (filters.among) {
    std::erase_if(*filters.among, [&](NodeId node) { return !std::ranges::binary_search(within, node); });
  } else {
    filters.among = std::move(within);
  }
  return filters;
}

/// Answers queries that are made a few at a time, by make(first, count), so that millions take little memory.
/// Its queries must be of one type, or the search must name a type and no relation.
void answer_in_groups(Searcher& searcher, Index count,
                      const std::function<std::vector<Query>(Index, Index)>& make,
                      const Engine::Search& search, Call& call,
                      const std::function<void(Engine::Results)>& visit) {
  constexpr Index kMadeTogether = 4096;
  std::optional<SearchOptions> options;
  std::vector<NodeId> unlike;
  std::optional<Query> subject;
  Index done = 0;
  while (done < count) {
    std::vector<Query> queries = make(done, std::min(kMadeTogether, count - done));
    if (!options) {
      options = target_of(searcher, queries.front(), search);
      options->k = std::clamp<Index>(search.k, 0, searcher.index().model().types.count(options->type));
      options->filters = filters_of(searcher, options->type, search, call.reporter());
      unlike = searcher.queries().find(search.unlike);
      if (!search.about.empty()) subject = searcher.queries().of_text(search.about);
    }
    for (Query& query : queries) {
      if (subject) QueryMaker::add_subject(*subject, query);
      searcher.queries().add_unlike(unlike, query);
      if (rank_of(searcher.index().model(), *options) == Rank::learned)
        searcher.queries().add_parts(options->k, query);
    }
    searcher.search(queries, *options, [&](const Query& query, const Answer& answer) {
      Engine::Results results{{}, call.take_notes(), query.label, answer.fault, answer.fits};
      results.notes.insert(answer.fits ? results.notes.end() : results.notes.begin(), answer.notes.begin(),
                           answer.notes.end());
      results.hits.reserve(answer.matches.size());
      for (const Hit& match : answer.matches)
        results.hits.push_back(scored_hit(searcher.index(), query.label, match, search));
      visit(std::move(results));
      ++done;
      if (count > 1) call.reporter().progress("searching", static_cast<double>(done) / count, "");
    });
  }
}

/// `what` names the queries, of which type_of(query) gives the type.
template <class Queries, class TypeOf>
void require_one_target(const Queries& queries, const TypeOf& type_of, std::string_view what,
                        const Engine::Search& search) {
  if (std::ranges::adjacent_find(queries, std::not_equal_to(), type_of) == queries.end()) return;
  if (!search.relation.empty())
    throw InputError(
        fmt::format("the {} are of several types, so no one relation leads from them all", what));
  if (search.type.empty())
    throw InputError(
        fmt::format("the {} are of several types; give --type, for the type of the results", what));
}

void answer_each(Searcher& searcher, std::vector<Query> queries, const Engine::Search& search, Call& call,
                 const std::function<void(Engine::Results)>& visit) {
  require_one_target(queries, &Query::type, "records", search);
  const auto take = [&](Index first, Index count) {
    const auto begin = std::make_move_iterator(queries.begin() + first);
    return std::vector<Query>(begin, begin + count);
  };
  answer_in_groups(searcher, std::ssize(queries), take, search, call, visit);
}

void answer_nodes(Searcher& searcher, const Engine::Queries& asked, const Engine::Search& search, Call& call,
                  const std::function<void(Engine::Results)>& visit) {
  const NodeTypes& types = searcher.index().model().types;
  std::vector<NodeId> nodes = searcher.queries().find(asked.nodes);
  if (!asked.all.empty()) {
    const TypeId type = types.find(asked.all);
    nodes.resize(types.count(type));
    std::iota(nodes.begin(), nodes.end(), types.first(type));
  }
  require_one_target(nodes, [&](NodeId node) { return types.type_of(node); }, "nodes", search);
  const auto make = [&](Index first, Index count) {
    std::vector<Query> queries;
    for (const NodeId& node : std::span(nodes).subspan(first, count))
      queries.push_back(searcher.queries().of_nodes({&node, 1}));
    return queries;
  };
  answer_in_groups(searcher, std::ssize(nodes), make, search, call, visit);
}

void answer_texts(Searcher& searcher, std::span<const std::string> texts, const Engine::Search& search,
                  Call& call, const std::function<void(Engine::Results)>& visit) {
  const auto make = [&](Index first, Index count) {
    std::vector<Query> queries = searcher.queries().of_texts(texts.subspan(first, count), search.type);
    for (Index i = 0; i < count; ++i) queries[i].label = fmt::format("text:{}", first + i);
    return queries;
  };
  answer_in_groups(searcher, std::ssize(texts), make, search, call, visit);
}

Engine::Results results_of(Searcher& searcher, Query query, const Engine::Search& search, Call& call) {
  std::vector<Query> queries;
  queries.push_back(std::move(query));
  Engine::Results results;
  answer_each(searcher, std::move(queries), search, call,
              [&](Engine::Results found) { results = std::move(found); });
  if (!results.fault.empty()) throw InputError(results.fault);
  return results;
}

/// `ask` makes the query.
Engine::Results answer_one(Engine::State& state, const Engine::Search& search, Reporter* reporter,
                           const std::function<Query(Session&)>& ask) {
  Call call(reporter);
  Engine::Results results;
  state.side_by_side(
      call, [&](Session& session) { results = results_of(session.searcher(), ask(session), search, call); });
  return results;
}

/// For a text that names these nodes, those that pass the filters.
Engine::Results named_results(Searcher& searcher, std::span<const NodeId> nodes, const Engine::Search& search,
                              Call& call) {
  const NodeTypes& types = searcher.index().model().types;
  const TypeId type = types.type_of(nodes.front());
  const CandidateMask passing = searcher.passing(type, filters_of(searcher, type, search, call.reporter()));
  Engine::Results results{{}, call.take_notes(), "text"};
  results.named = true;
  for (const NodeId node : nodes) {
    if (types.type_of(node) != type || !passing(types.row_of(node)) || std::ssize(results.hits) >= search.k)
      continue;
    Hit hit{node, 1, 1};
    hit.reason.words = {name_of(searcher.index().model(), node)};
    if (search.reason_lines) hit.reason.lines.push_back({"The query names it"});
    results.hits.push_back(scored_hit(searcher.index(), results.query, hit, search));
  }
  const std::string key = NodeView(searcher.index(), nodes.front()).key();
  results.notes.push_back(
      results.hits.empty()
          ? fmt::format("there is no result, as the text names {}, which does not pass the filters", key)
          : fmt::format("the text names {}; give that as a node to find others like it", key));
  return results;
}

Engine::Results results_of_text(Searcher& searcher, const std::string& text, const Engine::Search& search,
                                Call& call) {
  const Model& model = searcher.index().model();
  const std::vector<NodeId> named = nodes_named_by(searcher.index(), searcher.finder(), text);
  if (named.empty()) return results_of(searcher, searcher.queries().of_text(text, search.type), search, call);
  const TypeId type = model.types.type_of(named.front());
  const TypeId wanted = search.type.empty() ? type : model.types.find(search.type);
  const bool is_wanted = wanted == type || (type == model.outside && model.has_text(wanted));
  if (is_wanted && search.relation.empty()) return named_results(searcher, named, search, call);
  call.reporter().note(
      fmt::format("Taking '{}' for {}", text, NodeView(searcher.index(), named.front()).key()));
  return results_of(searcher, searcher.queries().of_nodes({named.data(), 1}), search, call);
}

/// Without its authors, a submission would get them as its reviewers.
void require_authors(Searcher& searcher, std::span<const Query> queries, const Engine::Search& search) {
  if (!search.exclude_linked || search.anonymous) return;
  const TypeId type = target_of(searcher, queries.front(), search).type;
  if (searcher.index().model().types.name(type) != kAuthorType) return;
  std::vector<std::string> bare;
  for (const Query& query : queries) {
    const auto& named = query.seeds.front().named;
    if (query.type() != type && std::ranges::count(named, type, &std::pair<TypeId, Mention>::first) == 0)
      bare.push_back(query.label);
  }
  refuse_unread_authors(bare, queries.size());
}

}  // namespace

std::string Engine::Reason::text() const {
  std::string text;
  text.reserve(512);
  for (const std::string& word : words) text.append(text.empty() ? "words: " : ", ").append(word);
  for (const auto& [label, nodes] : {std::pair("closest", &closest), std::pair("shared", &shared)}) {
    std::string_view last;
    for (const auto& [node, name] : *nodes) {
      const std::string_view type = std::string_view(node).substr(0, node.find(':'));
      if (std::exchange(last, type) == type) {
        text += "; ";
      } else {
        text.append(text.empty() ? "" : " | ").append(label).append(" ").append(type).append(": ");
      }
      text += name;
    }
  }
  return text.empty() ? "only the vectors are near" : text;
}

void Engine::prepare_to_search(const Dataset& records, const std::string& rank, Reporter* reporter) const {
  ranked_by(rank, false);
  const Call call(reporter);
  data_of_records(records, state_->model, call.reporter());
  state_->check_files();
  state_->side_by_side(call, [](Session& session) { session.searcher().prepare(); });
}

Engine::Results Engine::search_nodes(const std::vector<std::string>& nodes, const Search& search,
                                     Reporter* reporter) const {
  return answer_one(*state_, search, reporter, [&](Session& session) {
    QueryMaker& queries = session.searcher().queries();
    return queries.of_nodes(queries.find(nodes));
  });
}

Engine::Results Engine::search_text(const std::string& text, const Search& search, Reporter* reporter) const {
  Call call(reporter);
  Results results;
  state_->side_by_side(
      call, [&](Session& session) { results = results_of_text(session.searcher(), text, search, call); });
  return results;
}

void Engine::search_records(const Records& records, const Search& search,
                            const std::function<void(Results)>& visit, Reporter* reporter) const {
  Call call(reporter);
  state_->side_by_side(call, [&](Session& session) {
    Searcher& searcher = session.searcher();
    const auto [network, features] = session.read(records, true);
    std::vector<Query> queries = searcher.queries().of_records(network, features);
    require_authors(searcher, queries, search);
    answer_each(searcher, std::move(queries), search, call, visit);
  });
}

void Engine::search_each(const Queries& queries, const Search& search,
                         const std::function<void(Results)>& visit, Reporter* reporter) const {
  if (std::ranges::count(std::array{queries.all.empty(), queries.nodes.empty(), queries.texts.empty()},
                         false) > 1)
    throw InputError("give only one of a type, nodes and texts");
  Call call(reporter);
  const auto answer = [&](Session& session) {
    if (queries.texts.empty()) return answer_nodes(session.searcher(), queries, search, call, visit);
    answer_texts(session.searcher(), queries.texts, search, call, visit);
  };
  const bool by_cosine = rank_of(state_->model, ranked_by(search.rank, false)) == Rank::cosine;
  if (!by_cosine || !may_be_a_gpu(state_->processors.device)) return state_->side_by_side(call, answer);
  state_->in_turn(call, [&](Session& session) {
    session.search_on_device();
    answer(session);
  });
}

Engine::Results Engine::search_vector(const std::vector<float>& vector, const Search& search,
                                      Reporter* reporter) const {
  if (std::ssize(vector) != dimensions() ||
      !std::ranges::all_of(vector, [](float x) { return std::isfinite(x); }))
    throw InputError(fmt::format("the vector must have {} finite values", dimensions()));
  if (search.type.empty()) throw InputError("a vector has no type; give one for the results");
  Search by_cosine = search;
  by_cosine.rank = "cosine";
  return answer_one(*state_, by_cosine, reporter, [&](Session&) {
    return Query{"the vector", {{.type = state_->model.types.find(search.type), .vector = vector}}};
  });
}

Engine::Results Engine::score_pairs(const std::vector<std::pair<std::string, std::string>>& pairs,
                                    const std::string& rank, bool details, Reporter* reporter) const {
  Call call(reporter);
  Results results;
  state_->side_by_side(call, [&](Session& session) {
    Searcher& searcher = session.searcher();
    std::vector<std::pair<NodeId, NodeId>> nodes;
    for (const auto& [first, second] : pairs) {
      allow_interruption();
      const NodeId from = searcher.queries().find(first);
      nodes.emplace_back(from, searcher.queries().find(second));
    }
    for (const carl::Hit& match : searcher.score_pairs(nodes, ranked_by(rank, details))) {
      allow_interruption();
      const NodeView first(searcher.index(), nodes[results.hits.size()].first);
      results.hits.push_back(scored_hit(searcher.index(), first.key(), match, {.details = details}));
    }
  });
  results.notes = call.take_notes();
  return results;
}

}  // namespace carl
