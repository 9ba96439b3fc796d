#include "core/io/frame_text.h"

#include <fmt/format.h>
#include <simdjson.h>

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

}  // namespace carl
