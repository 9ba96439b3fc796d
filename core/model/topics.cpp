#include "core/model/topics.h"

#include <fmt/format.h>

#include <algorithm>

namespace carl {

TopicId Topics::broad_count() const {
  return static_cast<TopicId>(std::ranges::count(all, kNoTopic, &Topic::parent));
}

std::string Topics::id(TopicId topic) const {
  const TopicId parent = all[topic].parent;
  if (parent == kNoTopic) return std::to_string(topic + 1);
  const auto first_sibling = std::ranges::find(all, parent, &Topic::parent) - all.begin();
  return fmt::format("{}.{}", parent + 1, topic - first_sibling + 1);
}

}  // namespace carl
