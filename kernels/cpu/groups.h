// Entries grouped by the row that they add to. One thread then sums a whole row in the order of its entries,
// which needs no atomics and repeats exactly.
#pragma once

#include <cstdint>

#include "kernels/cpu/row_sum.h"
#include "kernels/cpu/team.h"

namespace carl::cpu {

class Groups {
 public:
  /// Takes memory for `entries` keys below `bound`, to be sorted by up to `threads` threads.
  Groups(Scratch& scratch, Index entries, Index bound, Index threads = 1);

  /// A stable radix sort, whose cost follows the number of entries and only the logarithm of the bound.
  /// Made for one thread, it runs on the caller's, and so can be one piece among others.
  void sort(const Team& team, const std::int32_t* keys);

  /// Groups rise by key, and none is empty. Group g has the places begin(g) to end(g) - 1.
  [[nodiscard]] Indices offsets() const { return {offsets_, count_ + 1}; }
  [[nodiscard]] Index begin(Index group) const { return offsets_[group]; }
  [[nodiscard]] Index end(Index group) const { return offsets_[group + 1]; }
  [[nodiscard]] Index key(Index group) const { return items_[offsets_[group]].key; }
  /// The entry at a place of the sorted order.
  [[nodiscard]] Index entry(Index place) const { return items_[place].entry; }

  /// out[k] = the sum of term(e) over the entries e with key k.
  template <class MakeTerm>
  void sum(const Team& team, const MakeTerm& term, Output out, Write write) const {
    if (write == Write::overwrite) zero_other_rows(team, out);
    const auto term_at = [&](Index place) { return term(entry(place)); };
    team.for_segments(offsets(), out.cols, [&](Index first, Index last) {
      for (Index group = first; group < last; ++group) {
        sum_terms(begin(group), end(group), term_at, {out.row(key(group)), out.cols}, write);
      }
    });
  }

 private:
  struct Item {
    std::int32_t key;
    std::int32_t entry;
  };

  template <class Source>
  void sort_by_digit(const Team& team, int shift, Source source);
  void find_offsets();
  void zero_other_rows(const Team& team, Output out) const;

  Index entries_;
  Index chunks_;  ///< of entries, one for each thread
  int passes_;
  int digit_bits_;
  Item* items_;
  Item* spare_;
  Matrix<std::int32_t> places_;  ///< of each chunk's next item with each digit
  std::int32_t* offsets_;
  Index count_ = 0;
};

}  // namespace carl::cpu
