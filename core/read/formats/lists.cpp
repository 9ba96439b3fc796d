#include "core/read/formats/lists.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/text/strings.h"
#include "kernels/error.h"

namespace carl {
namespace {

/// "Jos&eacute", whose semicolon is HTML's.
bool ends_in_entity(std::string_view text) {
  text.remove_prefix(text.size() - std::min<std::size_t>(text.size(), 8));
  const std::size_t at = text.find_last_of("&; .");
  return at != std::string_view::npos && text[at] == '&' && text.size() - at > 3;
}

}  // namespace

bool is_separating_semicolon(std::string_view text, std::size_t at) {
  const std::string_view before = text.substr(0, at);
  const bool in_doi =
      (before.ends_with(".CO") || before.ends_with(".co")) && text.substr(at).starts_with(";2-");
  return !in_doi && !ends_in_entity(before);
}

void check_list_size(std::size_t items) {
  if (items > kMaxListItems)
    throw InputError(fmt::format("a list is longer than the limit of {} items", kMaxListItems));
}

std::vector<std::string> split(std::string_view text, std::string_view separator) {
  std::vector<std::string> items;
  for (std::size_t begin = 0; begin < text.size();) {
    const std::size_t end = std::min(text.find(separator, begin), text.size());
    items.push_back(one_line(text.substr(begin, end - begin)));
    check_list_size(items.size());
    begin = end + separator.size();
  }
  return items;
}

std::vector<std::string> split_at_semicolons(std::string_view text) {
  std::string marked(text);
  for (auto at = text.find(';'); at != std::string_view::npos; at = text.find(';', at + 1)) {
    if (is_separating_semicolon(text, at)) marked[at] = '\0';
  }
  return split(marked, {"\0", 1});
}

bool has_semicolons(std::string_view text) {
  for (auto at = text.find(';'); at != std::string_view::npos; at = text.find(';', at + 1)) {
    if (is_separating_semicolon(text, at)) return true;
  }
  return false;
}

std::vector<std::string> split_entries(std::string_view text) {
  std::vector<std::string> entries;
  for (const std::string& line : split(replaced(text, "\v", "\n"), "\n")) {
    const std::size_t last_closing = line.rfind(')');
    std::string marked = line;
    int depth = 0;
    for (std::size_t at = 0; at < line.size(); ++at) {
      if (line[at] == '(' && last_closing != std::string::npos && at < last_closing) ++depth;
      if (line[at] == ')') depth = at == last_closing ? 0 : std::max(depth - 1, 0);
      if (line[at] == ';' && depth == 0) marked[at] = '\n';
    }
    std::ranges::move(split(marked, "\n"), std::back_inserter(entries));
    check_list_size(entries.size());
  }
  std::erase(entries, "");
  return entries;
}

std::vector<std::string> split_items(std::string_view text) {
  for (const std::string_view separator : {"\n", "; "}) {
    if (text.find(separator) != std::string_view::npos) return split(text, separator);
  }
  return split_at_semicolons(text);  // as bibliometrix saves them
}

}  // namespace carl
