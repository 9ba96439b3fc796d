#include "core/io/frame_text.h"

#include <fmt/format.h>
#include <simdjson.h>

#include <charconv>
#include <cmath>
#include "core/io/output_file.h"
#include "core/io/strings.h"
#include "core/io/text_file.h"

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

template <class Visit>
void each_text(const Value& value, const Visit& visit) {
  if (const auto* text = std::get_if<std::string>(&value.held)) visit(*text);
  if (const auto* list = std::get_if<Value::List>(&value.held)) {
    for (const Value& item : *list) each_text(item, visit);
  }
  if (const auto* object = std::get_if<Value::Object>(&value.held)) {
    for (const auto& [key, item] : *object) {
      visit(key);
      each_text(item, visit);
    }
  }
}

}  // namespace

std::string cell_text(const Value& value) {
  return std::visit(CellWriter(), value.held);
}

void check_row(const Value& row, const std::filesystem::path& name, Index line) {
  std::size_t bytes = 0;
  each_text(row, [&](const std::string& text) {
    bytes += text.size();
    if (!simdjson::validate_utf8(text))
      throw error_at(name, line, "the row has text that is not valid UTF-8");
  });
  if (bytes > kMaxLineBytes)
    throw error_at(name, line, fmt::format("the row is longer than the limit of {} MB", kMaxLineBytes >> 20));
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
    (line += is_number ? cell_text(value) : safe_csv_cell(cell_text(value))) += ',';
  }
  if (!line.empty()) line.pop_back();
  return line + '\n';
}

void write_csv(const Frame& table, const std::filesystem::path& path) {
  Value::List header;
  std::ranges::transform(table.columns, std::back_inserter(header), text_value);
  OutputFile file(path);
  file.write(csv_line(header));
  for (const Value& row : table.rows) file.write(csv_line(std::get<Value::List>(row.held)));
  file.flush();
}

}  // namespace carl
