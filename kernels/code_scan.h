// The products of a few queries with many vectors that are kept in four bits a value.
#pragma once

#include <cstdint>

#include "kernels/view.h"

namespace carl {

/// out(q, r) = scales[r] * (gains[q] * (weights(q) . codes(r)) + offsets[q]) + shifts[q]
///
/// A code is a whole number from 0 to 15. The rows lie in blocks of kRows, and a block has one line of 64
/// bytes for each kDims of the dimensions. Within a line, each row has four bytes. Their low halves hold the
/// first four of those dimensions, and their high halves the other four.
struct CodeScan {
  static constexpr Index kRows = 16;
  static constexpr Index kDims = 8;
  static constexpr Index kLineBytes = 64;

  struct Query {
    const std::int8_t* weights = nullptr;  ///< for each dimension, from -127 to 127
    float gain = 0;
    float offset = 0;
    float shift = 0;
    float* out = nullptr;  ///< for each row
  };

  /// The place of the byte that holds a code.
  static constexpr Index byte_of(Index row, Index dim, Index dims) {
    const Index line = row / kRows * (dims / kDims) + dim / kDims;
    return line * kLineBytes + row % kRows * 4 + dim % 4;
  }

  Index rows = 0;  ///< a multiple of kRows
  Index dims = 0;  ///< a multiple of kDims
  const std::uint8_t* codes = nullptr;
  const float* scales = nullptr;
  Span<const Query> queries;
};

}  // namespace carl
