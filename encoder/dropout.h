#pragma once

#include <vector>

#include "kernels/random.h"
#include "kernels/view.h"

namespace carl {

/// Decides which words to keep, as Random(key).uniform() >= chance would, but many at a time.
class Dropout {
 public:
  Dropout(float chance, RandomKey key);

  /// 1 for each of the next `count` words to keep, and 0 for the others. Valid until the next call.
  const std::uint8_t* draw(Index count);

 private:
  RandomKey key_;
  std::uint32_t least_kept_;  ///< of the 24 bits that unit_float reads
  Index next_block_ = 0;
  std::vector<std::uint8_t> keeps_;
  Index used_ = 0;
};

}  // namespace carl
