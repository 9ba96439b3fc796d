#pragma once

#include "core/ranking/feature_extractor.h"

namespace carl {

/// Explains nodes of one type, as results for one seed.
class Reasons {
 public:
  /// The extractor must outlive this.
  Reasons(const FeatureExtractor& extractor, TypeId type);

  [[nodiscard]] Reason of(Row row) const;
  [[nodiscard]] const Seed& seed() const { return extractor_->seed(); }

 private:
  [[nodiscard]] std::vector<NodeId> closest(Row row) const;
  [[nodiscard]] std::vector<std::string> words(std::span<const NodeId> texts) const;
  [[nodiscard]] std::vector<NodeId> shared(Row row) const;

  const FeatureExtractor* extractor_;
  TypeId type_;
  std::vector<const Keywords::Term*> heaviest_terms_;
  std::vector<NodeId> around_seed_;
};

}  // namespace carl
