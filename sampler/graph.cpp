#include "sampler/graph.h"

#include <optional>

#include "kernels/huge_pages.h"
#include "sampler/csr.h"
#include "sampler/parallel.h"

namespace carl {

Adjacency::Adjacency(const NodeTypes& types, const Relation& relation, std::span<const float> weights,
                     bool reversed)
    : relation_(relation.name),
      reversed_(reversed),
      from_(reversed ? relation.to : relation.from),
      to_(reversed ? relation.from : relation.to),
      first_(types.first(from_)) {
  const auto entry_of = [&](Index edge, Row far) { return std::pair(types.node(to_, far), weights[edge]); };
  auto csr = csr_of(types, relation, reversed, entry_of, [&](Index edge) { return weights[edge] > 0; });
  auto rows = huge_vector<RowStart>(csr.offsets.size());
  for (std::size_t row = 0; row < rows.size(); ++row) rows[row].offset = csr.offsets[row];

  auto& entries = csr.values;
  const bool uniform =
      std::ranges::all_of(entries, [&](auto entry) { return entry.second == entries[0].second; });
  auto neighbours = huge_vector<NodeId>(entries.size());
  auto sorted = huge_vector<float>(entries.size());
  auto cells = huge_vector<AliasCell>(uniform ? 0 : entries.size());
  for (Row row{}; row < types.count(from_); ++row) {
    const Index begin = rows[row].offset;
    const Index end = rows[row + 1].offset;
    std::sort(entries.begin() + begin, entries.begin() + end);
    double strength = 0;
    for (Index i = begin; i < end; ++i) {
      std::tie(neighbours[i], sorted[i]) = entries[i];
      strength += sorted[i];
    }
    rows[row].strength = static_cast<float>(strength);
    if (!uniform && begin < end) {
      fill_alias_cells(std::span(sorted).subspan(begin, end - begin),
                       std::span(cells).subspan(begin, end - begin));
    }
  }
  rows_ = std::move(rows);
  neighbours_ = std::move(neighbours);
  weights_ = std::move(sorted);
  cells_ = std::move(cells);
}

Adjacency::Adjacency(ArrayReader& file)
    : relation_(file.take_copy<std::string>()),
      reversed_(file.take_one<bool>()),
      from_(file.take_one<TypeId>()),
      to_(file.take_one<TypeId>()),
      first_(file.take_one<NodeId>()),
      rows_(file.take<RowStart>()),
      neighbours_(file.take<NodeId>()),
      weights_(file.take<float>()),
      cells_(file.take<AliasCell>()) {}

void Adjacency::save(ArrayWriter& file) const {
  file.add(relation_);
  file.add_one(reversed_);
  file.add_one(from_);
  file.add_one(to_);
  file.add_one(first_);
  file.add(rows_);
  file.add(neighbours_);
  file.add(weights_);
  file.add(cells_);
}

Graph::Graph(NodeTypes types, const std::vector<Relation>& relations, const Weigh& weigh, int threads)
    : types_(std::move(types)), leaving_(types_.size()) {
  constexpr Index kEdgesPerPiece = 1 << 16;
  std::vector<std::vector<float>> weights;
  for (int r = 0; r < std::ssize(relations); ++r) {
    std::vector<float>& own = weights.emplace_back(relations[r].edges.size());
    parallel_for(std::ssize(own), kEdgesPerPiece, threads, [&](Index begin, Index end) {
      for (Index i = begin; i < end; ++i) own[i] = weigh ? weigh(r, i) : relations[r].edges[i].weight;
    });
  }
  std::vector<std::optional<Adjacency>> all(2 * relations.size());
  parallel_for(std::ssize(all), 1, threads, [&](Index i, Index) {
    if (std::ranges::any_of(weights[i / 2], [](float weight) { return weight > 0; }))
      all[i].emplace(types_, relations[i / 2], weights[i / 2], i % 2 == 1);
  });
  for (std::optional<Adjacency>& adjacency : all) {
    if (adjacency) leaving_[adjacency->from()].push_back(std::move(*adjacency));
  }
}

Graph::Graph(ArrayReader& file) : leaving_(file.take_one<TypeId>()) {
  for (std::vector<Adjacency>& leaving : leaving_) {
    auto name = file.take_copy<std::string>();
    types_.add(std::move(name), file.take_one<Index>());
    for (auto left = file.take_one<std::size_t>(); left > 0; --left) leaving.emplace_back(file);
  }
}

void Graph::save(ArrayWriter& file) const {
  file.add_one(types_.size());
  for (TypeId type = 0; type < types_.size(); ++type) {
    file.add(types_.name(type));
    file.add_one(types_.count(type));
    file.add_one(leaving_[type].size());
    for (const Adjacency& edges : leaving_[type]) edges.save(file);
  }
}

bool Graph::linked(NodeId a, NodeId b) const {
  const TypeId to = types_.type_of(b);
  return std::ranges::any_of(leaving_[types_.type_of(a)], [&](const Adjacency& adjacency) {
    return adjacency.to() == to && std::ranges::binary_search(adjacency.neighbours(a), b);
  });
}

}  // namespace carl
