#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/random.h"

namespace carl::eval {

/// A 64-bit FNV-1a hash, which is the same in every build. It tells inputs apart; it is not cryptographic.
class Fingerprint {
 public:
  Fingerprint& add(std::string_view bytes) {
    for (const char byte : bytes) mix(static_cast<unsigned char>(byte));
    mix(bytes.size());
    return *this;
  }
  /// T has no padding.
  template <class T>
  Fingerprint& add(const std::vector<T>& values) {
    return add({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)});
  }
  Fingerprint& add(const std::vector<std::string>& texts) {
    for (const std::string& text : texts) add(text);
    mix(texts.size());
    return *this;
  }

  [[nodiscard]] std::uint64_t value() const { return value_; }
  [[nodiscard]] std::string text() const { return std::to_string(value_); }

 private:
  void mix(std::uint64_t part) { value_ = (value_ ^ part) * 0x100000001B3; }

  std::uint64_t value_ = 0xCBF29CE484222325;
};

/// Draws for one purpose, which stay the same whatever else is drawn.
inline Random random_for(std::int64_t seed, std::string_view purpose) {
  return Random(RandomKey{static_cast<std::uint64_t>(seed)}.fork(Fingerprint().add(purpose).value()));
}

}  // namespace carl::eval
