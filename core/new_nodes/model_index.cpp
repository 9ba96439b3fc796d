#include "core/new_nodes/model_index.h"

#include "core/finish/finish.h"
#include "sampler/hubs.h"

namespace carl {

ModelIndex::ModelIndex(const Model& model) : model_(&model), known_(model) {}

std::optional<NodeId> ModelIndex::find(TypeId type, std::string_view id) {
  const Row row = known_.find(type, id);
  return row == kNoRow ? std::nullopt : std::optional(model_->types.node(type, row));
}

const std::vector<NodeHistory>& ModelIndex::histories() {
  if (histories_.empty()) histories_ = node_histories(*model_);
  return histories_;
}

const Arcs& ModelIndex::arcs() {
  if (!arcs_) arcs_.emplace(*model_);
  return *arcs_;
}

const Keywords& ModelIndex::keywords(TypeId type) {
  return keywords_.try_emplace(type, model_->indexes[type], model_->types.count(type)).first->second;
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
  if (!hubs_) hubs_ = find_hub_types(Graph(model_->types, model_->relations));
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

float ModelIndex::rank_at(TypeId type, float time) {
  if (model_->config.finish.popularity > 0) return 0;
  if (model_->activity_prior() == 0 || std::isnan(time) || !(time < std::floor(ages().present()))) return 1;
  const auto [entry, added] = ranks_by_year_.try_emplace(type);
  std::map<float, float>& by_year = entry->second;
  if (added) {
    const std::vector<float> ranks = activity_ranks(*model_, ages());
    std::map<float, Index> counts;
    for (Row row{}; row < model_->types.count(type); ++row) {
      const float year = std::floor(model_->nodes[type].times[row]);
      if (!std::isnan(year))
        by_year[year] += (ranks[model_->types.node(type, row)] - by_year[year]) / ++counts[year];
    }
  }
  if (by_year.empty()) return 1;
  return std::ranges::min_element(by_year, {},
                                  [&](const auto& year) { return std::abs(year.first - std::floor(time)); })
      ->second;
}

}  // namespace carl
