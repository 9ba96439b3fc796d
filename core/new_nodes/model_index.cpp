#include "core/new_nodes/model_index.h"

#include <bit>
#include <cmath>

#include "core/finish/finish.h"
#include "sampler/hubs.h"

namespace carl {

ModelIndex::ModelIndex(const Model& model) : model_(&model), cells_(model.types.size()) {}

std::optional<NodeId> ModelIndex::find(TypeId type, std::string_view id) {
  constexpr Row kFree = -1;
  const std::vector<std::string>& ids = model_->nodes[type].ids;
  std::vector<Row>& cells = cells_[type];
  const auto cell_of = [&](std::string_view key) -> Row& {
    for (std::size_t at = std::hash<std::string_view>{}(key);; ++at) {
      Row& cell = cells[at & (cells.size() - 1)];
      if (cell == kFree || ids[cell] == key) return cell;
    }
  };
  if (cells.empty()) {
    cells.assign(std::bit_ceil(2 * ids.size() + 1), kFree);
    for (Row row = 0; row < std::ssize(ids); ++row) cell_of(ids[row]) = row;
  }
  const Row row = cell_of(id);
  return row == kFree ? std::nullopt : std::optional(model_->types.first(type) + row);
}

const std::vector<ModelIndex::Record>& ModelIndex::records() {
  const NodeTypes& types = model_->types;
  if (!records_.empty()) return records_;
  records_.resize(types.nodes());
  for (const Relation& relation : model_->relations) {
    for (const Edge& edge : relation.edges) {
      for (const NodeId end : {types.first(relation.from) + edge.from, types.first(relation.to) + edge.to}) {
        Record& record = records_[end];
        ++record.links;
        if (std::isnan(record.last_time) || edge.time > record.last_time) record.last_time = edge.time;
      }
    }
  }
  for (TypeId type = 0; type < types.size(); ++type) {
    for (Row row = 0; row < types.count(type); ++row) {
      const float time = model_->nodes[type].times[row];
      if (!std::isnan(time)) records_[types.first(type) + row].last_time = time;
    }
  }
  return records_;
}

const Graph& ModelIndex::graph() {
  if (!graph_) graph_.emplace(model_->types, model_->relations);
  return *graph_;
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
