// All that is known before training starts. Every fault in the input is found while making it.
#pragma once

#include "core/model/model.h"
#include "core/run/context.h"
#include "core/text/json.h"

namespace carl {

/// Vectors from a file, for the words of a vocabulary.
struct GivenWords {
  HostMatrix vectors;
  std::vector<bool> found;
};

/// Gives the words of one vocabulary the rows of another. A word that only the other has is not found.
GivenWords renumbered(const GivenWords& words, const Vocabulary& from, const Vocabulary& to);

/// What a model brings to further training. Its tables have a row for each node of the grown network.
struct EarlierModel {
  EncoderWeights encoder;  ///< with a row for each word of the new vocabulary, which is zero for a new word
  FeatureScaling sentence_scaling;
  HostMatrix trained, vectors;
  Json scorers = Json::array();  ///< see json_of; empty if the network has outgrown them
  std::vector<Index> learned;    ///< by type, the rows that training has seen
  std::vector<float> emphasis;   ///< see Walks
  Index steps_to_take = 0;
  std::string origin;  ///< see save_model
};

struct TrainingData {
  Model model;       ///< with its network, vocabulary and resolved config, and nothing learned yet
  TokenLists texts;  ///< whole, one a node
  Content content;
  GivenWords given_words;
  Corpus corpus;  ///< with the words that the vocabulary lacks
  OutsideWorks outside;
  Index sentence_dim = 0;     ///< of the pretrained encoder, if there is one
  Index automatic_steps = 0;  ///< the cap that train.max_steps=auto stands for
  std::optional<EarlierModel> earlier;
};

/// Reads the config's data, and reports what was read, cut and dropped.
TrainingData read_training_data(const Config& config, int threads, Reporter& reporter);

/// The same for a network that is already in memory.
TrainingData make_training_data(const Config& config, Network network, Reporter& reporter, int threads = 1);

}  // namespace carl
