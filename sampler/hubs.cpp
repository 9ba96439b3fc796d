#include "sampler/hubs.h"

#include <cmath>
#include <numeric>

namespace carl {
namespace {

constexpr double kMinMeanDegree = 10;
constexpr double kMinRatioToNeighbours = 4;

struct Degrees {
  double mean = 0;
  double at_an_edge = 0;  ///< the mean over edge ends, which counts a node once for each of its edges
};

Degrees degrees_of(const Graph& graph, TypeId type) {
  double sum = 0;
  double squares = 0;
  for (NodeId node = graph.types().first(type); node < graph.types().end(type); ++node) {
    double degree = 0;
    for (const Adjacency& edges : graph.leaving(type)) degree += std::ssize(edges.neighbours(node));
    sum += degree;
    squares += degree * degree;
  }
  return sum > 0 ? Degrees{sum / graph.types().count(type), squares / sum} : Degrees{};
}

bool holds_together_without(const Graph& graph, const std::vector<TypeId>& hubs) {
  const auto is_hub = [&](TypeId type) { return std::ranges::count(hubs, type) > 0; };
  Index linked_less_alone = 0;
  for (TypeId type = 0; type < graph.types().size(); ++type) {
    if (is_hub(type)) continue;
    const std::vector<Adjacency>& leaving = graph.leaving(type);
    if (!leaving.empty() && std::ranges::all_of(leaving, is_hub, &Adjacency::to)) return false;
    for (NodeId node = graph.types().first(type); node < graph.types().end(type); ++node) {
      const bool linked = std::ranges::any_of(
          leaving, [&](const Adjacency& edges) { return !is_hub(edges.to()) && edges.strength(node) > 0; });
      linked_less_alone += linked ? 1 : -1;
    }
  }
  return linked_less_alone > 0;
}

}  // namespace

std::vector<TypeId> find_hub_types(const Graph& graph) {
  std::vector<Degrees> degrees(graph.types().size());
  std::vector<TypeId> busiest_first(graph.types().size());
  std::iota(busiest_first.begin(), busiest_first.end(), 0);
  for (const TypeId type : busiest_first) degrees[type] = degrees_of(graph, type);
  std::ranges::stable_sort(busiest_first, std::greater{},
                           [&](TypeId type) { return degrees[type].at_an_edge; });

  std::vector<TypeId> hubs;
  for (const TypeId type : busiest_first) {
    double bar = std::sqrt(graph.types().nodes());
    for (const Adjacency& edges : graph.leaving(type)) {
      bar = std::max(bar, kMinRatioToNeighbours * degrees[edges.to()].at_an_edge);
    }
    if (degrees[type].mean < kMinMeanDegree || degrees[type].at_an_edge <= bar) continue;
    hubs.push_back(type);
    if (!holds_together_without(graph, hubs)) hubs.pop_back();
  }
  std::ranges::sort(hubs);
  return hubs;
}

}  // namespace carl
