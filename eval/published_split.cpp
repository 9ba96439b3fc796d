#include "eval/published_split.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "core/io/bad_records.h"
#include "core/model/distinct.h"
#include "core/network/read_network.h"
#include "core/run/device.h"
#include "core/search/judged_queries.h"
#include "eval/split.h"

namespace carl::eval {
namespace {

int tested_relation(const Model& model, const std::string& name) {
  std::vector<std::string> names;
  names.reserve(model.config.data.edges.size());
  for (const auto& [relation, table] : model.config.data.edges) names.push_back(relation);
  if (names.empty())
    throw InputError("a file of test edges needs a model that was trained on tables of edges");
  if (name.empty() && names.size() > 1)
    throw InputError(fmt::format("give --relation, as the model has several: {}", fmt::join(names, ", ")));
  const auto is_named = [&](const Relation& relation) {
    return same_name(relation.name, name.empty() ? names.front() : name);
  };
  const auto found = std::ranges::find_if(model.relations, is_named);
  if (found == model.relations.end())
    throw InputError(
        fmt::format("there is no relation '{}'; the model has {}", name, fmt::join(names, ", ")));
  return static_cast<int>(found - model.relations.begin());
}

/// The command takes no settings, so its errors must not advise that of skipping bad rows.
Network read_test_edges(const Config::Data& data, int threads, Reporter& reporter) try {
  return read_network(data, {threads}, reporter);
} catch (const InputError& error) {
  throw InputError(replaced(error.what(), kAdviceToSkip, ""));
}

/// By the row of a first end, the rows of its second ends. A node that the model lacks gets a row after the
/// model's, so that it counts as missed.
std::map<Row, std::vector<Row>> read_relevant(const Model& model, const Relation& relation,
                                              const TestEdges& test, int threads, Reporter& reporter) {
  Config::Data data = load_config({}).data;
  data.encoding = model.config.data.encoding;
  data.skip_bad = model.config.data.skip_bad;
  data.missing = model.config.data.missing;
  data.in_memory = test.in_memory;
  EdgeTable& table = data.edges[relation.name] = model.config.data.edges.at(relation.name);
  table = {{test.file}, table.from, table.to, table.columns, table.weight};
  const Network edges = read_test_edges(data, threads, reporter);
  const Relation& given = edges.relations.front();
  const auto rows_in_model = [&](TypeId theirs, TypeId ours) {
    std::vector<Row> rows = match_rows(edges.nodes[theirs].ids, model.nodes[ours].ids);
    auto next = static_cast<Row>(model.types.count(ours));
    for (Row& row : rows) {
      if (row == kNoRow) row = std::exchange(next, Row{next + 1});
    }
    return rows;
  };
  const std::vector<Row> firsts = rows_in_model(given.from, relation.from);
  const std::vector<Row> seconds = rows_in_model(given.to, relation.to);
  std::map<Row, std::vector<Row>> relevant;
  for (const Edge& edge : given.edges) {
    if (edge.weight > 0) relevant[firsts[edge.from]].push_back(seconds[edge.to]);
  }
  for (auto& [row, rows] : relevant) sort_distinct(rows);
  return relevant;
}

/// The test edges that the model has. Within one type, an edge's reverse links its ends too.
Index count_seen(const Relation& relation, const std::map<Row, std::vector<Row>>& relevant) {
  std::set<std::pair<Row, Row>> seen;
  const auto note = [&](Row from, Row to) {
    if (relevant.contains(from) && std::ranges::binary_search(relevant.at(from), to)) seen.emplace(from, to);
  };
  for (const Edge& edge : relation.edges) {
    note(edge.from, edge.to);
    if (relation.from == relation.to) note(edge.to, edge.from);
  }
  return std::ssize(seen);
}

}  // namespace

Results score_test_edges(const Model& model, const TestEdges& test, int threads, Reporter& reporter) {
  const int number = tested_relation(model, test.relation);
  const Relation& relation = model.relations[number];
  const std::map<Row, std::vector<Row>> relevant = read_relevant(model, relation, test, threads, reporter);
  const Index seen = count_seen(relation, relevant);

  const auto cpu = open_cpu({threads});
  Searcher searcher({*cpu, threads, reporter}, model);
  std::vector<Query> queries;
  for (const auto& [row, rows] : relevant) {
    if (row >= model.types.count(relation.from)) break;
    const NodeId node = model.types.node(relation.from, row);
    queries.push_back(searcher.queries().of_nodes({&node, 1}));
  }
  if (queries.empty())
    throw InputError(fmt::format("{}: no edge starts at a {} that the model has", test.file.string(),
                                 model.types.name(relation.from)));

  const Index count = std::ssize(relevant);
  const std::string about =
      fmt::format("a {} finds its test edges among all nodes of the type {} that it is not linked with.",
                  model.types.name(relation.from), model.types.name(relation.to));
  const Measure recall{relation.name, fmt::format("recall@{}", test.k), count, about};
  const Measure gain{relation.name, fmt::format("ndcg@{}", test.k), count, about};
  Results results{"The scores on " + test.file.string(), {}, {recall, gain}};
  for (const auto& [label, rank] : {std::pair<const char*, std::optional<Rank>>("search", {}),
                                    {"cosine", Rank::cosine},
                                    {"counting", Rank::counts_of_peers}}) {
    Scores scores{{recall.key(), 0}, {gain.key(), 0}};
    const SearchOptions options{relation.to, test.k, {.exclude_linked = true},
                                rank,        false,  arc_of(number, false)};
    searcher.search(queries, options, [&](const Query& query, const Answer& answer) {
      const std::vector<Row>& rows = relevant.at(query.seeds.front().rows.front());
      std::vector<ScoredRow> wanted, found;
      for (const Row row : rows) wanted.push_back({row, 1});
      for (const Hit& hit : answer.matches) found.push_back({model.types.row_of(hit.node)});
      const double hits = std::ranges::count_if(
          found, [&](const ScoredRow& one) { return std::ranges::binary_search(rows, one.row); });
      scores[recall.key()] += hits / std::ssize(rows) / count;
      scores[gain.key()] += ndcg(found, wanted, test.k) / count;
    });
    results.entries.push_back({label, "", "", {Run{.scores = scores}}});
  }
  if (const Index unknown = count - std::ssize(queries); unknown > 0)
    results.notes.push_back(
        fmt::format("The model lacks {} of the nodes that ask, and they score 0.", unknown));
  if (seen > 0)
    results.notes.push_back(fmt::format(
        "The model was trained on {} of the test edges or their reverses, and they count as missed.", seen));
  return results;
}

}  // namespace carl::eval
