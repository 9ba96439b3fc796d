#include "sampler/derived_paths.h"

namespace carl {
namespace {

bool within_one_type(const Adjacency& edges) {
  return edges.from() == edges.to();
}

bool reaches_most(const Graph& graph, const Adjacency& edges) {
  const NodeTypes& types = graph.types();
  Index reached = 0;
  for (NodeId node = types.first(edges.from()); node < types.end(edges.from()); ++node)
    reached += edges.neighbours(node).empty() ? 0 : 1;
  return 2 * reached > types.count(edges.from());
}

/// Appends a step along a relation to a type. The relation is named only where another joins the same types.
void step(const Graph& graph, const Adjacency& edges, TypeId to, MetaPath& path) {
  if (std::ranges::any_of(graph.leaving(edges.from()), [&](const Adjacency& other) {
        return other.to() == edges.to() && other.relation() != edges.relation();
      })) {
    path.push_back('<' + edges.relation() + '>');
  }
  path.push_back(graph.types().name(to));
}

/// `lead` leaves one end of `edges`, or is null.
MetaPath path_along(const Graph& graph, const Adjacency& edges, const Adjacency* lead) {
  const TypeId near = lead != nullptr ? lead->from() : edges.to();
  const TypeId far = near == edges.to() ? edges.from() : edges.to();
  MetaPath path{graph.types().name(lead != nullptr ? lead->to() : near)};
  if (lead != nullptr) step(graph, *lead, near, path);
  if (!within_one_type(edges)) step(graph, edges, far, path);
  step(graph, edges, near, path);
  if (lead != nullptr) step(graph, *lead, lead->to(), path);
  return path;
}

}  // namespace

std::vector<MetaPath> derive_metapaths(const Graph& graph) {
  std::vector<const Adjacency*> all;
  for (TypeId type = 0; type < graph.types().size(); ++type) {
    for (const Adjacency& edges : graph.leaving(type)) all.push_back(&edges);
  }
  std::ranges::stable_sort(all, std::greater{}, &Adjacency::edges);
  std::vector<const Adjacency*> leads = all;
  std::erase_if(leads, [&](auto* edges) { return within_one_type(*edges) || !reaches_most(graph, *edges); });

  std::vector<MetaPath> paths;
  for (const Adjacency* edges : all) {
    if (edges->reversed()) continue;
    const auto is_end = [&](TypeId type) { return type == edges->from() || type == edges->to(); };
    const auto lead = std::ranges::find_if(leads, [&](const Adjacency* other) {
      return is_end(other->from()) && !is_end(other->to()) &&
             (within_one_type(*edges) || other->edges() > edges->edges());
    });
    paths.push_back(path_along(graph, *edges, lead != leads.end() ? *lead : nullptr));
  }
  return paths;
}

}  // namespace carl
