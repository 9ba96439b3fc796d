#include "core/network/revision/edges.h"

namespace carl {
namespace {

std::uint64_t key_of_ends(Row from, Row to) {
  return static_cast<std::uint64_t>(from) << 32 | static_cast<std::uint32_t>(to);
}

}  // namespace

EdgeIndex::EdgeIndex(std::span<const Edge> edges) {
  entries_.reserve(edges.size());
  for (const Edge& edge : edges) entries_.emplace_back(key_of_ends(edge.from, edge.to), std::ssize(entries_));
  std::ranges::sort(entries_);
}

std::span<const EdgeIndex::Entry> EdgeIndex::between(Row from, Row to) const {
  return std::ranges::equal_range(entries_, key_of_ends(from, to), {}, &Entry::first);
}

std::vector<Edge> moved_edges(std::span<const Edge> edges, const Relation& relation,
                              std::span<const RowMap> maps) {
  std::vector<Edge> moved;
  moved.reserve(edges.size());
  for (const Edge& edge : edges) {
    const Place from = maps[relation.from].successors[edge.from];
    const Place to = maps[relation.to].successors[edge.to];
    if (from.row == kNoRow || to.row == kNoRow || from.type != relation.from || to.type != relation.to)
      continue;
    const bool becomes_loop = from.type == to.type && from.row == to.row && edge.from != edge.to;
    if (!becomes_loop) moved.push_back({from.row, to.row, edge.weight, edge.time});
  }
  return moved;
}

void arrange_edges(const Model& model, int relation, std::span<const Edge> edges,
                   std::span<const RowMap> maps, Revision& revision) {
  Relation& arranged = revision.network.relations[relation];
  arranged.edges.reserve(edges.size());
  std::span<const Edge> old;
  if (relation < std::ssize(model.relations)) old = model.relations[relation].edges;
  const bool is_trained_on = arranged.to != revision.outside;
  const Index first_added = std::ssize(old) - value_or(model.added_edges, relation, Index{0});
  const Index first_unlearned = std::ssize(old) - value_or(model.unlearned_edges, relation, Index{0});
  Index added = 0;
  Index unlearned = 0;

  const EdgeIndex index(edges);
  std::vector<bool> is_old(edges.size());
  for (Index place = 0; place < std::ssize(old); ++place) {
    const Row from = maps[arranged.from].of_old[old[place].from];
    const Row to = maps[arranged.to].of_old[old[place].to];
    const std::span<const EdgeIndex::Entry> candidates = index.between(from, to);
    const auto same = std::ranges::find_if(candidates, [&](const EdgeIndex::Entry& entry) {
      return !is_old[entry.second] && edges[entry.second].weight == old[place].weight;
    });
    if (same != candidates.end()) {
      is_old[same->second] = true;
      arranged.edges.push_back(edges[same->second]);
      added += place >= first_added ? 1 : 0;
      unlearned += place >= first_unlearned ? 1 : 0;
    } else if (is_trained_on) {
      revision.network.nodes[arranged.from].revised.push_back(from);
      revision.network.nodes[arranged.to].revised.push_back(to);
    }
  }
  const Index gained = std::ssize(edges) - std::ssize(arranged.edges);
  for (std::size_t i = 0; i < edges.size(); ++i) {
    if (!is_old[i]) arranged.edges.push_back(edges[i]);
  }
  revision.new_edges.push_back(gained);
  if (is_trained_on && added + gained > 0) revision.added_edges[relation] = added + gained;
  if (is_trained_on && unlearned + gained > 0) revision.unlearned_edges[relation] = unlearned + gained;
}

}  // namespace carl
