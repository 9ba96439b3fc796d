#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <string_view>

#include "core/io/sheet.h"

namespace carl {

/// Takes little-endian values off the front of a binary workbook's bytes. Throws InputError at their end.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes, std::size_t offset = 0) : rest_(bytes) { take(offset); }

  std::string_view take(std::size_t count) {
    if (count > rest_.size()) throw damaged_workbook("it ends too soon");
    const std::string_view bytes = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return bytes;
  }

  template <class Number>
  Number next() {
    std::array<char, sizeof(Number)> bytes{};
    std::copy_n(take(bytes.size()).begin(), bytes.size(), bytes.begin());
    return std::bit_cast<Number>(bytes);
  }

  [[nodiscard]] std::size_t left() const { return rest_.size(); }

 private:
  std::string_view rest_;
};

}  // namespace carl
