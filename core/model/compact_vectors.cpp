#include "core/model/compact_vectors.h"

#include <algorithm>
#include <cmath>

#include "core/model/vector_math.h"
#include "sampler/parallel.h"
#include "sampler/widest_simd.h"

namespace carl {
namespace {

/// The codes 0 to 15 stand for -7.5 to 7.5 levels.
constexpr float kMiddleCode = 7.5F;
constexpr float kLevelsBelowZero = 8;

std::vector<float> mean_direction_of_sample(const LazyMatrix& vectors, Index first, Index count) {
  constexpr Index kSample = 2048;
  const Index stride = 1 + count / kSample;
  std::vector<float> mean(vectors.cols());
  for (Index row = first; row < first + count; row += stride)
    add_scaled(mean, inverse_length(vectors.row(row)) / divide_up(count, stride), vectors.row(row));
  return mean;
}

float largest_magnitude(std::span<const float> values) {
  float largest = 0;
  const float* const data = values.data();
#pragma omp simd reduction(max : largest)
  for (std::size_t i = 0; i < values.size(); ++i) largest = std::max(largest, std::abs(data[i]));
  return largest;
}

/// Writes the codes of one row, and returns the size of its levels. `digits` is scratch memory.
CARL_WIDEST_SIMD float encode_row(std::span<const float> values, Index row, std::span<std::uint8_t> digits,
                                  std::span<std::uint8_t> codes) {
  constexpr float kLeastLevel = 1e-12F;
  constexpr float kLevelsEachWay = 7.99F;  // so that the largest value lies just inside the last level
  const float level = std::max(largest_magnitude(values) / kLevelsEachWay, kLeastLevel);
  const float per_level = 1 / level;
  const Index dims = std::ssize(values);
  for (Index dim = 0; dim < dims; ++dim)
    digits[dim] = static_cast<std::uint8_t>(values[dim] * per_level + kLevelsBelowZero);
  for (Index first = 0; first < dims; first += CodeScan::kDims) {
    std::uint8_t* const bytes = codes.data() + CodeScan::byte_of(row, first, dims);
    for (Index i = 0; i < 4; ++i) bytes[i] = digits[first + i] | digits[first + 4 + i] << 4;
  }
  return level;
}

}  // namespace

CompactVectors::CompactVectors(const LazyMatrix& vectors, Index first, Index count, int threads)
    : mean_(mean_direction_of_sample(vectors, first, count)) {
  constexpr Index kRowsPerPiece = 64 * CodeScan::kRows;
  const Index dims = round_up(vectors.cols(), CodeScan::kDims);
  const std::span<const float> mean = mean_.all();
  std::vector<float> level_sizes(round_up(count, CodeScan::kRows));
  std::vector<float> inverse_lengths(count);
  auto codes = huge_vector<std::uint8_t>(level_sizes.size() * dims / 2);
  parallel_for(count, kRowsPerPiece, threads, [&](Index begin, Index end) {
    std::vector<float> rest(dims);
    std::vector<std::uint8_t> digits(dims);
    for (Index row = begin; row < end; ++row) {
      const std::span<const float> vector = vectors.row(first + row);
      const float scale = inverse_lengths[row] = inverse_length(vector);
      for (std::size_t i = 0; i < vector.size(); ++i) rest[i] = scale * vector[i] - mean[i];
      level_sizes[row] = encode_row(rest, row, digits, codes);
    }
  });
  codes_ = std::move(codes);
  level_sizes_ = std::move(level_sizes);
  inverse_lengths_ = std::move(inverse_lengths);
}

void CompactVectors::find_bounds(const Backend& backend, std::span<const std::span<const float>> queries,
                                 std::span<float> bounds) const {
  constexpr float kLargestWeight = 127;
  const Index dims = round_up(mean_.size(), CodeScan::kDims);
  std::vector<std::int8_t> weights(queries.size() * dims);
  std::vector<CodeScan::Query> scanned;
  for (const std::span<const float> query : queries) {
    std::int8_t* const own = weights.data() + scanned.size() * dims;
    const float gain = largest_magnitude(query) / kLargestWeight;
    float sum = 0;
    for (std::size_t i = 0; i < query.size() && gain > 0; ++i) {
      own[i] = static_cast<std::int8_t>(std::lround(query[i] / gain));
      sum += own[i];
    }
    scanned.push_back({.weights = own,
                       .gain = gain,
                       .offset = gain > 0 ? kMarginInLevels - kMiddleCode * gain * sum : 0,
                       .shift = dot(query, mean_.all()),
                       .out = bounds.data() + scanned.size() * bounds_size()});
  }
  backend.scan_codes({bounds_size(),
                      dims,
                      codes_.all().data(),
                      level_sizes_.all().data(),
                      {scanned.data(), std::ssize(scanned)}});
}

}  // namespace carl
