// The best few of many rows.
#pragma once

#include <bit>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include <functional>
#include "sampler/schema.h"

namespace carl {

struct ScoredRow {
  Row row{};
  float score = 0;
};

/// Keeps the rows with the highest scores, of which the earlier wins a tie. Few rows get past its bar, which
/// rises as it fills.
class TopK {
 public:
  static constexpr float kAnyScore = std::numeric_limits<float>::lowest();

  /// Takes no score below `least`.
  explicit TopK(Index count, float least = kAnyScore) : count_(count), bar_(least) {
    kept_.reserve(2 * std::min<Index>(count, 256) + 1);
  }

  /// A cheap test, for before a dearer one.
  [[nodiscard]] bool admits(float score) const { return score >= bar_; }
  void offer(Row row, float score) {
    if (!admits(score)) return;
    kept_.push_back(key_of(row, score));
    if (std::ssize(kept_) > 2 * count_) trim();
  }
  /// Best first.
  std::vector<ScoredRow> take() && {
    if (std::ssize(kept_) > count_) trim();
    std::ranges::sort(kept_);
    std::vector<ScoredRow> rows(kept_.size());
    std::ranges::transform(kept_, rows.begin(), entry_at);
    return rows;
  }

 private:
  /// Reverses the order of a float's bits that have no sign, so that a higher score is a lower number.
  static std::uint32_t flip(std::uint32_t bits) { return bits >> 31 == 0 ? bits ^ 0x7FFFFFFFU : bits; }
  /// A better entry has a lower key, and one comparison of integers is far quicker than two with floats.
  static std::uint64_t key_of(Row row, float score) {
    return std::uint64_t{flip(std::bit_cast<std::uint32_t>(score + 0.0F))} << 32 |
           static_cast<std::uint32_t>(row);
  }
  static ScoredRow entry_at(std::uint64_t key) {
    return {static_cast<Row>(key & 0x7FFFFFFFU), std::bit_cast<float>(flip(key >> 32))};
  }

  /// Quickselect, with no branch on the keys: those would be mispredicted half of the time.
  void trim() {
    std::uint64_t* begin = kept_.data();
    std::uint64_t* end = begin + kept_.size();
    const std::uint64_t* const cut = begin + count_;
    while (true) {
      std::swap(begin[(end - begin) / 2], end[-1]);
      const std::uint64_t pivot = end[-1];
      std::uint64_t* middle = begin;
      for (std::uint64_t* at = begin; at < end - 1; ++at) {
        const std::uint64_t key = std::exchange(*at, *middle);
        *middle = key;
        middle += key < pivot ? 1 : 0;
      }
      std::swap(*middle, end[-1]);
      if (middle == cut) break;
      if (middle < cut) {
        begin = middle + 1;
      } else {
        end = middle;
      }
    }
    bar_ = entry_at(*cut).score;
    kept_.resize(count_);
  }

  Index count_;
  float bar_;
  std::vector<std::uint64_t> kept_;
};

/// As a `least`, it leaves out the scores of zero.
inline constexpr float kAboveZero = std::numeric_limits<float>::min();

using RowFilter = std::function<bool(Row)>;

/// A score for every row, with the highest of each block of rows, by which most blocks can be passed over.
class BlockedScores {
 public:
  /// The scores must outlive this.
  explicit BlockedScores(std::span<const float> scores);

  /// The best of the rows that `open` accepts.
  [[nodiscard]] std::vector<ScoredRow> top(Index count, float least, const RowFilter& open) const;
  /// Those with at least this score, rising.
  [[nodiscard]] std::vector<Row> rows_from(float least) const;

 private:
  std::span<const float> scores_;
  std::vector<float> maxima_;
};

/// For scores that are used once.
std::vector<ScoredRow> top_rows(std::span<const float> scores, Index count, float least,
                                const RowFilter& open);

/// The rows of one type that may be results.
struct CandidateMask {
  std::vector<bool> open;
  bool filtered = false;  ///< whether the user has narrowed them down
  Index count = 0;

  bool operator()(Row row) const { return open[row]; }
  void close(Row row) {
    count -= open[row] ? 1 : 0;
    open[row] = false;
  }
};

}  // namespace carl
