#include "encoder/dropout.h"

#include <cmath>
#include <span>
#include <utility>

namespace carl {
namespace {

constexpr Index kDrawsAtOnce = 1024;

/// With no branch between them, the blocks' multiplications overlap.
void draw_blocks(RandomKey key, Index first, std::uint32_t least_kept, std::span<std::uint8_t> keeps) {
  for (Index i = 0; i < std::ssize(keeps) / 4; ++i) {
    const PhiloxBlock words = key.block(first + i);
    for (Index j = 0; j < 4; ++j) keeps[4 * i + j] = words[j] >> 8 >= least_kept ? 1 : 0;
  }
}

}  // namespace

Dropout::Dropout(float chance, RandomKey key)
    : key_(key), least_kept_(static_cast<std::uint32_t>(std::ceil(chance * 0x1p24F))) {}

const std::uint8_t* Dropout::draw(Index count) {
  if (used_ + count > std::ssize(keeps_)) {
    keeps_.erase(keeps_.begin(), keeps_.begin() + std::exchange(used_, 0));
    const Index added = round_up(count - std::ssize(keeps_), kDrawsAtOnce);
    keeps_.resize(keeps_.size() + added, 1);
    if (least_kept_ > 0) draw_blocks(key_, next_block_, least_kept_, std::span(keeps_).last(added));
    next_block_ += added / 4;
  }
  return keeps_.data() + std::exchange(used_, used_ + count);
}

}  // namespace carl
