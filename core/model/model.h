// A trained model: the final vectors, and all that new nodes and searches need.
#pragma once

#include "core/config/config.h"
#include "core/model/network.h"
#include "encoder/encoder.h"

namespace carl {

/// How one type's features become the encoder's input: (value - shift) * scale, column by column.
struct FeatureScaling {
  TypeId type = 0;
  std::vector<float> shift;
  std::vector<float> scale;
};

struct Model {
  Config config;  ///< with every `auto` resolved
  NodeTypes types;
  std::vector<NodeSet> nodes;
  std::vector<Relation> relations;
  std::vector<TypeId> hubs;
  std::vector<TypeId> text_types;  ///< those whose text the encoder read

  Vocabulary vocabulary;
  std::vector<FeatureScaling> features;  ///< in the order of encoder.features
  EncoderWeights encoder;
  Index steps = 0;
  HostMatrix losses;  ///< a row for each reading of the loss: the step, and the mean since the last

  HostMatrix trained;     ///< each node's vector as the loss saw it
  HostMatrix type_means;  ///< centre new nodes: the mean of the unit encodings, or of the vectors of a type
                          ///< with none
  HostMatrix vectors;     ///< the final vectors

  [[nodiscard]] bool is_hub(TypeId type) const { return std::ranges::count(hubs, type) > 0; }
  [[nodiscard]] bool has_text(TypeId type) const { return std::ranges::count(text_types, type) > 0; }
  [[nodiscard]] bool has_features(TypeId type) const {
    return std::ranges::count(features, type, &FeatureScaling::type) > 0;
  }
  [[nodiscard]] bool has_content(TypeId type) const { return has_text(type) || has_features(type); }
  [[nodiscard]] double half_life() const { return config.walks.half_life.value_or(0); }
};

}  // namespace carl
