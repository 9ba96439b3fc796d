#pragma once

#include "core/model/model.h"

namespace carl {

/// The type that says most about subjects, among those that are numerous: one with content, or else the one
/// whose names are the most text. `counts` has the nodes of each type that are in question.
TypeId leading_type(const Model& model, std::span<const Index> counts);

/// Of so many items, the places of an evenly spread sample.
std::vector<Index> even_sample(Index count, Index most);

/// What the nodes of a type are about: their unit vectors, without the activity prior and the type's mean.
class Subjects {
 public:
  /// The model must outlive this.
  Subjects(const Model& model, TypeId type);

  /// A unit vector for each row, or zeros where the node's vector is zero.
  [[nodiscard]] HostMatrix of(std::span<const Row> rows, int threads = 1) const;

 private:
  void take_direction(Row row, std::span<float> vector) const;

  const Model& model_;
  TypeId type_;
  std::vector<float> mean_;
};

}  // namespace carl
