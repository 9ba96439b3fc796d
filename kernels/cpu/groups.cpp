#include "kernels/cpu/groups.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

namespace carl::cpu {
namespace {

int bits_below(Index bound) {
  return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(std::max<Index>(bound, 2) - 1)));
}

/// A digit has about as many values as there are entries, within what the cache holds counters for.
int count_passes(Index entries, Index bound) {
  return static_cast<int>(divide_up(bits_below(bound), std::clamp(bits_below(entries), 4, 14)));
}

}  // namespace

Groups::Groups(Scratch& scratch, Index entries, Index bound)
    : entries_(entries),
      passes_(count_passes(entries, bound)),
      digit_bits_(static_cast<int>(divide_up(bits_below(bound), passes_))),
      items_(scratch.take<Item>(entries)),
      spare_(scratch.take<Item>(passes_ > 1 ? entries : 0)),
      places_(scratch.take<std::int32_t>(Index{1} << digit_bits_)),
      offsets_(scratch.take<std::int32_t>(std::min(entries, bound) + 1)) {}

void Groups::sort(const std::int32_t* keys) {
  const auto entries = static_cast<std::int32_t>(entries_);
  const std::int32_t digits = 1 << digit_bits_;
  const auto sort_by_digit = [&](int shift, auto item) {
    const auto place = [&](std::int32_t key) -> std::int32_t& {
      return places_[key >> shift & (digits - 1)];
    };
    std::fill_n(places_, digits, 0);
    for (std::int32_t e = 0; e < entries; ++e) ++place(keys[e]);
    std::exclusive_scan(places_, places_ + digits, places_, 0);
    for (std::int32_t e = 0; e < entries; ++e) {
      const Item next = item(e);
      items_[place(next.key)++] = next;
    }
  };
  sort_by_digit(0, [&](std::int32_t e) { return Item{keys[e], e}; });
  for (int pass = 1; pass < passes_; ++pass) {
    std::swap(items_, spare_);
    sort_by_digit(pass * digit_bits_, [&](std::int32_t e) { return spare_[e]; });
  }

  Index count = 0;
  std::int32_t previous = -1;
  for (std::int32_t place = 0; place < entries; ++place) {  // without a branch, which would be a coin toss
    offsets_[count] = place;
    count += items_[place].key != previous ? 1 : 0;
    previous = items_[place].key;
  }
  offsets_[count] = entries;
  count_ = count;
}

void Groups::zero_other_rows(const Team& team, Output out) const {
  if (count_ == out.rows) return;
  team.for_ranges(out.rows, 4 * Team::rows_per_piece(out.cols), [&](Index first, Index last) {
    const auto is_before = [&](std::int32_t offset) { return items_[offset].key < first; };
    Index group = std::partition_point(offsets_, offsets_ + count_, is_before) - offsets_;
    for (Index row = first; row < last; ++row) {
      if (group < count_ && key(group) == row) {
        ++group;
      } else {
        std::fill_n(out.row(row), out.cols, 0.0F);
      }
    }
  });
}

}  // namespace carl::cpu
