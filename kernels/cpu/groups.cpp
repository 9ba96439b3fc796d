#include "kernels/cpu/groups.h"

#include <algorithm>
#include <bit>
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

Groups::Groups(Scratch& scratch, Index entries, Index bound, Index threads)
    : entries_(entries),
      chunks_(std::clamp<Index>(entries / Team::kGrain, 1, threads)),
      passes_(count_passes(entries, bound)),
      digit_bits_(static_cast<int>(divide_up(bits_below(bound), passes_))),
      items_(scratch.take<Item>(entries)),
      spare_(scratch.take<Item>(passes_ > 1 ? entries : 0)),
      places_{scratch.take<std::int32_t>(chunks_ << digit_bits_), chunks_, Index{1} << digit_bits_},
      offsets_(scratch.take<std::int32_t>(std::min(entries, bound) + 1)) {}

/// One counting sort of source(0), source(1), ... into the items.
template <class Source>
void Groups::sort_by_digit(const Team& team, int shift, Source source) {
  const Index mask = places_.cols - 1;
  const auto for_items = [&](auto visit) {
    team.for_each(chunks_, [&](Index chunk, Scratch) {
      std::int32_t* const places = places_.row(chunk);
      const Index last = entries_ * (chunk + 1) / chunks_;
      for (Index e = entries_ * chunk / chunks_; e < last; ++e) {
        const Item item = source(e);
        visit(item, places[item.key >> shift & mask]);
      }
    });
  };
  std::fill_n(places_.data, places_.size(), 0);
  for_items([](Item, std::int32_t& count) { ++count; });
  std::int32_t next = 0;
  for (Index digit = 0; digit <= mask; ++digit) {
    for (Index chunk = 0; chunk < chunks_; ++chunk) next += std::exchange(places_.row(chunk)[digit], next);
  }
  for_items([items = items_](Item item, std::int32_t& place) { items[place++] = item; });
}

void Groups::sort(const Team& team, const std::int32_t* keys) {
  sort_by_digit(team, 0, [=](Index e) { return Item{keys[e], static_cast<std::int32_t>(e)}; });
  for (int pass = 1; pass < passes_; ++pass) {
    std::swap(items_, spare_);
    sort_by_digit(team, pass * digit_bits_, [from = spare_](Index e) { return from[e]; });
  }
  find_offsets();
}

/// Neither loop branches, because whether a group starts is close to a coin toss.
void Groups::find_offsets() {
  Index count = 0;
  if (passes_ == 1) {  // a digit is a key, and the last chunk's place for it is the end of its group
    offsets_[0] = 0;
    const std::int32_t* const ends = places_.row(chunks_ - 1);
    for (std::int32_t key = 0, previous = 0; key < places_.cols; previous = ends[key++]) {
      count += ends[key] != previous ? 1 : 0;
      offsets_[count] = ends[key];
    }
  } else {
    for (std::int32_t place = 0, previous = -1; place < entries_; previous = items_[place++].key) {
      offsets_[count] = place;
      count += items_[place].key != previous ? 1 : 0;
    }
    offsets_[count] = static_cast<std::int32_t>(entries_);
  }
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
