#include "core/read/names/name_shapes.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "core/read/names/cjk.h"
#include "core/text/characters.h"
#include "core/text/strings.h"
#include "sampler/schema.h"

namespace carl {
namespace {

std::string_view last_word(std::string_view words) {
  return words.substr(words.rfind(' ') + 1);
}

/// Stumps of one or two letters with full stops, the first a capital.
bool is_dotted_initials(std::string_view words) {
  bool fits = words.ends_with('.');
  int run = 0;
  for_each_character(words, [&](UChar32 character, std::string_view bytes) {
    if (bytes.data() == words.data()) fits &= u_isupper(character) != 0;
    if (character == ' ') fits &= run < 2;  // "Li J."
    run = u_isalpha(character) != 0 ? run + 1 : 0;
    fits &= run <= 2;
  });
  return fits;
}

/// Up to three capitals, as one word or each apart.
bool is_bare_initials(std::string_view words) {
  constexpr int kMostInitials = 3;
  int capitals = 0;
  bool fits = true;
  for_each_character(words, [&](UChar32 character, std::string_view) {
    capitals += u_isupper(character) != 0 ? 1 : 0;
    fits &= u_isupper(character) != 0 || character == ' ' || character == '-' || character == '.';
  });
  const bool has_surname = std::ranges::count(words, ' ') == 1 && capitals > 2 &&
                           words.find('.') == std::string_view::npos;  // "WU B"
  return fits && capitals > 0 && capitals <= kMostInitials && !has_surname;
}

bool starts_with_particle(std::string_view surname) {
  static constexpr auto kParticles = std::to_array<std::string_view>(
      {"De", "Del", "Della", "Dos", "El", "La", "Mac", "San", "St.", "Ten", "Ter", "Van", "Von"});
  // These are given names too, but then stand before a Chinese surname, which is short or ends in ng.
  static constexpr auto kAlsoGiven = std::to_array<std::string_view>({"Da", "Di", "Du", "Le"});
  const std::string_view first = surname.substr(0, surname.find(' '));
  if (std::ranges::count(kAlsoGiven, first) > 0)
    return last_word(surname).size() > 4 && !surname.ends_with("ng");
  return std::ranges::any_of(kParticles,
                             [&](std::string_view particle) { return same_name(particle, first); });
}

bool starts_in_lower_case(std::string_view words) {
  return !words.empty() && words[0] >= 'a' && words[0] <= 'z';
}

}  // namespace

bool is_one_word(std::string_view words) {
  return words.find(' ') == std::string_view::npos;
}

bool is_initials(std::string_view words) {
  return is_dotted_initials(words) || is_bare_initials(words);
}

bool is_suffix(std::string_view words) {
  if (words.ends_with('.')) words.remove_suffix(1);
  const bool is_life = words.size() > 4 && words[4] == '-' && is_number(words.substr(0, 4)) &&
                       (words.size() == 5 || (words.size() == 9 && is_number(words.substr(5))));
  return is_life || words == "Jr" || words == "Sr" || words == "II" || words == "III" || words == "IV" ||
         words == "2nd" || words == "3rd";
}

bool ends_in_initials(std::string_view words) {
  if (!is_one_word(words) && is_suffix(last_word(words))) words = words.substr(0, words.rfind(' '));
  const std::string_view last = last_word(words);
  if (is_one_word(words) || !is_initials(last)) return false;
  // In capitals, three letters are more often a word.
  return last.size() < 3 || last.ends_with('.') || has_any(words, u_islower);
}

bool names_a_group(std::string_view words) {
  static constexpr auto kWords = std::to_array<std::string_view>(
      {"academy",    "administration", "agency",       "alliance",      "association",   "board",
       "center",     "centers",        "centre",       "collaboration", "collaborative", "collaborators",
       "commission", "committee",      "consortium",   "council",       "department",    "foundation",
       "group",      "initiative",     "institute",    "investigators", "ministry",      "network",
       "office",     "organisation",   "organization", "panel",         "program",       "programme",
       "project",    "service",        "society",      "study",         "team",          "university"});
  return std::ranges::any_of(std::views::split(words, ' '), [](auto range) {
    std::string_view word(range.begin(), range.end());
    word = word.substr(0, word.find_first_of(".,"));
    return std::ranges::any_of(kWords, [&](std::string_view known) { return same_name(known, word); });
  });
}

bool is_inverted(std::string_view surname, std::string_view given) {
  if (is_cjk(surname) && is_cjk(given)) return !are_two_cjk_names(surname, given);
  if (ends_in_initials(surname) && !is_one_word(given)) return false;  // "De Luca MT, Wu B"
  return is_one_word(surname) || is_one_word(given) || ends_in_initials(given) ||
         starts_with_particle(surname) || (starts_in_lower_case(surname) && !starts_in_lower_case(given));
}

}  // namespace carl
