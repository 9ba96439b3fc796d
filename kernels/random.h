// Counter-based random numbers: Philox 4x32-10 (Salmon et al., SC 2011), the host twin of cuRAND's.
// A draw is a function of its key and counter alone, so no result depends on which thread made it.
#pragma once

#include <array>
#include <cstdint>

namespace carl {

using PhiloxBlock = std::array<std::uint32_t, 4>;

constexpr PhiloxBlock philox(PhiloxBlock counter, std::uint64_t key) {
  auto low = static_cast<std::uint32_t>(key);
  auto high = static_cast<std::uint32_t>(key >> 32);
  for (int round = 0; round < 10; ++round) {
    const std::uint64_t a = std::uint64_t{0xD2511F53} * counter[0];
    const std::uint64_t b = std::uint64_t{0xCD9E8D57} * counter[2];
    counter = {static_cast<std::uint32_t>(b >> 32) ^ counter[1] ^ low, static_cast<std::uint32_t>(b),
               static_cast<std::uint32_t>(a >> 32) ^ counter[3] ^ high, static_cast<std::uint32_t>(a)};
    low += 0x9E3779B9;
    high += 0xBB67AE85;
  }
  return counter;
}

/// Names one endless sequence of random words. Word i is word i % 4 of block(i / 4).
struct RandomKey {
  std::uint64_t value = 0;

  [[nodiscard]] constexpr PhiloxBlock block(std::uint64_t number, std::uint32_t domain = 0) const {
    return philox({static_cast<std::uint32_t>(number), static_cast<std::uint32_t>(number >> 32), domain, 0},
                  value);
  }

  /// An independent sequence for each label: a purpose, a step, a walk.
  template <class Label>
  [[nodiscard]] constexpr RandomKey fork(Label label) const {
    const PhiloxBlock words = block(static_cast<std::uint64_t>(label), 1);
    return {std::uint64_t{words[1]} << 32 | words[0]};
  }
};

/// The top 24 bits of a word as a float in [0, 1), exactly.
constexpr float unit_float(std::uint32_t word) {
  return static_cast<float>(word >> 8) * 0x1p-24F;
}

/// Reads a key's sequence in order.
class Random {
 public:
  explicit constexpr Random(RandomKey key) : key_(key) {}

  constexpr std::uint32_t word() {
    if (position_ % 4 == 0) words_ = key_.block(position_ / 4);
    return words_[position_++ % 4];
  }
  constexpr float uniform() { return unit_float(word()); }
  /// In [0, bound). Two words make the bias negligible for any bound, with no redraw.
  constexpr std::uint32_t below(std::uint32_t bound) {
    const std::uint64_t carry = std::uint64_t{word()} * bound >> 32;
    return static_cast<std::uint32_t>((std::uint64_t{word()} * bound + carry) >> 32);
  }

 private:
  RandomKey key_;
  PhiloxBlock words_{};
  std::uint64_t position_ = 0;
};

}  // namespace carl
