#include <fmt/format.h>

#include <cmath>

#include "core/api/state.h"
#include "core/assign/submissions.h"

namespace carl {
namespace {

Engine::Hit scored_hit(ModelIndex& index, const std::string& query, const Hit& match, bool details) {
  Engine::Hit hit = hit_of(index, match.node);
  hit.query = query;
  hit.score = match.score;
  hit.cosine = match.cosine;
  if (!details) return hit;

  const auto named = [&](const std::vector<NodeId>& nodes) {
    std::vector<Engine::Named> all;
    all.reserve(nodes.size());
    for (const NodeId node : nodes)
      all.push_back({NodeView(index, node).key(), name_of(index.model(), node)});
    return all;
  };
  hit.reason = {match.reason.words, named(match.reason.closest), named(match.reason.shared)};
  Description description = index.describe(match.node);
  hit.description = description.text();
  hit.year = description.year;
  hit.doi = std::move(description.doi);
  hit.citations = description.citations;
  for (Description::Group& group : description.groups) {
    if (group.single) hit.single.push_back(group.label);
    hit.linked.emplace(std::move(group.label), std::move(group.names));
  }
  return hit;
}

SearchOptions ranked_by(const std::string& rank, bool reasons) {
  return {.rank = rank.empty() ? std::nullopt : std::optional(rank_named(rank)), .reasons = reasons};
}

/// The options that say what is asked for, without the count and the filters.
SearchOptions target_of(Searcher& searcher, const Query& query, const Engine::Search& search) {
  SearchOptions options = ranked_by(search.rank, search.details);
  if (!search.relation.empty()) options.arc = searcher.find_arc(query, search.relation, search.type);
  options.type =
      options.arc ? searcher.index().arcs()[*options.arc].to : searcher.result_type(query, search.type);
  return options;
}

void answer_each(Searcher& searcher, std::vector<Query> queries, const Engine::Search& search, Call& call,
                 const std::function<void(Engine::Results)>& visit) {
  if (!search.relation.empty() && queries.front().type() != queries.back().type())
    throw InputError("the records are of several types, so no one relation leads from them all");
  if (search.type.empty() && queries.front().type() != queries.back().type())
    throw InputError("the records are of several types; give --type, for the type of the results");
  SearchOptions options = target_of(searcher, queries.front(), search);
  options.k = std::clamp<Index>(search.k, 0, searcher.index().model().types.count(options.type));
  options.filters = {{}, search.min_links, search.since, search.before, search.exclude_linked};
  const std::vector<NodeId> unlike = searcher.queries().find(search.unlike);
  for (Query& query : queries) searcher.queries().add_unlike(unlike, query);
  if (search.among) options.filters.among = searcher.find_candidates(options.type, *search.among);

  searcher.search(queries, options, [&](const Query& query, const Answer& answer) {
    Engine::Results results{{}, call.take_notes(), query.label, answer.fault};
    results.notes.insert(results.notes.end(), answer.notes.begin(), answer.notes.end());
    for (const Hit& match : answer.matches)
      results.hits.push_back(scored_hit(searcher.index(), query.label, match, search.details));
    visit(std::move(results));
    if (queries.size() > 1)
      call.reporter().progress("searching", static_cast<double>(&query - queries.data() + 1) / queries.size(),
                               "");
  });
}

/// `ask` makes the query.
Engine::Results answer_one(Engine::State& state, const Engine::Search& search, Reporter* reporter,
                           const std::function<Query(Session&)>& ask) {
  Call call(reporter);
  Engine::Results results;
  state.in_turn(call, [&](Session& session) {
    std::vector<Query> queries;
    queries.push_back(ask(session));
    answer_each(session.searcher(), std::move(queries), search, call,
                [&](Engine::Results found) { results = std::move(found); });
  });
  if (!results.fault.empty()) throw InputError(results.fault);
  return results;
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

Query only_record(Session& session, const Engine::Records& records, const Engine::Search& search) {
  std::vector<Query> queries = session.searcher().queries().of_records(session.read(records, true).network);
  if (queries.size() != 1) throw InputError(fmt::format("give one paper, not {}", queries.size()));
  require_authors(session.searcher(), queries, search);
  return std::move(queries.front());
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
  state_->in_turn(call, [](Session& session) { session.searcher().prepare(); });
}

Engine::Results Engine::search_node(const std::string& node, const Search& search) const {
  return search_nodes({node}, search);
}

Engine::Results Engine::search_nodes(const std::vector<std::string>& nodes, const Search& search,
                                     Reporter* reporter) const {
  return answer_one(*state_, search, reporter, [&](Session& session) {
    QueryMaker& queries = session.searcher().queries();
    return queries.of_nodes(queries.find(nodes));
  });
}

Engine::Results Engine::search_text(const std::string& text, const Search& search, Reporter* reporter) const {
  return answer_one(*state_, search, reporter, [&](Session& session) {
    return session.searcher().queries().of_text(text, search.type);
  });
}

Engine::Results Engine::search_paper(const std::string& record, const Search& search) const {
  return answer_one(*state_, search, nullptr,
                    [&](Session& session) { return only_record(session, records_of_text(record), search); });
}

Engine::Results Engine::search_new(const NewNode& node, const Search& search) const {
  return answer_one(*state_, search, nullptr,
                    [&](Session& session) { return only_record(session, {.nodes = {node}}, search); });
}

void Engine::search_records(const Records& records, const Search& search,
                            const std::function<void(Results)>& visit, Reporter* reporter) const {
  Call call(reporter);
  state_->in_turn(call, [&](Session& session) {
    Searcher& searcher = session.searcher();
    const auto [network, features] = session.read(records, true);
    std::vector<Query> queries = searcher.queries().of_records(network, features);
    require_authors(searcher, queries, search);
    answer_each(searcher, std::move(queries), search, call, visit);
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
  state_->in_turn(call, [&](Session& session) {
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
      results.hits.push_back(scored_hit(searcher.index(), first.key(), match, details));
    }
  });
  results.notes = call.take_notes();
  return results;
}

}  // namespace carl
