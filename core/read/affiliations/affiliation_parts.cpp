#include "core/read/affiliations/affiliation_parts.h"

#include <array>

#include "core/io/plain_words.h"
#include "core/io/word_list.h"
#include "core/model/distinct.h"
#include "core/read/affiliations/affiliation_terms.h"
#include "core/read/formats/author_notes.h"
#include "core/read/formats/fields.h"
#include "core/read/formats/lists.h"
#include "core/read/names/cjk.h"
#include "core/text/characters.h"
#include "core/text/strings.h"

namespace carl {
namespace {

/// Google Research is Google, and Georgia Tech is the Georgia Institute of Technology.
AffiliationPart part_with(Terms terms, bool is_institution) {
  std::erase_if(terms, is_company_word);
  if (any_is_listed(terms, " tech ")) std::erase(terms, "inst");
  AffiliationPart part{terms, {}, is_institution, std::ranges::any_of(terms, is_cjk)};
  std::ranges::copy_if(terms, std::back_inserter(part.distinctive), is_distinctive);
  // A name of common words, such as Software Engineering Institute, is distinctive only as a whole.
  sort_distinct(terms);
  if (part.distinctive.empty() && terms.size() > 1) part.distinctive = {some_of(terms, " ", terms.size())};
  sort_distinct(part.distinctive);
  return part;
}

/// "School of Visual Arts" may be an institution, or a unit of one.
bool may_be_unit(const Terms& terms) {
  return terms.front() == "school" || terms.back() == "group" || terms.back() == "team" ||
         (terms.back() == "school" && is_cjk(terms.front()));
}

/// What follows the last common subject, as in "Department of Computer Science ETH Zurich", as a unit's name.
Terms after_subjects(const Terms& department) {
  Terms rest(std::find_if_not(department.rbegin(), department.rend(), is_distinctive).base(),
             department.end());
  if (rest.empty() || rest.size() + 1 == department.size()) return {};
  rest.insert(rest.begin(), "school");
  return rest;
}

/// The one or two ways to read the name in a text with no commas. A department may come before its
/// institution or after it, and is no name.
std::array<Terms, 2> names_among(Terms terms) {
  if (terms.empty()) return {};
  const auto is_whole = [](const std::string& term) { return is_listed(term, " univ inst "); };
  const auto is_unit = [](const std::string& term) { return is_listed(term, " dept school "); };
  const auto kind = std::ranges::find_if(terms, is_whole) - terms.begin();
  if (kind == std::ssize(terms)) {
    if (terms.front() == "dept" || terms.back() == "dept") terms = after_subjects(terms);
    return {std::move(terms), {}};
  }
  terms.erase(std::find_if(terms.begin() + kind, terms.end(), is_unit), terms.end());
  if (!is_unit(terms.front())) return {std::move(terms), {}};
  // Nothing shows where the department's name ends.
  const auto shortest = terms.begin() + (kind + 1 == std::ssize(terms) ? kind - 1 : kind);
  return {Terms(shortest, terms.end()), Terms(terms.begin() + 1, terms.end())};
}

/// Each campus of these is an institution, so the town after the comma belongs to the name.
bool has_campuses(Terms terms) {
  static const std::vector<Terms> systems{{"calif", "univ"},
                                          {"calif", "state", "univ"},
                                          {"new", "state", "univ", "york"},
                                          {"texas", "univ"},
                                          {"indian", "tech"}};
  terms = part_with(std::move(terms), true).words;
  std::ranges::sort(terms);
  return std::ranges::count(systems, terms) > 0;
}

bool says_there_is_none(const Terms& terms) {
  const auto is_other = [](const std::string& term) {
    return is_distinctive(term) && !stands_for_none(term);
  };
  return is_listed(terms[0], " independent unaffiliated freelance freelancer retired ") ||
         (std::ranges::any_of(terms, stands_for_none) && std::ranges::none_of(terms, is_other));
}

struct PlaceText {
  Terms terms;
  std::string text;
};

/// The texts between commas. Where "and" joins two institutions, the university comes once more, alone.
std::vector<std::string> texts_in(const std::string& affiliation) {
  std::vector<std::string> texts = split(with_commas_between_parts(affiliation), ",");
  std::erase(texts, "");
  for (const std::string& text : std::vector(texts)) {
    const std::vector<std::string> sides = split(replaced(text, " & ", " and "), " and ");
    for (const std::string& side : sides) {
      if (sides.size() > 1 && any_is_listed(terms_of(side), " univ ")) texts.push_back(side);
    }
  }
  return texts;
}

std::vector<PlaceText> place_texts(const std::string& affiliation) {
  const std::vector<std::string> texts = texts_in(affiliation);
  std::vector<PlaceText> places;
  bool has_no_employer = false;
  for (const std::string& text : texts) {
    for (const Terms& terms : names_among(terms_of(text))) {
      if (terms.empty() || is_country(terms)) continue;
      const bool has_kind = std::ranges::any_of(terms, is_kind);
      has_no_employer |= !has_kind && says_there_is_none(terms);  // and what follows is a town
      // Beside other parts, an Institute of Informatics is a department.
      const bool is_whole = texts.size() == 1 || any_is_listed(terms, " natl univ ");
      const bool is_name =
          std::ranges::any_of(terms, is_distinctive) || (has_kind && is_whole && terms.size() > 1);
      if (!places.empty() && has_campuses(places.back().terms)) {
        places.back().terms.insert(places.back().terms.end(), terms.begin(), terms.end());
      } else if (is_name && (has_kind || !has_no_employer)) {
        places.push_back({terms, text});
      }
    }
  }
  return places;
}

/// Such as KTH and CSAIL, unless a longer name is all in capitals.
Terms abbreviations_in(const PlaceText& place) {
  Terms words = split(letters_of(place.text, " "), " ");
  if (!has_any(place.text, u_islower) && (words.size() > 2 || std::ranges::any_of(place.terms, is_kind)))
    return {};
  Terms found;
  for (const std::string& word : words) {
    const std::string plain = one_line(plain_words(word));
    if (word.size() > 2 && is_ascii(word) && !has_any(word, u_islower) &&
        std::ranges::count(place.terms, plain) > 0)
      found.push_back(plain);
  }
  return found;
}

void add_parts(std::span<const PlaceText> places, std::vector<AffiliationPart>& parts) {
  // With no university, the first part is the institution, as a town and a country come after it.
  const auto is_university = [](const PlaceText& place) { return any_is_listed(place.terms, " univ "); };
  const bool has_university = std::ranges::any_of(places, is_university);
  const auto no_unit = std::ranges::find_if_not(places, may_be_unit, &PlaceText::terms);
  const PlaceText* const first = no_unit == places.end() ? places.data() : &*no_unit;
  for (const PlaceText& place : places) {
    const bool is_institution =
        has_university ? is_university(place) : &place == first || any_is_listed(place.terms, " tech ");
    parts.push_back(part_with(place.terms, is_institution));
    if (!parts.back().is_cjk && place.terms.size() > 2) {
      std::string initials;
      for (const std::string& word : place.terms) initials += word.front();
      parts.push_back(part_with({initials}, false));
    }
    if (is_large_employer(place.terms.front())) parts.push_back(part_with({place.terms.front()}, true));
    for (const std::string& word : abbreviations_in(place))
      parts.push_back(part_with({word}, is_institution));
  }
}

}  // namespace

std::vector<AffiliationPart> parts_of_affiliation(std::string_view affiliation) {
  constexpr std::size_t kLongest = 2000;
  const NotedNames noted = part_notes(affiliation.substr(0, kLongest));
  std::vector<AffiliationPart> parts;
  for (const std::string& place : split(replaced(replaced(noted.names, "N/A", ""), ";", "/"), "/"))
    add_parts(place_texts(place), parts);
  // Brackets may hold an institution or its short name, but as well a town or the authors who work there.
  for (const std::string& note : noted.affiliations) {
    if (names_kind_of_institution(note)) add_parts(place_texts(note), parts);
    for (const std::string& word : abbreviations_in({terms_of(note), note}))
      parts.push_back(part_with({word}, false));
  }
  std::erase_if(parts, [](const AffiliationPart& part) { return part.distinctive.empty(); });
  return parts;
}

}  // namespace carl
