#pragma once

#include "core/search/evidence.h"

namespace carl {

/// Explains nodes of one type, as results for one seed.
class Reasons {
 public:
  /// The evidence must outlive this.
  Reasons(const Evidence& evidence, TypeId type);

  [[nodiscard]] Reason of(Row row) const;

 private:
  [[nodiscard]] std::vector<NodeId> closest(Row row) const;
  [[nodiscard]] std::vector<std::string> words(std::span<const NodeId> texts) const;
  [[nodiscard]] std::vector<NodeId> shared(Row row) const;

  const Evidence* evidence_;
  TypeId type_;
  std::vector<NodeId> around_seed_;
};

}  // namespace carl
