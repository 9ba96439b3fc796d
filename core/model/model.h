// A trained model: the final vectors, and all that new nodes and searches need.
#pragma once

#include <cmath>
#include <memory>

#include "core/config/config.h"
#include "core/model/network.h"
#include "core/model/scorer.h"
#include "core/model/topics.h"
#include "core/model/word_index.h"
#include "core/pretrained/encoder_files.h"
#include "encoder/encoder.h"

namespace carl {

/// How one type's features become the encoder's input: (value - shift) * scale, column by column.
struct FeatureScaling {
  /// In place of a type: the features are the sentence vectors, of every type with text. They are the last
  /// set.
  static constexpr TypeId kSentences = -1;

  TypeId type = 0;
  std::vector<float> shift;
  std::vector<float> scale;
  Index nodes = 0;  ///< that had them in training; 0 in a model from before 0.7.0
};

struct Model : Topology {
  Config config;                    ///< with every `auto` resolved
  std::vector<std::string> chosen;  ///< the keys whose values validation chose
  std::vector<TypeId> hubs;
  std::optional<TypeId> outside;   ///< the type of its OutsideWorks, if it has any
  std::vector<TypeId> text_types;  ///< those whose text the encoder read

  bool keeps_texts =
      true;  ///< false if its first release kept none, so that its word indexes have only names
  Vocabulary vocabulary;
  std::vector<FeatureScaling> features;  ///< in the order of encoder.features
  EncoderWeights encoder;
  std::shared_ptr<const EncoderFiles> pretrained;  ///< null in a model with no pretrained encoder
  Index steps = 0;
  std::map<int, Index>
      added_edges;  ///< by relation, how many of its last edges came after the first training
  std::map<int, Index> unlearned_edges;  ///< the last of those, which no training has seen
  HostMatrix losses;  ///< a row for each reading of the loss: the step, and the mean since the last

  LazyMatrix trained;     ///< each node's vector as the loss saw it
  HostMatrix type_means;  ///< centre new nodes: the mean of the unit encodings, or of the vectors of a type
                          ///< with none
  LazyMatrix vectors;     ///< the final vectors

  LazyVector<TextIndex> indexes;  ///< by type; empty but for the text_types
  Scorers scorers;                ///< for the kinds of list that had enough validation queries
  std::optional<Topics> topics;   ///< absent in a model from before 0.8.0, until it is changed

  /// Outside works count as hubs: no walk passes them, and no other node's vector depends on theirs.
  [[nodiscard]] bool is_hub(TypeId type) const {
    return std::ranges::count(hubs, type) > 0 || type == outside;
  }
  [[nodiscard]] bool has_text(TypeId type) const { return std::ranges::count(text_types, type) > 0; }
  [[nodiscard]] bool has_features(TypeId type) const {
    return std::ranges::count(features, type, &FeatureScaling::type) > 0;
  }
  [[nodiscard]] bool has_content(TypeId type) const { return has_text(type) || has_features(type); }
  [[nodiscard]] bool has_any_content() const { return !text_types.empty() || !features.empty(); }
  [[nodiscard]] bool has_edges() const {
    return std::ranges::any_of(relations, [](const Relation& relation) { return !relation.edges.empty(); });
  }
  /// Documents, such as papers or films, have text or dates of their own. People and venues have neither.
  [[nodiscard]] bool is_document(TypeId type) const {
    return has_text(type) || type == outside ||
           std::ranges::any_of(nodes[type].times, [](float time) { return !std::isnan(time); });
  }
  [[nodiscard]] bool is_citation(int relation) const {
    return relations[relation].name == "cites" || relations[relation].to == outside;
  }
  [[nodiscard]] double half_life() const { return config.walks.half_life.value_or(0); }
  [[nodiscard]] double activity_prior() const { return config.finish.activity; }
  [[nodiscard]] bool has_prior() const { return config.finish.activity > 0 || config.finish.popularity > 0; }
};

/// The indexes of the names and texts of the model's text_types. The corpus has a text for each node.
std::vector<TextIndex> index_words(const Model& model, const Corpus& corpus, int threads);

}  // namespace carl
