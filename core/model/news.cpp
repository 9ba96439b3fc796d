#include "core/model/news.h"

namespace carl {

News::News(const Model& model) {
  const NodeTypes& types = model.types;
  changes.resize(model.outside ? Index{types.first(*model.outside)} : types.nodes());
  const auto is_unlearned = [&](TypeId type, Row row) {
    return row >= types.count(type) - model.nodes[type].unlearned;
  };
  std::vector<std::int32_t> degrees(changes.size());
  Index all = 0;
  for (int r = 0; r < std::ssize(model.relations); ++r) {
    const Relation& relation = model.relations[r];
    if (relation.to == model.outside) continue;
    all += std::ssize(relation.edges);
    Index learned = std::ssize(relation.edges) - value_or(model.unlearned_edges, r, Index{0});
    for (const Edge& edge : relation.edges) {
      // A model that an earlier release extended has no count of its new edges.
      const bool fresh =
          learned-- <= 0 || is_unlearned(relation.from, edge.from) || is_unlearned(relation.to, edge.to);
      edges += fresh ? 1 : 0;
      const auto [from, to] = types.ends(relation, edge);
      for (const NodeId end : {from, to}) {
        ++degrees[end];
        changes[end] += fresh ? 1 : 0;
      }
    }
  }
  share = static_cast<double>(edges) / std::max<Index>(all, 1);
  for (NodeId node{}; node < std::ssize(changes); ++node) {
    const TypeId type = types.type_of(node);
    const Row row = types.row_of(node);
    const bool fresh = is_unlearned(type, row) || std::ranges::binary_search(model.nodes[type].revised, row);
    nodes += fresh ? 1 : 0;
    changes[node] = fresh ? 1 : changes[node] / std::max(degrees[node], 1);
  }
}

}  // namespace carl
