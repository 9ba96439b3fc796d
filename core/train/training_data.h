// All that is known before training starts. Every fault in the input is found while making it.
#pragma once

#include "core/model/model.h"
#include "core/run/context.h"

namespace carl {

/// Vectors from a file, for the words of a vocabulary.
struct GivenWords {
  HostMatrix vectors;
  std::vector<bool> found;
};

struct TrainingData {
  Model model;       ///< with its network, vocabulary and resolved config, and nothing learned yet
  TokenLists texts;  ///< whole, one a node
  Content content;
  GivenWords given_words;
  Corpus corpus;  ///< with the words that the vocabulary lacks
  OutsideWorks outside;
  Index sentence_dim = 0;  ///< of the pretrained encoder, if there is one
};

/// Reads the config's data, and reports what was read, cut and dropped.
TrainingData read_training_data(const Config& config, int threads, Reporter& reporter);

/// The same for a network that is already in memory.
TrainingData make_training_data(const Config& config, Network network, Reporter& reporter, int threads = 1);

}  // namespace carl
