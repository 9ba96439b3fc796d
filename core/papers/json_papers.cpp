#include "core/papers/json_papers.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <simdjson.h>

#include <cmath>
#include <set>

#include "core/io/text_file.h"
#include "core/io/times.h"

namespace carl {
namespace {

using Json = simdjson::dom::element;

constexpr std::size_t kMaxListedFields = 12;

std::string lower(std::string_view key) {
  std::string name(trim(key));
  for (char& c : name) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return name;
}

[[noreturn]] void reject(std::string_view field, std::string_view wanted, Json value) {
  throw InputError(fmt::format("\"{}\" must be {}, not {:.60}", field, wanted, simdjson::to_string(value)));
}

/// A string, a whole number or null, as one line.
std::string text_of(std::string_view field, Json value) {
  if (value.is_null()) return {};
  if (value.is_int64() || value.is_uint64()) return simdjson::to_string(value);
  if (value.is_double()) {  // 2001.0, from a table with gaps
    const double number = value.get_double().value_unsafe();
    if (number == std::floor(number) && std::abs(number) < 0x1p53) return fmt::format("{:.0f}", number);
  }
  if (!value.is_string()) reject(field, "a string or a whole number", value);
  std::string text(value.get_string().value_unsafe());
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
  return std::string(trim(text));
}

std::optional<Named> named_of(std::string_view field, Json value) {
  Named named;
  if (value.is_object()) {
    bool understood = false;
    const simdjson::dom::object object = value.get_object().value_unsafe();
    for (const auto [key, part] : object) {
      const std::string name = lower(key);
      if (name != "id" && name != "name") continue;
      (name == "id" ? named.id : named.name) = text_of(field, part);
      understood = true;
    }
    if (!understood && object.size() > 0) reject(field, R"(a name, or an object with "id" or "name")", value);
  } else {
    named.name = text_of(field, value);
  }
  if (named.id.empty()) named.id = named.name;
  return named.id.empty() ? std::nullopt : std::optional(std::move(named));
}

template <class Visit>
void for_each_item(std::string_view field, Json value, const Visit& visit) {
  if (value.is_array()) {
    const simdjson::dom::array items = value.get_array().value_unsafe();
    for (const Json item : items) visit(item);
  } else if (!value.is_null() && !(value.is_string() && text_of(field, value).empty())) {
    reject(field, R"(a list, such as ["a", "b"])", value);
  }
}

/// Returns whether the field is one of ours.
bool read_field(const std::string& field, Json value, Paper& paper) {
  if (field == "id") {
    paper.id = text_of(field, value);
  } else if (field == "title") {
    paper.title = text_of(field, value);
  } else if (field == "abstract") {
    paper.abstract = text_of(field, value);
  } else if (field == "venue") {
    paper.venue = named_of(field, value);
  } else if (field == "year") {
    const std::string text = text_of(field, value);
    paper.year = find_year(text);
    if (!paper.year && !text.empty() && text != "0")
      reject(field, "a year of four digits, or a date with one", value);
  } else if (field == "authors") {
    for_each_item(field, value, [&](Json item) {
      if (auto author = named_of(field, item)) paper.authors.push_back(std::move(*author));
    });
  } else if (field == "references") {
    for_each_item(field, value, [&](Json item) { paper.references.push_back(text_of(field, item)); });
  } else {
    return false;
  }
  return true;
}

Paper read_paper(simdjson::dom::parser& parser, std::string_view line, std::set<std::string>& unused) {
  constexpr std::string_view kFormat = "each line must hold one paper, as a JSON object";
  if (line.starts_with('['))
    throw InputError(fmt::format("this is a JSON array; {}, as jq -c '.[]' writes", kFormat));
  if (!line.starts_with('{'))
    throw InputError(fmt::format("{}, and this one starts with '{:.20}'", kFormat, line));
  simdjson::dom::object object;
  if (const auto error = parser.parse(line.data(), line.size()).get(object)) {
    throw InputError(fmt::format("not valid JSON; {} ({})", kFormat, simdjson::error_message(error)));
  }
  Paper paper;
  std::vector<std::string> seen;
  for (const auto [key, value] : object) {
    std::string field = lower(key);
    if (std::ranges::count(seen, field) > 0) throw InputError(fmt::format("\"{}\" is given twice", field));
    if (read_field(field, value, paper)) {
      seen.push_back(std::move(field));
    } else if (unused.size() < kMaxListedFields) {
      unused.emplace(key);
    }
  }
  if (paper.id.empty()) throw InputError("the paper has no \"id\"");
  return paper;
}

}  // namespace

void read_json_papers(const std::filesystem::path& path, Reporter& reporter,
                      const std::function<void(Paper&, Index line)>& visit) {
  simdjson::dom::parser parser;
  std::set<std::string> unused;
  bool any = false;
  Index garbled = 0;
  Index first_garbled = 0;
  read_lines(path, [&](std::string_view line, Index number) {
    if (trim(line).empty()) return;
    if (line.find("\xEF\xBF\xBD") != std::string_view::npos && garbled++ == 0) first_garbled = number;
    Paper paper = read_paper(parser, trim(line), unused);
    visit(paper, number);
    any = true;
  });
  if (!any) throw error_at(path, 1, "the file is empty; it should hold one paper a line, as a JSON object");
  if (garbled > 0) {
    reporter.warn(fmt::format(
        "{}:{}: bytes that are not UTF-8 were read as U+FFFD, on {} lines in all; save the file as UTF-8",
        path.string(), first_garbled, garbled));
  }
  if (!unused.empty())
    reporter.note(fmt::format("Fields of {} that are not used: {}", path.string(), unused));
}

}  // namespace carl
