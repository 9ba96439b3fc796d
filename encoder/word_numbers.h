#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>

#include "sampler/hash_map.h"

namespace carl {

/// A number for each of some words, none of which has a NUL. Reading looks up every token here, so a word of
/// up to 16 bytes is kept as two integers, which are quick to hash and to compare.
class WordNumbers {
 public:
  static constexpr std::int32_t kAbsent = -1;
  /// So many bytes from the start of any word must be readable.
  static constexpr std::size_t kShortBytes = 16;

  [[nodiscard]] std::int32_t find(std::span<const char> word) const {
    if (word.size() <= kShortBytes) return value_or(short_words_, key_of(word), kAbsent);
    return value_or(long_words_, std::string_view(word.data(), word.size()), kAbsent);
  }

  void add(std::span<const char> word, std::int32_t number) {
    if (word.size() <= kShortBytes) {
      short_words_.emplace(key_of(word), number);
    } else {
      long_words_.emplace(std::string(word.begin(), word.end()), number);
    }
  }

 private:
  using Key = std::pair<std::uint64_t, std::uint64_t>;
  struct KeyHash {
    std::size_t operator()(const Key& key) const {
      constexpr std::uint64_t kOdd = 0x9E3779B97F4A7C15;
      std::uint64_t hash = (key.first ^ std::rotl(key.second * kOdd, 31)) * kOdd;
      hash = (hash ^ hash >> 32) * kOdd;
      return hash >> 32;
    }
  };

  /// The word's bytes, and then zeros.
  static Key key_of(std::span<const char> word) {
    static constexpr auto kOnesThenZeros =
        std::to_array<std::uint64_t>({~std::uint64_t{0}, ~std::uint64_t{0}, 0, 0});
    std::array<std::uint64_t, 2> bytes{};
    std::array<std::uint64_t, 2> mask{};
    std::memcpy(bytes.data(), word.data(), kShortBytes);
    std::memcpy(mask.data(), reinterpret_cast<const char*>(kOnesThenZeros.data()) + kShortBytes - word.size(),
                kShortBytes);
    return {bytes[0] & mask[0], bytes[1] & mask[1]};
  }

  tsl::robin_map<Key, std::int32_t, KeyHash> short_words_;
  TextMap<std::int32_t> long_words_;
};

}  // namespace carl
