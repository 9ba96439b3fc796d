#pragma once

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "kernels/huge_pages.h"
#include "kernels/view.h"

namespace carl {

/// A score for each row of a type, in memory that the thread keeps for its next query. To take so much from
/// the system would cost more than to fill it. The values start undefined.
class RowScores {
 public:
  RowScores() = default;
  explicit RowScores(Index count) : count_(count) {
    if (!spare().empty()) {
      values_ = std::move(spare().back());
      spare().pop_back();
    }
    if (std::ssize(values_) < count) values_ = huge_vector<float>(count);
  }
  static RowScores zeros(Index count) {
    RowScores scores(count);
    std::ranges::fill(scores.span(), 0);
    return scores;
  }

  RowScores(RowScores&& other) noexcept { swap(other); }
  RowScores& operator=(RowScores&& other) noexcept {
    swap(other);
    return *this;
  }
  ~RowScores() {
    if (!values_.empty() && spare().size() < kMostSpare) spare().push_back(std::move(values_));
  }

  [[nodiscard]] bool empty() const { return count_ == 0; }
  [[nodiscard]] std::span<float> span() { return std::span(values_).first(count_); }
  [[nodiscard]] std::span<const float> span() const { return std::span(values_).first(count_); }
  float operator[](Index row) const { return values_[row]; }

 private:
  static constexpr std::size_t kMostSpare = 12;

  static std::vector<std::vector<float>>& spare() {
    thread_local std::vector<std::vector<float>> arrays;
    return arrays;
  }
  void swap(RowScores& other) noexcept {
    values_.swap(other.values_);
    std::swap(count_, other.count_);
  }

  std::vector<float> values_;
  Index count_ = 0;
};

}  // namespace carl
