#include "core/ranking/top_k.h"

#include <array>
#include <memory>
#include "sampler/widest_simd.h"

namespace carl {
namespace {

constexpr Index kScoresPerBlock = 32;

/// The highest score of each block. The last block may be short.
CARL_WIDEST_SIMD void find_block_maxima(std::span<const float> scores, std::span<float> maxima) {
  const Index whole_blocks = std::ssize(scores) / kScoresPerBlock;
  for (Index block = 0; block < whole_blocks; ++block) {
    using Eight [[gnu::vector_size(32), gnu::aligned(alignof(float))]] = float;
    static_assert(alignof(Eight) == alignof(float));
    using Four [[gnu::vector_size(16)]] = float;
    // With `auto` here, g++ would forget that the scores may be unaligned.
    const Eight* const eights = reinterpret_cast<const Eight*>(scores.data() + block * kScoresPerBlock);
    const Eight low = eights[0] > eights[1] ? eights[0] : eights[1];
    const Eight high = eights[2] > eights[3] ? eights[2] : eights[3];
    const Eight both = low > high ? low : high;
    const Four left = __builtin_shufflevector(both, both, 0, 1, 2, 3);
    const Four right = __builtin_shufflevector(both, both, 4, 5, 6, 7);
    const Four four = left > right ? left : right;
    maxima[block] = std::max(std::max(four[0], four[2]), std::max(four[1], four[3]));
  }
  if (whole_blocks < std::ssize(maxima))
    maxima.back() = std::ranges::max(scores.subspan(whole_blocks * kScoresPerBlock));
}

/// A bit for each score of a block, which is set if it is at least so high.
CARL_WIDEST_SIMD std::uint32_t bits_from(std::span<const float> block, float least) {
  static constexpr auto kBits = [] {
    std::array<std::uint32_t, kScoresPerBlock> bits{};
    for (Index i = 0; i < kScoresPerBlock; ++i) bits[i] = std::uint32_t{1} << i;
    return bits;
  }();
  std::uint32_t bits = 0;
  for (std::size_t i = 0; i < block.size(); ++i)
    bits |= kBits[i] & -static_cast<std::uint32_t>(block[i] >= least);
  return bits;
}

/// A score that about so many blocks reach, to judge by a sample of them.
float likely_bar(std::span<const float> maxima, Index blocks) {
  constexpr Index kRankInSample = 24;
  const Index stride = std::max<Index>(blocks / kRankInSample, 1);
  TopK best(divide_up(blocks, stride));
  for (Index block = 0; block < std::ssize(maxima); block += stride)
    best.offer(static_cast<Row>(block), maxima[block]);
  return std::move(best).take().back().score;
}

}  // namespace

BlockedScores::BlockedScores(std::span<const float> scores)
    : scores_(scores), maxima_(divide_up(std::ssize(scores), kScoresPerBlock)) {
  find_block_maxima(scores, maxima_);
}

// Whether a block or a row passes is hard to predict, so no loop branches on that.
std::vector<Row> BlockedScores::rows_from(float least) const {
  const auto blocks = std::make_unique_for_overwrite<std::int32_t[]>(maxima_.size() + 1);
  std::size_t passing = 0;
  for (std::int32_t block = 0; block < std::ssize(maxima_); ++block) {
    blocks[passing] = block;
    passing += maxima_[block] >= least ? 1 : 0;
  }
  std::vector<Row> rows;
  rows.reserve(2 * passing);
  for (const Index block : std::span(blocks.get(), passing)) {
    const Index first = block * kScoresPerBlock;
    const std::span<const float> own =
        scores_.subspan(first, std::min(kScoresPerBlock, std::ssize(scores_) - first));
    for (std::uint32_t bits = bits_from(own, least); bits != 0; bits &= bits - 1)
      rows.push_back(static_cast<Row>(first + std::countr_zero(bits)));
  }
  return rows;
}

// Most of the time would go to the rows that pass while the bar is still low. So it first tries high bars.
std::vector<ScoredRow> BlockedScores::top(Index count, float least, const RowFilter& open) const {
  constexpr Index kGrowth = 8;
  for (Index blocks = 8 + count + count / 2;; blocks *= kGrowth) {
    const float bar = blocks < std::ssize(maxima_) ? std::max(likely_bar(maxima_, blocks), least) : least;
    TopK best(count, bar);
    for (const Row row : rows_from(bar)) {
      if (best.admits(scores_[row]) && open(row)) best.offer(row, scores_[row]);
    }
    std::vector<ScoredRow> rows = std::move(best).take();
    if (std::ssize(rows) == count || bar == least) return rows;
  }
}

std::vector<ScoredRow> top_rows(std::span<const float> scores, Index count, float least,
                                const RowFilter& open) {
  return BlockedScores(scores).top(count, least, open);
}

}  // namespace carl
