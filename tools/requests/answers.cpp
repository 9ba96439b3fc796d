#include "tools/requests/answers.h"

#include <fmt/format.h>

#include <span>

#include "tools/requests/hit_json.h"

namespace carl {
namespace {

/// Nothing if the request has no pairs.
std::optional<Json> scored_pairs(const Engine& engine, const SearchDefaults& defaults,
                                 const std::string& rank, Request& request, Reporter& notes) {
  const auto pairs = request.pairs("pairs");
  if (!pairs) return {};
  request.check_rest();
  if (std::ssize(*pairs) > defaults.most_results)
    throw InputError(fmt::format("\"pairs\" may have at most {} entries", defaults.most_results));
  const Engine::Results scored = engine.score_pairs(*pairs, rank, true, &notes);
  return std::make_optional(Json{{"results", json_array(scored.hits, json_of_pair)}});
}

Engine::Search search_options(const SearchDefaults& defaults, Request& request) {
  Engine::Search search = defaults.search;
  search.type = request.text("type").value_or(search.type);
  search.relation = request.text("relation").value_or(search.relation);
  search.k = request.whole("k", 1, defaults.most_results).value_or(search.k);
  search.min_links = request.whole("min_links", 0).value_or(search.min_links);
  if (const auto since = request.scalar("since")) search.since = time_if_given("since", *since);
  if (const auto before = request.scalar("before")) search.before = time_if_given("before", *before);
  search.exclude_linked = request.flag("exclude_linked").value_or(search.exclude_linked);
  search.anonymous = request.flag("anonymous").value_or(search.anonymous);
  search.unlike = request.texts("unlike").value_or(search.unlike);
  search.topics = request.texts("in_topic").value_or(search.topics);
  search.venues = request.texts("in_venue").value_or(search.venues);
  search.institutions = request.texts("in_institution").value_or(search.institutions);
  search.abstracts = request.flag("abstracts").value_or(search.abstracts);
  search.reason_lines = request.flag("reason_lines").value_or(search.reason_lines);
  if (auto among = request.list("among")) search.among = std::move(among);
  return search;
}

Engine::Results search_as_asked(const Engine& engine, Engine::Search search, const Dataset& settings,
                                Request& request, Reporter& notes) {
  const auto nodes = request.texts("node");
  const auto text = request.text("text");
  const auto given = request.new_nodes();
  const auto papers = request.papers();
  request.check_rest();
  const std::size_t records = (papers ? papers->rows.size() : 0) + (given ? given->size() : 0);
  const int kinds = (nodes || text) + (papers != nullptr) + given.has_value();
  if (kinds != 1 || ((papers || given) && records != 1))
    throw InputError(R"(give a "node", a "text" or both, or else exactly one "paper" or "new", or "pairs")");

  if (nodes) {
    search.about = text.value_or("");
    return engine.search_nodes(*nodes, search, &notes);
  }
  if (text) return engine.search_text(*text, search, &notes);
  Engine::Results results;
  const auto keep = [&](Engine::Results found) { results = std::move(found); };
  engine.search_records(records_of(given, papers, settings), search, keep, &notes);
  return results;
}

}  // namespace

std::optional<double> time_if_given(std::string_view name, const std::string& text) {
  if (text.empty()) return {};
  return time_given(name, text);
}

Json answer_search(const Engine& engine, const SearchDefaults& defaults, Request& request, Reporter& notes) {
  const std::string rank = request.text("rank").value_or(defaults.search.rank);
  if (std::optional<Json> scored = scored_pairs(engine, defaults, rank, request, notes))
    return std::move(*scored);
  Engine::Search search = search_options(defaults, request);
  search.rank = rank;
  const Engine::Results results =
      search_as_asked(engine, std::move(search), defaults.records, request, notes);
  if (!results.fault.empty()) throw InputError(results.fault);
  for (const std::string& line : results.notes) notes.note(line);
  return json_of_results(results);
}

Json answer_pairs(const Engine& engine, const SearchDefaults& defaults, Request& request, Reporter& notes) {
  const std::string rank = request.text("rank").value_or(defaults.search.rank);
  if (std::optional<Json> scored = scored_pairs(engine, defaults, rank, request, notes))
    return std::move(*scored);
  request.check_rest();
  throw InputError(R"(give "pairs", a list of pairs of nodes)");
}

Json answer_embedding(const Engine& engine, const EmbeddingDefaults& defaults, Request& request,
                      Reporter& notes) {
  const Inference inference{request.text("method").value_or(defaults.method)};
  const auto text = request.text("text");
  const std::string text_type = text ? request.text("type").value_or(defaults.type) : "";
  const auto nodes = request.new_nodes();
  const auto papers = request.papers();
  request.check_rest();
  if (text.has_value() + (papers != nullptr) + nodes.has_value() != 1)
    throw InputError(R"(give exactly one of "text", "paper", "papers" and "new")");

  const std::vector<Engine::Vectors> embedded =
      text ? std::vector{engine.embed_text(*text, text_type, inference, &notes)}
           : engine.embed(records_of(nodes, papers, defaults.records), inference, &notes);
  const std::size_t dimensions = engine.dimensions();
  Json rows = Json::array();
  for (const auto& [type, ids, values] : embedded) {
    for (std::size_t row = 0; row < ids.size(); ++row) {
      const auto vector = std::span(values).subspan(row * dimensions, dimensions);
      rows.push_back({{"type", type}, {"id", ids[row]}, {"vector", json_array(vector, json_float)}});
    }
  }
  return {{"vectors", std::move(rows)}};
}

}  // namespace carl
