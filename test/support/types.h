#pragma once

#include "sampler/schema.h"

namespace carl::test {

using Strings = std::vector<std::string>;

inline constexpr TypeId kAuthor = 0;
inline constexpr TypeId kPaper = 1;
inline constexpr TypeId kVenue = 2;

inline Edge edge_of(Index from, Index to, float weight = 1, float time = kNoTime) {
  return {static_cast<Row>(from), static_cast<Row>(to), weight, time};
}

/// Rows or nodes, from their numbers.
template <class Id>
std::vector<Id> numbered(std::initializer_list<int> numbers) {
  std::vector<Id> ids;
  for (const int number : numbers) ids.push_back(Id{number});
  return ids;
}

}  // namespace carl::test
