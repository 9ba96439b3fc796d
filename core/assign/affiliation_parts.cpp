#include "core/assign/affiliation_parts.h"

#include <array>

#include "core/assign/word_list.h"
#include "core/io/characters.h"
#include "core/io/plain_words.h"
#include "core/io/strings.h"
#include "core/model/distinct.h"
#include "core/read/formats/author_notes.h"
#include "core/read/formats/fields.h"
#include "core/read/formats/lists.h"
#include "core/read/names/cjk.h"

namespace carl {
namespace {

using Terms = std::vector<std::string>;
/// The form to use, and a list of what stands for it.
using TermForms = std::pair<std::string_view, std::string_view>;

constexpr std::string_view kJoiningWords =
    " the of at and for in de di du der des del della la le et und fur zu ";
constexpr std::string_view kCompanyWords = " inc ltd llc gmbh corp corporation co research res lab ai ";
constexpr std::string_view kKinds = " univ inst tech coll acad ";
constexpr std::string_view kSubjects =
    " natl group center centre ctr school dept graduate grad computer comp computing science sciences sci cs "
    "information informatics engineering engn electrical mathematics physics biology chemistry medicine "
    "medical med statistics data software business management economics law psychology education public "
    "health "
    "life applied social phd student professor postdoc researcher scholar scientist engineer consultant usa "
    "po pob box ";
constexpr std::string_view kNoInstitution =
    " none no not na nil null unknown anonymous self employed unemployed individual personal private other "
    "tbd "
    "tba applicable available affiliation affiliated specified provided keine aucune ninguna нет ";

/// Those that most often end an affiliation. A hyphen stands for a space.
constexpr std::string_view kCountries =
    " argentina australia austria belgium brazil canada chile china czech-republic denmark england finland "
    "france "
    "germany greece hong-kong india iran ireland israel italy japan korea mexico netherlands new-zealand "
    "norway "
    "peoples-r-china poland portugal russia scotland singapore south-africa south-korea spain sweden "
    "switzerland "
    "taiwan turkey uk united-kingdom united-states us ";

/// Words that start so.
constexpr auto kStems = std::to_array<TermForms>(
    {{"univ",
      " univers uniwers универс універс πανεπιστ yliopisto egyetem hochschule جامع دانشگاه אוניברסיט "},
     {"inst", " institu istitut instytut институт інститут "},
     {"tech", " techn tecnolog "},
     {"acad", " academ akadem академ "},
     {"coll", " college "},
     {"lab", " laborator "},
     {"dept",
      " departm departem departam dipartiment facult faculdade facolt fakult fachbereich lehrstuhl "
      "abteilung wydzial katedr кафедр факультет отдел τμημα "}});
constexpr auto kWholeWords = std::to_array<TermForms>({{"univ", " u uni "},
                                                       {"tech univ", " tu "},
                                                       {"univ calif", " uc "},
                                                       {"indian tech", " iit "},
                                                       {"calif", " california "},
                                                       {"natl", " national "},
                                                       {"lab", " labs "},
                                                       {"school", " sch "},
                                                       {"dept", " fac division div chair قسم "}});
/// In scripts with no spaces, the kind of an institution ends its name, and a department may follow at once.
constexpr auto kUnspaced =
    std::to_array<TermForms>({{" univ,", " 大学 大學 대학교 "},
                              {" acad,", " 科学院 科學院 "},
                              {" inst,", " 研究所 연구소 연구원 "},
                              {" inc,", " 股份有限公司 有限公司 公司 株式会社 주식회사 "},
                              {" dept,", " 学部 学科 研究科 研究室 学系 學系 系, 학과 학부 대학원 "},
                              {" school,", " 学院 學院 "},
                              {" none,", " 无, 無, なし, 없음, 無所属 无单位 个人 個人 "},
                              {" science ", " 计算机 計算機 软件 信息 "},
                              {",", " ， 、 ； – — "}});

template <class Test>
std::string form_among(std::span<const TermForms> forms, const std::string& word, const Test& stands_for) {
  for (const auto& [form, list] : forms) {
    for (std::size_t begin = 1, end = 0; begin < list.size(); begin = end + 1) {
      end = list.find(' ', begin);
      if (stands_for(word, list.substr(begin, end - begin))) return std::string(form);
    }
  }
  return word;
}

std::string usual_form(const std::string& word) {
  const auto starts_with = [](const std::string& whole, std::string_view stem) {
    return whole.starts_with(stem);
  };
  return form_among(kWholeWords, form_among(kStems, word, starts_with), std::equal_to{});
}

std::string with_commas_between_parts(std::string_view affiliation) {
  std::string text = replaced(affiliation, " - ", ",") + ',';
  if (is_ascii(text)) return text;
  for (const auto& [form, list] : kUnspaced) {
    for (const std::string& word : split(trim(list), " ")) text = replaced(text, word, form);
  }
  return text;
}

Terms terms_of(std::string_view part) {
  std::string spaced;
  for_each_character(plain_words(with_short_vowels(part)), [&](UChar32, std::string_view bytes) {
    spaced += bytes.size() > 2 && is_cjk(bytes) ? ' ' + std::string(bytes) + ' ' : bytes;
  });
  Terms terms;
  for (const std::string& word : split(spaced, " ")) {
    if (word.empty() || is_listed(word, kJoiningWords)) continue;
    std::ranges::move(split(usual_form(word), " "), std::back_inserter(terms));
  }
  return terms;
}

/// Google Research is Google, and Georgia Tech is the Georgia Institute of Technology.
AffiliationPart part_with(Terms terms, bool is_institution) {
  std::erase_if(terms, [](const std::string& word) { return is_listed(word, kCompanyWords); });
  if (any_is_listed(terms, " tech ")) std::erase(terms, "inst");
  AffiliationPart part{terms, terms, is_institution, std::ranges::any_of(terms, is_cjk)};
  std::erase_if(part.distinctive, [](const std::string& word) {
    return word.size() < 2 || is_number(word) || is_listed(word, kKinds) || is_listed(word, kSubjects);
  });
  sort_distinct(part.distinctive);
  return part;
}

/// "School of Visual Arts" may be an institution, or a department of one.
bool is_school(const Terms& terms) {
  return terms.front() == "school" || (terms.back() == "school" && is_cjk(terms.front()));
}

/// The names in a text with no commas. A department may come before its institution or after it, and is no
/// name.
std::vector<Terms> names_among(Terms terms) {
  if (terms.empty()) return {};
  const auto is_kind = [](const std::string& word) { return is_listed(word, " univ inst "); };
  const auto is_unit = [](const std::string& word) { return is_listed(word, " dept school "); };
  const auto kind = std::ranges::find_if(terms, is_kind) - terms.begin();
  if (kind == std::ssize(terms))
    return terms.front() == "dept" || terms.back() == "dept" ? std::vector<Terms>()
                                                             : std::vector<Terms>{terms};
  terms.erase(std::find_if(terms.begin() + kind, terms.end(), is_unit), terms.end());
  if (!is_unit(terms.front())) return {terms};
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
  const Terms words = part_with(terms, false).distinctive;
  const auto is_placeholder = [](const std::string& word) { return is_listed(word, kNoInstitution); };
  return !words.empty() && (std::ranges::all_of(words, is_placeholder) ||
                            is_listed(terms[0], " independent unaffiliated freelance freelancer retired "));
}

struct PlaceText {
  Terms terms;
  std::string text;
};

std::vector<PlaceText> place_texts(const std::string& affiliation) {
  std::vector<PlaceText> places;
  bool has_no_employer = false;
  for (const std::string& text : split(with_commas_between_parts(affiliation), ",")) {
    for (const Terms& terms : names_among(terms_of(text))) {
      if (is_listed(some_of(terms, "-"), kCountries)) continue;
      const bool has_kind = any_is_listed(terms, kKinds);
      has_no_employer |= !has_kind && says_there_is_none(terms);  // and what follows is a town
      if (!places.empty() && has_campuses(places.back().terms)) {
        places.back().terms.insert(places.back().terms.end(), terms.begin(), terms.end());
      } else if (!part_with(terms, false).distinctive.empty() && (has_kind || !has_no_employer)) {
        places.push_back({terms, text});
      }
    }
  }
  return places;
}

/// Such as KTH and CSAIL, unless a longer name is all in capitals.
Terms abbreviations_in(const PlaceText& place) {
  Terms words = split(letters_of(place.text, " "), " ");
  if (!has_any(place.text, u_islower) && (words.size() > 2 || any_is_listed(place.terms, kKinds))) return {};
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
  const auto no_school = std::ranges::find_if_not(places, is_school, &PlaceText::terms);
  const PlaceText* const first = no_school == places.end() ? places.data() : &*no_school;
  for (const PlaceText& place : places) {
    const bool is_institution =
        has_university ? is_university(place) : &place == first || any_is_listed(place.terms, " tech ");
    parts.push_back(part_with(place.terms, is_institution));
    if (!parts.back().is_cjk && place.terms.size() > 2) {
      std::string initials;
      for (const std::string& word : place.terms) initials += word.front();
      parts.push_back(part_with({initials}, false));
    }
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
  // Brackets may hold the institution's short name, but as well a country or the authors who work there.
  for (const std::string& note : noted.affiliations) {
    for (const std::string& word : abbreviations_in({terms_of(note), note}))
      parts.push_back(part_with({word}, false));
  }
  std::erase_if(parts, [](const AffiliationPart& part) { return part.distinctive.empty(); });
  return parts;
}

bool names_kind_of_institution(std::string_view text) {
  const Terms terms = terms_of(with_commas_between_parts(text));
  return any_is_listed(terms, kKinds) ||
         any_is_listed(terms,
                       " school dept center centre hospital lab research inc ltd llc gmbh corp corporation ");
}

}  // namespace carl
