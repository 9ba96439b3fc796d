#include "core/read/names/homonyms.h"

#include <algorithm>
#include <utility>

#include "core/io/plain_words.h"
#include "core/model/distinct.h"
#include "core/read/formats/author_notes.h"
#include "core/read/formats/lists.h"
#include "core/read/names/author_list.h"
#include "core/read/names/name_shapes.h"
#include "core/read/names/name_within.h"
#include "core/text/characters.h"
#include "core/text/strings.h"

namespace carl {
namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr std::string_view kZeroWidthSpace = "\u200B";

/// Takes the digits out of a name, and returns them unless they are only footnote marks:
/// single ones that stand right after its last letter.
std::string take_number(std::string& name) {
  const std::size_t first = name.find_first_of(kDigits);
  if (first == std::string::npos) return "";
  std::string rest;
  std::string number;
  bool marks = first > 0 && name[first - 1] != ' ';
  for (std::size_t at = 0; at < name.size(); ++at) {
    const bool digit = is_number(name.substr(at, 1));
    std::string& part = digit ? number : rest;
    part += name[at];
    marks &= at <= first || (digit ? name[at - 1] == '/' : name[at] == '/');
  }
  if (Spelling::of_person(rest).is_one_word()) return number;  // "Author 12" is an id
  name = rest;
  return marks ? "" : number;
}

/// The names in what may be a list that was read as one name, or a name with an affiliation or a degree after
/// it.
std::vector<std::string> listed_names(const std::string& text) {
  if (text.find_first_of(",;|&/") == std::string::npos && std::ranges::count(text, ' ') < 2 && is_ascii(text))
    return {};
  std::string marked = text;
  for (const char* dash : {" - ", "–", "—"}) marked = replaced(marked, dash, ";");
  std::vector<std::string> names;
  for (const Commas commas : {Commas::inside_names, Commas::between_words}) {
    for (const std::string& item : split(marked, ";")) {
      for (WrittenAuthor& author : parse_authors(item, {commas, false}))
        names.push_back(std::move(author.name));
    }
  }
  sort_distinct(names);
  std::erase_if(names,
                [&](const std::string& name) { return name == text || name.find(' ') == std::string::npos; });
  return names;
}

/// Under which a name is filed, or else looked for. Names that may fit share one.
std::vector<std::size_t> keys_of(const Spelling& name, bool filed) {
  constexpr std::hash<std::string> kHash;
  const std::string surname(name.surname());
  if (surname.empty() || !name.number().empty()) return {kHash(name.block())};  // it is an id
  std::vector keys{kHash(name.letters()), kHash(name.block())};
  if (filed || name.is_one_word()) keys.push_back(kHash("any " + surname));
  if (!filed) keys.push_back(kHash(surname));
  for (const std::string& key : keys_of_parts(name)) keys.push_back(kHash(key));
  return keys;
}

}  // namespace

bool Homonyms::Reading::fits(const Reading& other) const {
  if (!number.empty() && !other.number.empty() && number != other.number) return false;
  if (is_swapped && other.is_swapped) return false;
  const Likeness likeness = spelling.compare(other.spelling);
  if (is_a_guess || other.is_a_guess) {
    return likeness != Likeness::differs && !(is_a_guess && other.is_a_guess) && !spelling.is_abbreviated() &&
           !other.spelling.is_abbreviated();
  }
  if (likeness != Likeness::differs) return true;
  if (is_swapped || other.is_swapped) return false;
  if (spelling.is_one_word() || other.spelling.is_one_word())
    return !spelling.surname().empty() && spelling.surname() == other.spelling.surname();
  return is_within(spelling, other.spelling) || is_within(other.spelling, spelling);
}

std::vector<Homonyms::Reading> Homonyms::readings_of(std::string_view name) {
  constexpr std::size_t kLongestName = 1000;
  std::string bare = without_titles(part_notes(with_plain_spaces(name.substr(0, kLongestName))).names);
  if (bare.starts_with('~')) std::ranges::replace(bare, '_', ' ');  // OpenReview's ~Jane_Roe1
  if (bare.find('\\') == std::string::npos) bare = one_line(replaced(bare, "~", " "));  // and TeX's Jane~Roe
  if (bare.empty()) return {};
  std::vector<Reading> readings;
  const auto add = [&](std::string text, bool is_a_guess) {
    const std::string number = take_number(text);
    std::vector forms{text};
    if (std::string shorter = with_short_vowels(text); shorter != text) forms.push_back(std::move(shorter));
    for (const std::string& form : forms) {
      const Spelling spelling = Spelling::of_person(form);
      readings.push_back({spelling, number, is_a_guess});
      if (const auto other = spelling.swapped(); other && !is_a_guess)
        readings.push_back({*other, number, other->is_abbreviated(), true});
      if (const auto other = spelling.without_first_initial())
        readings.push_back({*other, number, is_a_guess});
    }
  };
  add(bare, false);
  if (const std::string spaced = replaced(bare, kZeroWidthSpace, " "); spaced != bare) add(spaced, false);
  const std::vector<std::string> sides = split(bare, ",");
  const bool is_one_name = sides.size() == 2 && is_inverted(sides[0], sides[1]);
  for (std::string& part : listed_names(bare)) add(std::move(part), is_one_name);
  // Capitals after a whole name may be a degree.
  const std::size_t space = bare.rfind(' ');
  const std::string last = bare.substr(space + 1);
  if (space != bare.find(' ') && has_any(last, u_isupper) && !has_any(last, u_islower))
    add(bare.substr(0, space), true);
  return readings;
}

void Homonyms::add(std::string_view name, int person) {
  std::vector<std::size_t> keys;
  for (const Reading& reading : readings_of(name))
    std::ranges::copy(keys_of(reading.spelling, true), std::back_inserter(keys));
  sort_distinct(keys);
  for (const std::size_t key : keys) keys_.emplace_back(key, entries_.size());
  entries_.push_back({std::string(name), person, {}});
  sorted_ = false;
}

std::vector<int> Homonyms::of(std::string_view name) {
  if (!std::exchange(sorted_, true)) std::ranges::sort(keys_);
  std::vector<int> people;
  for (const Reading& ours : readings_of(name)) {
    for (const std::size_t key : keys_of(ours.spelling, false)) {
      for (const auto& filed :
           std::ranges::equal_range(keys_, key, {}, &std::pair<std::size_t, int>::first)) {
        Entry& entry = entries_[filed.second];
        if (entry.readings.empty()) entry.readings = readings_of(entry.name);
        if (std::ranges::any_of(entry.readings, [&](const Reading& theirs) { return ours.fits(theirs); }))
          people.push_back(entry.person);
      }
    }
  }
  sort_distinct(people);
  return people;
}

std::string name_spelt_by(std::string_view id) {
  if (id.starts_with('~')) return std::string(id);
  const std::size_t at_sign = id.find('@');
  if (at_sign == std::string_view::npos) return "";
  std::string local(id.substr(0, std::min(at_sign, id.find('+'))));
  std::erase_if(local, [](char c) { return kDigits.find(c) != std::string_view::npos; });
  const std::string name = one_line(plain_words(local));
  // With an initial, it would fit far more people than its owner's own name does.
  return Spelling::of_person(name).is_abbreviated() ? "" : name;
}

}  // namespace carl
