#include "core/io/numbers.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string>

#include "core/text/strings.h"
#include "encoder/tokeniser.h"
#include "kernels/error.h"

namespace carl {
namespace {

/// Whether these are digits in thousands, such as 1,234,567.
bool is_grouped(std::string_view text, char mark) {
  if (text.size() < 5 || text.size() % 4 == 0 || text.starts_with('0')) return false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if ((text.size() - i) % 4 == 0 ? text[i] != mark : text[i] < '0' || text[i] > '9') return false;
  }
  return true;
}

}  // namespace

double NumberColumn::read(std::string_view text) {
  const auto fault = [&](std::string_view what) {
    return InputError(fmt::format(
        "'{:.40}' {}; write numbers like 1234.5, with a point for decimals and no mark for thousands", text,
        what));
  };
  std::string digits = is_ascii(text) ? std::string(text) : fold(text);  // full-width digits, no-break spaces
  const bool negative = digits.starts_with('-');
  if (negative || digits.starts_with('+')) digits.erase(0, 1);

  char mark = decimal_mark_;
  if (const std::size_t last = digits.find_last_of(".,"); last != std::string::npos) {
    const char other = digits[last] == '.' ? ',' : '.';
    if (!is_grouped(digits, digits[last])) {
      mark = digits[last];
    } else if (digits.find(digits[last]) != last) {
      mark = other;
    } else if (mark == 0) {
      if (digits[last] == ',') throw fault("could have a decimal comma or a thousands comma");
      mark = '.';
    }
    if (decimal_mark_ != 0 && mark != decimal_mark_)
      throw fault("has another decimal mark than the numbers above it");
  }
  const std::string whole = digits.substr(0, digits.find(mark));
  for (const char thousands : {' ', '\'', mark == ',' ? '.' : ','}) {
    if (is_grouped(whole, thousands)) std::erase(digits, thousands);
  }
  if (mark == ',') std::ranges::replace(digits, ',', '.');

  double value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (error != std::errc{} || end != digits.data() + digits.size() || !std::isfinite(value) ||
      std::signbit(value)) {
    throw fault("is not a number");
  }
  decimal_mark_ = mark;
  return negative ? -value : value;
}

}  // namespace carl
