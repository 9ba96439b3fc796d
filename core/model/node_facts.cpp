#include "core/model/node_facts.h"

#include <cmath>
#include "core/model/mention.h"
#include "core/text/strings.h"

namespace carl {

const std::string& id_of(const Model& model, NodeId node) {
  return model.nodes[model.types.type_of(node)].ids[model.types.row_of(node)];
}

const std::string& name_of(const Model& model, NodeId node) {
  const std::string& name = model.nodes[model.types.type_of(node)].names[model.types.row_of(node)];
  return name.empty() ? id_of(model, node) : name;
}

std::string_view abstract_of(const Model& model, NodeId node) {
  const NodeSet& nodes = model.nodes[model.types.type_of(node)];
  const Row row = model.types.row_of(node);
  const std::string_view text = entry_of(nodes.texts, row);
  const std::string& title = nodes.names[row];
  const bool is_paper = model.types.name(model.types.type_of(node)) == kPaperType;
  return trim(is_paper && text.starts_with(title) ? text.substr(title.size()) : text);
}

bool is_new(const Model& model, NodeId node) {
  const TypeId type = model.types.type_of(node);
  return node >= model.types.end(type) - model.nodes[type].added;
}

std::optional<int> NodeHistory::last_year() const {
  constexpr float kMaxYear = 1e6;
  return std::abs(last_time) < kMaxYear ? std::optional<int>(std::floor(last_time)) : std::nullopt;
}

std::vector<NodeHistory> node_histories(const Model& model) {
  std::vector<NodeHistory> histories(model.types.nodes());
  for_each_link(model, [&](NodeId node, NodeId, const Edge& edge) {
    NodeHistory& history = histories[node];
    ++history.links;
    if (std::isnan(history.first_time) || edge.time < history.first_time) history.first_time = edge.time;
    if (std::isnan(history.last_time) || edge.time > history.last_time) history.last_time = edge.time;
  });
  auto history = histories.begin();
  for (const NodeSet& nodes : model.nodes) {
    for (const float own : nodes.times) {
      if (!std::isnan(own)) history->first_time = history->last_time = own;
      ++history;
    }
  }
  return histories;
}

}  // namespace carl
