#include "core/io/frame_files.h"

#include <fmt/format.h>
#include <simdjson.h>

#include "core/io/output_file.h"
#include "core/io/text_file.h"

namespace carl {
namespace {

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

void write_csv(const Frame& table, const std::filesystem::path& path) {
  Value::List header;
  std::ranges::transform(table.columns, std::back_inserter(header), text_value);
  OutputFile file(path);
  file.write(csv_line(header));
  for (const Value& row : table.rows) file.write(csv_line(std::get<Value::List>(row.held)));
  file.flush();
}

}  // namespace carl
