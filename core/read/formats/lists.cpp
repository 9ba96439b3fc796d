#include "core/read/formats/lists.h"

#include <fmt/format.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>

#include "core/read/formats/fields.h"
#include "kernels/error.h"

namespace carl {
namespace {

/// "J.", "J.-P.", "Yu.A.", "É. B.": only stumps of one or two letters with full stops, the first a capital.
bool is_initials(std::string_view text) {
  if (!text.ends_with('.')) return false;
  const icu::UnicodeString letters = icu::UnicodeString::fromUTF8(text);
  int run = 0;
  for (int i = 0; i < letters.length(); ++i) {
    if (letters[i] == u' ' && run > 1) return false;  // "Li J."
    run = u_isalpha(letters[i]) != 0 ? run + 1 : 0;
    if (run > 2) return false;
  }
  return u_isupper(letters[0]) != 0;
}

bool is_suffix(std::string_view text) {
  if (text.ends_with('.')) text.remove_suffix(1);
  return text == "Jr" || text == "Sr" || text == "II" || text == "III" || text == "IV";
}

/// "Jos&eacute", whose semicolon is HTML's.
bool ends_in_entity(std::string_view text) {
  text.remove_prefix(text.size() - std::min<std::size_t>(text.size(), 8));
  const std::size_t at = text.find_last_of("&; .");
  return at != std::string_view::npos && text[at] == '&' && text.size() - at > 3;
}

bool is_separator(std::string_view text, std::size_t semicolon) {
  const std::string_view before = text.substr(0, semicolon);
  const bool in_doi =
      (before.ends_with(".CO") || before.ends_with(".co")) && text.substr(semicolon).starts_with(";2-");
  return !in_doi && !ends_in_entity(before);
}

}  // namespace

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

std::vector<std::string> split_names_at_commas(std::string_view text) {
  std::vector<std::string> names;
  for (std::string& part : split(text, ",")) {
    if (!names.empty() && (is_suffix(part) || is_initials(part))) {
      names.back() += ", " + part;
    } else if (!part.empty()) {
      names.push_back(std::move(part));
    }
  }
  return names;
}

std::vector<std::string> split_at_semicolons(std::string_view text) {
  std::string marked(text);
  for (auto at = text.find(';'); at != std::string_view::npos; at = text.find(';', at + 1)) {
    if (is_separator(text, at)) marked[at] = '\0';
  }
  return split(marked, {"\0", 1});
}

bool has_semicolons(std::string_view text) {
  for (auto at = text.find(';'); at != std::string_view::npos; at = text.find(';', at + 1)) {
    if (is_separator(text, at)) return true;
  }
  return false;
}

std::vector<std::string> split_names(std::string_view text) {
  return has_semicolons(text) ? split_at_semicolons(text) : split_names_at_commas(text);
}

std::vector<std::string> split_items(std::string_view text) {
  for (const std::string_view separator : {"\n", "; "}) {
    if (text.find(separator) != std::string_view::npos) return split(text, separator);
  }
  return split_at_semicolons(text);  // as bibliometrix saves them
}

bool is_inverted(std::string_view text) {
  static constexpr auto kParticles = std::to_array<std::string_view>(
      {"De", "Del", "Della", "Dos", "El", "La", "Mac", "San", "St.", "Ten", "Ter", "Van", "Von"});
  // These are given names too, but then stand before a Chinese surname, which is short or ends in ng.
  static constexpr auto kAlsoGiven = std::to_array<std::string_view>({"Da", "Di", "Du", "Le"});
  std::vector<std::string> names = split(text, " and ");
  for (std::string& name : names) {
    const std::size_t comma = name.rfind(',');
    if (comma != name.find(',') && is_suffix(trim(std::string_view(name).substr(comma + 1))))
      name.resize(comma);
  }
  const auto one_comma = [](const std::string& name) {
    return std::ranges::count(name, ',') == 1 && !name.ends_with(',');
  };
  if (names.empty() || !std::ranges::all_of(names, one_comma)) return false;
  const std::string_view first = names.front();
  const std::string_view surname = trim(first.substr(0, first.find(',')));
  const std::string_view given = trim(first.substr(first.find(',') + 1));
  const auto is_one_word = [](std::string_view words) { return words.find(' ') == std::string_view::npos; };
  if (is_one_word(surname) || is_one_word(given)) return true;
  const auto last_word = [](std::string_view words) { return words.substr(words.rfind(' ') + 1); };
  const auto ends_in_initial = [&](std::string_view words) {
    const std::string_view word = last_word(words);
    return is_initials(word) ||
           (word.size() <= 3 && word.find_first_of("abcdefghijklmnopqrstuvwxyz") == std::string_view::npos);
  };
  if (ends_in_initial(surname)) return false;  // "De Luca MT, Wu B"
  const std::string_view opening = surname.substr(0, surname.find(' '));
  const bool is_particle = std::ranges::count(kAlsoGiven, opening) > 0 && last_word(surname).size() > 4 &&
                           !surname.ends_with("ng");
  return names.size() > 1 || is_particle || ends_in_initial(given) ||
         (opening[0] >= 'a' && opening[0] <= 'z' && (given[0] < 'a' || given[0] > 'z')) ||
         std::ranges::any_of(kParticles,
                             [&](std::string_view particle) { return same_name(particle, opening); });
}

std::vector<Mention> pair_up(std::vector<std::string> ids, std::vector<std::string> names) {
  ids.resize(std::max(ids.size(), names.size()));
  names.resize(ids.size());
  std::vector<Mention> pairs;
  pairs.reserve(ids.size());
  for (std::size_t i = 0; i < ids.size(); ++i) pairs.push_back({std::move(ids[i]), std::move(names[i])});
  return pairs;
}

}  // namespace carl
