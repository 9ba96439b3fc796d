#include "core/model/node_facts.h"

#include <cmath>

namespace carl {
namespace {

constexpr float kMaxYear = 1e6;

}  // namespace

const std::string& id_of(const Model& model, NodeId node) {
  const TypeId type = model.types.type_of(node);
  return model.nodes[type].ids[node - model.types.first(type)];
}

const std::string& name_of(const Model& model, NodeId node) {
  const TypeId type = model.types.type_of(node);
  const std::string& name = model.nodes[type].names[node - model.types.first(type)];
  return name.empty() ? id_of(model, node) : name;
}

bool is_new(const Model& model, NodeId node) {
  const TypeId type = model.types.type_of(node);
  return node >= model.types.end(type) - model.nodes[type].added;
}

std::vector<Index> count_links(const Model& model) {
  std::vector<Index> links(model.types.nodes());
  for_each_link(model, [&](NodeId node, NodeId, const Edge&) { ++links[node]; });
  return links;
}

std::vector<std::optional<int>> years_of(const Model& model) {
  std::vector<float> latest(model.types.nodes(), kNoTime);
  for_each_link(model, [&](NodeId node, NodeId, const Edge& edge) {
    latest[node] = std::fmax(latest[node], edge.time);
  });
  std::vector<std::optional<int>> years;
  for (const NodeSet& nodes : model.nodes) {
    for (const float own : nodes.times) {
      const float time = std::isnan(own) ? latest[years.size()] : own;
      years.push_back(std::abs(time) < kMaxYear ? std::optional<int>(std::floor(time)) : std::nullopt);
    }
  }
  return years;
}

}  // namespace carl
