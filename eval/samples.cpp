#include "eval/samples.h"

#include <numeric>
#include <set>

#include "core/model/vector_math.h"
#include "eval/score.h"

namespace carl::eval {
namespace {

constexpr std::size_t kShown = 5;

/// The rows with the highest values, in order.
std::vector<Row> highest(const std::vector<float>& values, std::size_t count) {
  std::vector<Row> rows(values.size());
  std::iota(rows.begin(), rows.end(), kFirstRow);
  count = std::min(count, rows.size());
  std::ranges::partial_sort(rows, rows.begin() + static_cast<Index>(count), {},
                            [&](Row row) { return std::pair(-values[row], row); });
  rows.resize(count);
  return rows;
}

std::vector<Row> queries_of(const Network& network, TypeId type) {
  std::vector<float> degrees(network.types.count(type));
  for (const Relation& relation : network.relations) {
    for (const Edge& edge : relation.edges) {
      if (relation.from == type) ++degrees[edge.from];
      if (relation.to == type) ++degrees[edge.to];
    }
  }
  std::vector<Row> rows = highest(degrees, degrees.size() / 20 + 2);
  if (rows.size() > 2) rows = {rows.front(), rows.back()};
  return rows;
}

const std::string& name_of(const NodeSet& nodes, Row row) {
  return nodes.names[row].empty() ? nodes.ids[row] : nodes.names[row];
}

}  // namespace

std::vector<Sample> sample_searches(const Vectors& vectors, const TestSet& test) {
  std::set<std::pair<TypeId, TypeId>> kinds;
  for (const Ranking& ranking : test.rankings) {
    if (ranking.asking.source != Source::past) continue;
    kinds.emplace(ranking.asking.type, ranking.asking.type);
    kinds.emplace(ranking.asking.type, ranking.answer_type);
  }
  const Network& past = test.split.past;
  std::vector<Sample> samples;
  for (const auto& [from, to] : kinds) {
    const Cosines cosines(vectors.of.at({Source::past, to}));
    for (const Row query : queries_of(past, from)) {
      const auto vector = vectors.of.at({Source::past, from}).row(query);
      const float scale = inverse_length(vector);
      std::vector<float> values(past.types.count(to));
      for (Row row{}; row < std::ssize(values); ++row) values[row] = scale * cosines.scaled(vector, row);
      Sample& sample = samples.emplace_back(
          Sample{past.types.name(from) + " → " + past.types.name(to), name_of(past.nodes[from], query)});
      for (const Row row : highest(values, kShown + 1)) {
        if ((from != to || row != query) && sample.nearest.size() < kShown)
          sample.nearest.emplace_back(name_of(past.nodes[to], row), values[row]);
      }
    }
  }
  return samples;
}

}  // namespace carl::eval
