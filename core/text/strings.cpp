#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "core/text/characters.h"

namespace carl {

std::string_view trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n\f\v";
  const std::size_t first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kSpace) + 1 - first);
}

std::string one_line(std::string_view text) {
  const auto is_blank = [](unsigned char c) { return c <= ' ' || c == 0x7F; };
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  std::string line(text);
  for (char& c : std::span(line)) c = is_blank(c) ? ' ' : c;
  return line;
}

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; });
}

bool is_number(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char c) { return c >= '0' && c <= '9'; });
}

int edit_distance(std::string_view a, std::string_view b) {
  std::vector<int> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    int diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      diagonal = std::exchange(
          row[j], std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter != b[j - 1] ? 1 : 0)}));
    }
  }
  return row.back();
}

std::string plural_of(std::string_view noun) {
  return fmt::format("{}{}", noun, noun.ends_with('s') ? "" : "s");
}

std::string counted(std::int64_t count, std::string_view noun) {
  return counted(count, noun, plural_of(noun));
}

std::string counted(std::int64_t count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", count, count == 1 ? one : many);
}

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string out;
  for (std::size_t at = 0; (at = text.find(from)) != std::string_view::npos;
       text.remove_prefix(at + from.size()))
    out.append(text.substr(0, at)) += to;
  return out += text;
}

std::string in_small_letters(std::string text) {
  for (char& c : text) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return text;
}

std::string some_of(std::span<const std::string> items, std::string_view separator, std::size_t most) {
  std::string text;
  for (std::size_t i = 0; i < std::min(items.size(), most); ++i)
    text.append(i > 0 ? separator : "") += items[i];
  return items.size() > most ? text.append(separator) + "and " + std::to_string(items.size() - most) + " more"
                             : text;
}

std::string printable(std::string_view text, std::string_view kept) {
  if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; })) return std::string(text);
  std::string shown;
  for_each_character(text, [&](UChar32 character, std::string_view bytes) {
    const int kind = character < 0 ? U_CONTROL_CHAR : static_cast<UCharCategory>(u_charType(character));
    const bool obeyed = kind == U_CONTROL_CHAR || kind == U_LINE_SEPARATOR || kind == U_PARAGRAPH_SEPARATOR;
    shown += obeyed && kept.find(bytes) == std::string_view::npos ? " " : bytes;
  });
  return shown;
}

std::string tsv_cell(std::string_view text) {
  std::string cell = printable(text);
  std::size_t blanks = 0;
  for_each_character(cell, [&](UChar32 character, std::string_view bytes) {
    if (bytes.data() == cell.data() + blanks && u_isUWhiteSpace(character)) blanks += bytes.size();
  });
  cell.erase(0, blanks);
  return cell.find_first_of("=+-@\"") == 0 ? '\'' + cell : cell;
}

std::string safe_csv_cell(std::string_view text) {
  std::string cell = tsv_cell(text);
  if (cell.starts_with("'\"")) cell.erase(0, 1);
  return cell.find_first_of(",;\"") == std::string::npos ? cell : csv_cell(cell);
}

std::string csv_cell(std::string_view text) {
  std::string cell = "\"";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

std::string html_text(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    const bool special = std::string_view("&<>\"'").find(c) != std::string_view::npos;
    escaped += special ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c);
  }
  return escaped;
}

}  // namespace carl
