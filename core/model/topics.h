// A model's topics, at two levels. They are clusters of the nodes of one type, such as the papers.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sampler/lazy_vector.h"
#include "sampler/schema.h"

namespace carl {

/// A place in Topics::all.
using TopicId = std::int32_t;
inline constexpr TopicId kNoTopic = -1;

/// A topic, or one of its subtopics.
struct Topic {
  TopicId parent = kNoTopic;
  std::vector<std::string> terms;  ///< that tell it from the others, best first; there may be none
  std::string name;                ///< that a user gave it
};

struct Topics {
  /// How many topics come before the subtopics.
  [[nodiscard]] TopicId broad_count() const;
  /// The topic that holds a subtopic, or else what was given.
  [[nodiscard]] TopicId broad(TopicId topic) const {
    return topic == kNoTopic || all[topic].parent == kNoTopic ? topic : all[topic].parent;
  }
  /// As users see it: "3" for a topic, and "3.2" for its second subtopic.
  [[nodiscard]] std::string id(TopicId topic) const;

  TypeId type = 0;
  /// The topics, and then the subtopics of each in turn. When they were found, the larger came first.
  std::vector<Topic> all;
  LazyVector<TopicId> subtopic_of;  ///< by row of the type; none for a node whose vector is zero
};

}  // namespace carl
