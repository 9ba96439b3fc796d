// What topics are called, and their colours.
#pragma once

#include <array>
#include "core/model/model.h"
#include "core/topics/merging.h"

namespace carl {

/// A few terms, best first.
using Label = std::vector<std::string>;

/// Gives each topic the terms of its members' titles and, where those are too few, the nearest words of the
/// vocabulary. `subjects` has a row for each member of the sample.
void find_terms(const Model& model, std::span<const Row> sample, const HostMatrix& subjects, int threads,
                Topics& topics);

/// For each topic, the name that a user gave it, or else its terms, or else the name of its best-linked node.
std::vector<Label> labels_of(const Model& model, const Topics& topics);
std::string label_text(const Label& label);

inline constexpr std::array<std::string_view, kMostTopics> kTopicColours{
    "#5aa9ff", "#ff9f45", "#4fd69c", "#ff6b81", "#b58cff", "#f5dd5d", "#45d4e6", "#ff8ad8",
    "#a3d95b", "#d9a07a", "#7c83ff", "#f2644a", "#2fae9e", "#d46ee8", "#b9d7ff", "#c9a227",
    "#5cb85c", "#ffc2c7", "#3d8fc4", "#c9f2c7", "#d9578f", "#e3c9ff", "#c97a2e", "#9fb0a0"};
/// A subtopic has that of its topic.
std::string_view colour_of(const Topics& topics, TopicId topic);

/// The topic with this id, or else with this name or label, in any letter case. Throws InputError.
TopicId find_topic(const Model& model, const Topics& topics, std::string_view typed);

}  // namespace carl
