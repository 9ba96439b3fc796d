#include "core/new_nodes/model_index.h"

#include "core/finish/finish.h"
#include "sampler/hubs.h"

namespace carl {

ModelIndex::ModelIndex(const Model& model) : model_(&model), rows_(model.types.size()) {}

std::optional<NodeId> ModelIndex::find(TypeId type, std::string_view id) {
  if (rows_[type].empty()) rows_[type] = places_of<Row>(model_->nodes[type].ids);
  const Row row = value_or(rows_[type], id, kNoRow);
  return row == kNoRow ? std::nullopt : std::optional(model_->types.node(type, row));
}

const std::vector<NodeHistory>& ModelIndex::histories() {
  if (histories_.empty()) histories_ = node_histories(*model_);
  return histories_;
}

const Graph& ModelIndex::graph() {
  if (!graph_) graph_.emplace(model_->types, model_->relations);
  return *graph_;
}

const Arcs& ModelIndex::arcs() {
  if (!arcs_) arcs_.emplace(*model_);
  return *arcs_;
}

Description ModelIndex::describe(NodeId node) {
  if (!describer_) describer_.emplace(*model_, arcs());
  return (*describer_)(node);
}

const Works& ModelIndex::outside_works() {
  if (!outside_works_) outside_works_.emplace(model_->nodes.back());
  return *outside_works_;
}

bool ModelIndex::is_hub(TypeId type) {
  if (!hubs_) hubs_ = find_hub_types(graph());
  return model_->is_hub(type) || std::ranges::count(*hubs_, type) > 0;
}

const Ages& ModelIndex::ages() {
  if (!ages_) ages_.emplace(model_->relations);
  return *ages_;
}

std::span<const float> ModelIndex::activities(TypeId type) {
  const NodeTypes& types = model_->types;
  const auto of = [&](TypeId some) {
    return std::span(activities_).subspan(types.first(some), types.count(some));
  };
  if (activities_.empty()) {
    activities_ = node_activities(*model_, ages());
    for (TypeId each = 0; each < types.size(); ++each) std::ranges::sort(of(each));
  }
  return of(type);
}

}  // namespace carl
