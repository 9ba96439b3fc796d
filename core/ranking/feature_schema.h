// Which features a kind of list has. They follow from the network's types and relations alone.
#pragma once

#include "core/model/model.h"
#include "core/ranking/features.h"
#include "core/ranking/path_propagation.h"

namespace carl {

/// The type whose nodes are retrieved for a query of this type: itself if it has text, or else the first
/// linked type that has, or else itself.
TypeId document_type(const Model& model, TypeId type);

/// A list has the fixed features, then three for each of its own_arcs, and then kChannels for each of its
/// paths.
struct FeatureSchema {
  FeatureSchema(const Model& model, const Arcs& arcs, ListKind list);

  /// Takes a scorer's weights. A feature that it lacks keeps its built-in weight.
  void use(const Scorer& scorer);
  /// One score for each row of features.
  [[nodiscard]] std::vector<float> scores(const HostMatrix& rows) const;

  ListKind kind;
  TypeId documents;  ///< see document_type
  std::span<const Feature> fixed;
  std::vector<Path> document_paths;   ///< from the retrieved documents to the results, the shortest first
  std::vector<Path> query_paths;      ///< from the query itself; none for a mere text
  std::vector<ArcId> own_arcs;        ///< from the results, whose links are counted
  std::optional<ArcId> to_documents;  ///< from results of another type, such as from authors to their papers

  std::vector<std::string> features;  ///< by name, in the order of FeatureExtractor::features
  Index first_path = 0;               ///< the column of the first path
  std::vector<float> built_in;        ///< a weight for each
  /// The model's scorer for this kind or the nearest, or else the built-in weights. Unlike a Scorer's, these
  /// have a row for each feature, and a last row of biases.
  HostMatrix weights;
  std::vector<float> output;
  Rank rank = Rank::learned;  ///< see Scorer
};

/// The scorer of the kind, or else that of the most similar form of query. Null if there is none.
const Scorer* nearest_scorer(const Scorers& scorers, ListKind kind);

}  // namespace carl
