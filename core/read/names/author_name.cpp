#include "core/read/names/author_name.h"

#include <algorithm>
#include <array>

#include "core/read/formats/affiliations.h"
#include "core/read/formats/author_notes.h"
#include "core/text/characters.h"
#include "core/text/strings.h"

namespace carl {
namespace {

/// Without their last full stops. Letter case counts, as "U. A." are initials.
constexpr auto kEtAl = std::to_array<std::string_view>(
    {"et al",     "Et al",      "Et Al",  "ET AL", "et. al", "et.al", "et alii",  "et coll",
     "et autres", "and others", "others", "u. a",  "u.a",    "и др",  "и другие", "та ін",
     "y otros",   "e outros",   "m.fl",   "m. fl", "i in",   "ve ark"});
/// These follow a name with no space.
constexpr auto kUnspacedEtAl = std::to_array<std::string_view>({"等人", "等", "他", "ほか", "외"});

std::string_view without_ends(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" ,");
  return first == std::string::npos ? "" : text.substr(first, text.find_last_not_of(" ,") + 1 - first);
}

std::string_view without_et_al(std::string_view name) {
  constexpr std::size_t kTwoCharacters = 6;
  name = name.substr(0, name.find(" 외 "));  // and so many others
  const std::string_view unstopped = name.substr(0, name.size() - (name.ends_with('.') ? 1 : 0));
  for (const std::string_view words : kEtAl) {
    if (!unstopped.ends_with(words)) continue;
    const std::string_view rest = unstopped.substr(0, unstopped.size() - words.size());
    if (rest.empty() || rest.ends_with(' ') || rest.ends_with(',')) return rest;
  }
  for (const std::string_view word : kUnspacedEtAl) {
    if (!unstopped.ends_with(word)) continue;
    const std::string_view rest = unstopped.substr(0, unstopped.size() - word.size());
    if (!rest.empty() && rest.size() < kTwoCharacters) continue;
    return rest.ends_with("，") ? rest.substr(0, rest.rfind("，")) : rest;
  }
  return name;
}

/// Without what a program has written for a part that it lacks, or for names that it leaves out.
std::string without_gaps(std::string_view name) {
  for (const std::string_view start :
       {"null ", "undefined ", "None ", "nan ", "and ", "& ", "...", "…", ". . ."}) {
    if (name.starts_with(start)) name.remove_prefix(start.size());
  }
  for (const std::string_view end : {"...", "…", " null", " undefined"}) {
    if (name.ends_with(end)) name.remove_suffix(end.size());
  }
  return replaced(without_ends(name), " null ", " ");
}

bool is_nobody(std::string_view name) {
  static constexpr auto kNobody = std::to_array<std::string_view>(
      {"Anonymous", "No authors listed", "No authorship indicated", "Deleted Author"});
  const auto is_letter = [](unsigned char c) { return c >= 0x80 || std::isalnum(c) != 0; };
  const bool counts_others =
      is_number(name.substr(0, 1)) && (name.ends_with(" more") || name.ends_with(" more authors"));
  return std::ranges::none_of(name, is_letter) || counts_others || std::ranges::count(kNobody, name) > 0 ||
         std::ranges::count(kMissingValues, name) > 0;
}

/// One word with a digit is an id, and nearly all other names have only letters.
bool may_have_notes(std::string_view text) {
  if (text.find_first_of(" (<[@") == std::string::npos &&
      text.find_first_of("0123456789") != std::string::npos)
    return false;
  return !is_ascii(text) || text.find_first_of("(<[@*#+^\"") != std::string::npos;
}

/// As in "Ann (Annie) Lee", where the bracket is a part of the name, and no note.
bool has_only_a_nickname(std::string_view text) {
  const std::size_t open = text.find(" (");
  const std::size_t close = text.find(") ");
  if (close == std::string_view::npos || open > close || text.find(' ') != open) return false;
  const std::string_view nickname = text.substr(open + 2, close - open - 2);
  const std::string others = std::string(text.substr(0, open)).append(text.substr(close + 1));
  const bool is_plain = others.find(',') == std::string::npos && part_notes(others).names == others;
  return is_plain && has_any(nickname, u_islower) && nickname.find_first_of(" @,") == std::string_view::npos;
}

/// A title counts only beside a whole name, as "Roe, Dr" may have initials.
std::string untitled(std::string name) {
  static constexpr auto kStarts =
      std::to_array<std::string_view>({"Dr", "Prof", "Mr", "Ms", "Sir ", "Assoc"});
  const auto opens = [&](std::string_view start) { return name.starts_with(start); };
  const bool has_degree = name.find("PhD") != std::string::npos || name.find("Ph.D") != std::string::npos ||
                          name.find("MSc") != std::string::npos;
  if (!has_degree && std::ranges::none_of(kStarts, opens)) return name;
  std::string rest = without_titles(name);
  return rest.find(' ') != std::string::npos || has_degree ? rest : name;
}

}  // namespace

WrittenAuthor parse_author(std::string_view text) {
  WrittenAuthor author{one_line(text)};
  if (author.name.starts_with('[') && author.name.find(']') == author.name.size() - 1)
    author.name = author.name.substr(1, author.name.size() - 2);
  if (may_have_notes(author.name) && !is_nobody(author.name) && !has_only_a_nickname(author.name)) {
    NotedNames notes = part_notes(author.name);
    if (!notes.emails.empty()) notes.names = part_notes(without_addresses(author.name)).names;
    author = {replaced(replaced(notes.names, "  ", " "), " ,", ","), std::move(notes.affiliations),
              std::move(notes.emails)};
  }
  author.name = untitled(without_gaps(without_et_al(without_ends(author.name))));
  if (is_nobody(author.name)) author.name.clear();
  return author;
}

bool opens_with_et_al(std::string_view text) {
  return std::ranges::any_of(kEtAl, [&](std::string_view words) {
    return text.starts_with(words) &&
           text.substr(words.size(), 1).find_first_not_of(" .,;") == std::string::npos;
  });
}

}  // namespace carl
