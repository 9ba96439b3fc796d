#include "core/text/frame_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/text/strings.h"

namespace carl {
namespace {

struct CellWriter {
  std::string operator()(std::monostate /*nothing*/) const { return ""; }
  std::string operator()(bool flag) const { return flag ? "True" : "False"; }
  std::string operator()(std::int64_t number) const { return std::to_string(number); }
  std::string operator()(double number) const { return fmt::format("{}", number); }
  std::string operator()(const std::string& text) const { return text; }
  std::string operator()(const Value::List& list) const {
    std::string text;
    for (const Value& item : list) text.append(&item == list.data() ? "" : "; ") += cell_text(item);
    return text;
  }
  std::string operator()(const Value::Object& object) const {
    std::string text;
    for (const auto& [key, item] : object)
      text += fmt::format("{}{}: {}", text.empty() ? "" : ", ", key, cell_text(item));
    return '{' + text + '}';
  }
};

}  // namespace

std::string cell_text(const Value& value) {
  return std::visit(CellWriter(), value.held);
}

Value text_value(std::string_view text) {
  return text.empty() ? Value() : Value{std::string(text)};
}

Value whole_value(Index number) {
  return {std::int64_t{number}};
}

Value real_value(float number) {
  if (std::isnan(number)) return {};
  const std::string digits = fmt::format("{}", number);
  double value = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), value);
  return {value};
}

Value::List header_of(std::initializer_list<std::string_view> names) {
  Value::List row;
  std::ranges::transform(names, std::back_inserter(row), text_value);
  return row;
}

std::string csv_line(const Value::List& row) {
  std::string line;
  for (const Value& value : row) {
    const bool is_number =
        std::holds_alternative<double>(value.held) || std::holds_alternative<std::int64_t>(value.held);
    line += is_number ? cell_text(value) : safe_csv_cell(cell_text(value));
    line += ',';
  }
  if (!line.empty()) line.pop_back();
  return line + '\n';
}

}  // namespace carl
