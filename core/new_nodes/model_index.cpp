#include "core/new_nodes/model_index.h"

#include "core/finish/finish.h"
#include "core/topics/find_topics.h"

namespace carl {
namespace {

/// Rising within each type.
std::vector<float> sorted_activities(const Model& model, const Ages& ages) {
  std::vector<float> activities = node_activities(model, ages);
  for (TypeId type = 0; type < model.types.size(); ++type)
    std::ranges::sort(std::span(activities).subspan(model.types.first(type), model.types.count(type)));
  return activities;
}

std::vector<std::map<float, float>> mean_ranks_by_year(const Model& model, const Ages& ages) {
  const std::vector<float> ranks = activity_ranks(model, ages);
  std::vector<std::map<float, float>> all(model.types.size());
  for (TypeId type = 0; type < model.types.size(); ++type) {
    std::map<float, float>& by_year = all[type];
    std::map<float, Index> counts;
    for (Row row{}; row < model.types.count(type); ++row) {
      const float year = std::floor(model.nodes[type].times[row]);
      if (!std::isnan(year))
        by_year[year] += (ranks[model.types.node(type, row)] - by_year[year]) / ++counts[year];
    }
  }
  return all;
}

}  // namespace

ModelIndex::ModelIndex(const Model& model, int threads, MappedFiles files)
    : SearchIndex(model, threads, std::move(files)),
      describer_([this, &model] { return Describer(model, arcs()); }),
      outside_works_([&model] { return Works(model.nodes.back()); }),
      found_topics_([&model, threads] { return find_topics(model, threads); }),
      addresses_([&model, threads] { return Addresses(model, threads); }),
      ages_([&model] { return Ages(model.relations); }),
      activities_([this, &model] { return sorted_activities(model, ages()); }),
      ranks_by_year_([this, &model] { return mean_ranks_by_year(model, ages()); }) {}

const Topics& ModelIndex::topics() const {
  const std::optional<Topics>& own = model().topics;
  return own ? *own : *found_topics_;
}

std::span<const float> ModelIndex::activities(TypeId type) const {
  return std::span(*activities_).subspan(model().types.first(type), model().types.count(type));
}

float ModelIndex::rank_at(TypeId type, float time) const {
  if (model().config.finish.popularity > 0) return 0;
  if (model().activity_prior() == 0 || std::isnan(time) || !(time < std::floor(ages().present()))) return 1;
  const std::map<float, float>& by_year = (*ranks_by_year_)[type];
  if (by_year.empty()) return 1;
  const auto distance = [&](const auto& year) { return std::abs(year.first - std::floor(time)); };
  return std::ranges::min_element(by_year, {}, distance)->second;
}

TopicId ModelIndex::subtopic_of(NodeId node) const {
  const NodeTypes& types = model().types;
  return types.type_of(node) == topics().type ? topics().subtopic_of[types.row_of(node)] : kNoTopic;
}

}  // namespace carl
