// Whether earlier work is the work that is asked for now.
#pragma once

#include "core/train/training_data.h"
#include "eval/test_set.h"

namespace carl::eval {

/// Every setting that acts after the data is read, one `key: value` a line. Files count by what they hold, so
/// their paths are left out.
std::vector<std::string> settings_of(Config config);

/// Of the nodes, their times and the edges.
std::string network_fingerprint(const std::vector<NodeSet>& nodes, const std::vector<Relation>& relations);
/// Of all that training reads: the network, the tokens, the features and the given word vectors.
std::string input_fingerprint(const TrainingData& data);
/// Of the questions, and of the records that new nodes are embedded from.
std::string test_fingerprint(const TestSet& test);

/// In a few words, how a trained model differs from what the training data would give; nothing if its
/// settings, network, vocabulary and feature statistics are all the same.
std::optional<std::string> difference(const Model& model, const TrainingData& data);

}  // namespace carl::eval
