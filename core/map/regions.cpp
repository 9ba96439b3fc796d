#include "core/map/regions.h"

#include <cmath>

#include "core/topics/subjects.h"

namespace carl {
namespace {

/// The member with the least summed root of its distances to the rest. A mean could lie between two islands.
Position heart_of(const std::vector<Position>& members) {
  constexpr Index kSampled = 200;
  std::vector<Position> sample;
  for (const Index place : even_sample(std::ssize(members), kSampled)) sample.push_back(members[place]);
  return std::ranges::min(sample, {}, [&](Position at) {
    float sum = 0;
    for (const Position other : sample) sum += std::sqrt(std::sqrt((other - at).squared()));
    return sum;
  });
}

}  // namespace

std::vector<Region> regions_of(const Topics& topics, std::span<const TopicId> subtopics,
                               std::span<const Position> positions) {
  std::vector<std::vector<Position>> members(topics.all.size());
  for (std::size_t point = 0; point < positions.size(); ++point) {
    if (subtopics[point] == kNoTopic) continue;
    members[subtopics[point]].push_back(positions[point]);
    members[topics.broad(subtopics[point])].push_back(positions[point]);
  }
  std::vector<Region> regions;
  for (TopicId topic = 0; topic < std::ssize(members); ++topic) {
    if (!members[topic].empty()) regions.push_back({topic, heart_of(members[topic])});
  }
  return regions;
}

}  // namespace carl
