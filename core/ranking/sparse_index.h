#pragma once

#include <vector>

#include "sampler/schema.h"

namespace carl {

/// Numbers rows 0, 1, 2... as they come, through an array that the thread keeps: a query does this some
/// hundred thousand times, and a hash map would double its cost. A thread may have one at a time.
class SparseIndex {
 public:
  static constexpr std::int32_t kAbsent = -1;

  SparseIndex() : places_(&of_this_thread()) {}
  SparseIndex(const SparseIndex&) = delete;
  SparseIndex& operator=(const SparseIndex&) = delete;
  ~SparseIndex() {
    for (const Row row : rows_) (*places_)[row] = kAbsent;
  }

  [[nodiscard]] std::int32_t find(Row row) const {
    return row < std::ssize(*places_) ? (*places_)[row] : kAbsent;
  }
  /// The row's place, which is the next if the row is new.
  std::int32_t enter(Row row) {
    if (row >= std::ssize(*places_)) places_->resize(Index{row} + 1, kAbsent);
    std::int32_t& place = (*places_)[row];
    if (place == kAbsent) {
      rows_.push_back(row);
      place = static_cast<std::int32_t>(rows_.size()) - 1;
    }
    return place;
  }
  [[nodiscard]] const std::vector<Row>& rows() const { return rows_; }

 private:
  static std::vector<std::int32_t>& of_this_thread() {
    thread_local std::vector<std::int32_t> places;
    return places;
  }

  std::vector<std::int32_t>* places_;
  std::vector<Row> rows_;
};

}  // namespace carl
