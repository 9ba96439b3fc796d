#include "core/read/names/author_list.h"

#include <algorithm>
#include <set>
#include <span>

#include "core/io/plain_words.h"
#include "core/read/formats/lists.h"
#include "core/read/names/cjk.h"
#include "core/read/names/list_parts.h"
#include "core/read/names/name_shapes.h"
#include "core/text/characters.h"
#include "core/text/strings.h"

namespace carl {
namespace {

using Parts = std::span<const ListPart>;

std::string_view spanning(std::string_view first, std::string_view last) {
  return {first.begin(), last.end()};
}

std::string_view text_of(Parts parts) {
  return spanning(parts.front().text, parts.back().text);
}

/// Starts a run at each part for which `starts(the run so far, the parts from there on)` holds.
template <class Test>
std::vector<Parts> runs_of(Parts parts, const Test& starts) {
  std::vector<Parts> runs;
  std::size_t begin = 0;
  for (std::size_t at = 1; at <= parts.size(); ++at) {
    if (at < parts.size() && !starts(parts.subspan(begin, at - begin), parts.subspan(at))) continue;
    runs.push_back(parts.subspan(begin, at - begin));
    begin = at;
  }
  return runs;
}

std::vector<Parts> items_of(Parts list) {
  return runs_of(list, [](Parts, Parts rest) { return rest.front().joint <= Joint::line; });
}

/// "And" also stands inside the names of organisations.
std::vector<Parts> groups_of(Parts item, bool is_marked) {
  const bool has_conjunction = std::ranges::count(item, Joint::conjunction, &ListPart::joint) > 0;
  const bool has_organisation = has_conjunction && names_a_group(text_of(item));
  return runs_of(item, [&](Parts before, Parts rest) {
    if (rest.front().joint != Joint::conjunction) return false;
    const bool is_inverted_name = before.back().joint == Joint::comma;
    const bool is_name = is_inverted_name || !is_one_word(trim(before.back().text));
    const bool name_follows =
        !is_one_word(trim(rest.front().text)) || (rest.size() > 1 && rest[1].joint == Joint::comma);
    if (!has_organisation) return (is_name && name_follows) || !is_marked;
    constexpr std::size_t kLongestName = 8;  // in parts
    const Parts last_name = before.last(std::min(before.size(), kLongestName));
    return is_name && (is_inverted_name || !is_marked) && !names_a_group(text_of(last_name));
  });
}

struct Unit {
  std::string_view text;     ///< with its notes, initials and suffix
  std::string words;         ///< without them
  bool is_complete = false;  ///< whether it has taken initials from after a comma
};

std::vector<Unit> units_of(Parts group) {
  std::vector<Unit> units;
  for (const ListPart& part : group) {
    std::string words = parse_author(part.text).name;
    if (units.empty() || units.back().words.empty()) {
      const std::string_view text = units.empty() ? part.text : spanning(units.back().text, part.text);
      units.assign(1, {text, std::move(words)});
      continue;
    }
    Unit& last = units.back();
    const bool adds_nothing = words.empty() || is_suffix(words) || part.joint != Joint::comma;
    const bool lacks_initials = !last.is_complete && !ends_in_initials(last.words) && last.words.size() > 1;
    if (adds_nothing || (lacks_initials && is_initials(words))) {
      last.text = spanning(last.text, part.text);
      last.is_complete |= !adds_nothing;
    } else {
      units.push_back({part.text, std::move(words)});
    }
  }
  return units;
}

/// Whether a run of units reads as surnames and given names in turn.
bool alternates(std::span<const Unit> run) {
  for (std::size_t at = 0; at + 1 < run.size(); at += 2) {
    if (!is_inverted(run[at].words, run[at + 1].words)) return false;
  }
  return run.size() % 2 == 0;
}

/// "Roe, Jane" or "Roe, Jane A.", which are one person even among names that commas separate.
bool is_plainly_inverted(const Unit& first, const Unit& second) {
  if (is_cjk(first.words)) return is_cjk_surname(first.words);
  return is_one_word(first.words) && (is_one_word(second.words) || ends_in_initials(second.words));
}

/// PubMed's "Roe J, Wu BA", which are two people wherever they stand.
bool are_plainly_two(const Unit& first, const Unit& second) {
  if (is_cjk(first.words) && is_cjk(second.words)) return are_two_cjk_names(first.words, second.words);
  return ends_in_initials(first.words) && !first.words.ends_with('.') && ends_in_initials(second.words);
}

/// How many pairs at the start of a run of incomplete units are one person each.
std::size_t pairs_in(std::span<const Unit> run, Commas commas) {
  if (run.size() < 2 || commas == Commas::between_words) return 0;
  if (run.size() == 2) {
    const bool is_one = commas == Commas::inside_names ? !are_plainly_two(run[0], run[1])
                                                       : is_plainly_inverted(run[0], run[1]);
    return is_one ? 1 : 0;
  }
  if (alternates(run)) return run.size() / 2;
  // Some styles of citation invert only the first name.
  return is_plainly_inverted(run[0], run[1]) && !is_one_word(run[2].words) ? 1 : 0;
}

/// The text of each author of a group.
std::vector<std::string_view> names_in(Parts group, const ListHabits& habits) {
  if (group.size() == 1) return {text_of(group)};
  const std::vector<Unit> units = units_of(group);
  if (habits.is_marked && !ends_in_initials(units.front().words) && names_a_group(text_of(group)))
    return {text_of(group)};
  std::vector<std::string_view> names;
  bool has_lone_word = false;
  for (auto unit = units.begin(); unit != units.end();) {
    const auto end =
        unit->is_complete ? unit + 1 : std::ranges::find(unit, units.end(), true, &Unit::is_complete);
    for (std::size_t pairs = pairs_in({unit, end}, habits.commas); pairs > 0; --pairs, unit += 2)
      names.push_back(spanning(unit->text, unit[1].text));
    for (; unit != end; ++unit) {
      names.push_back(unit->text);
      const bool precedes_initials = unit + 1 != units.end() && unit[1].is_complete;
      has_lone_word |=
          !unit->is_complete && (is_one_word(unit->words) || precedes_initials) && !is_cjk(unit->words);
    }
  }
  // "Roe, Jane, A." and "van Roe, Jane, A." are each one person.
  return has_lone_word && habits.commas == Commas::inside_names ? std::vector{text_of(group)} : names;
}

/// "Ann Lee, Bo Wu and Cy Day" has its commas between names, whatever its column's habit.
bool ends_in_plain_name(std::span<const Parts> groups) {
  if (groups.size() != 2) return false;
  const std::vector<Unit> last = units_of(groups.back());
  if (last.size() > 1 || last.front().is_complete) return false;
  const std::vector<Unit> units = units_of(groups.front());
  return units.size() == 2 && !is_inverted(units[0].words, units[1].words);
}

/// Whether an address that stands alone is the previous author's, and not an author of its own.
bool is_address_of(const WrittenAuthor& author, const std::string& address) {
  const std::string letters = plain_words(address);
  return std::ranges::any_of(split(plain_words(author.name), " "), [&](const std::string& word) {
    return word.size() > 1 && letters.find(word) != std::string::npos;
  });
}

void add_author(std::string_view text, const ListHabits& habits, std::vector<WrittenAuthor>& authors) {
  WrittenAuthor author = parse_author(text);
  if (habits.has_closing_stop && author.name.ends_with('.')) author.name.pop_back();
  if (author.name.empty() && !author.emails.empty()) {
    if (!authors.empty() && is_address_of(authors.back(), author.emails.front())) {
      authors.back().emails.push_back(author.emails.front());
      return;
    }
    author.name = author.emails.front();
  }
  for (std::string& name : spaced_cjk_names(author.name)) {
    authors.push_back(author);
    authors.back().name = std::move(name);
  }
}

/// Takes off digits such as those of "Ann Lee1, Bo Wu2/3", where they can only refer to footnotes.
void drop_footnote_numbers(std::vector<WrittenAuthor>& authors) {
  std::vector<std::string_view> bare;
  bool has_first_note = false;
  for (const WrittenAuthor& author : authors) {
    const std::string_view name = author.name;
    const std::size_t end = name.find_last_not_of("0123456789/,") + 1;
    const bool is_marked = end > 0 && end < name.size() && name[end - 1] != ' ' && !is_one_word(name);
    const bool is_first_note = is_marked && name[end] == '1' && !is_number(name.substr(end + 1, 1));
    if (is_marked && !has_first_note && !is_first_note) return;
    has_first_note |= is_marked;
    bare.push_back(is_marked ? name.substr(0, end) : name);
  }
  if (!has_first_note || std::set(bare.begin(), bare.end()).size() < bare.size()) return;
  for (std::size_t i = 0; i < authors.size(); ++i) authors[i].name.resize(bare[i].size());
}

bool has_only_closing_stop(std::string_view list, std::string_view first_item) {
  const bool is_closed = list.ends_with('.') && !list.ends_with("..") &&
                         !is_suffix(list.substr(list.rfind(' ') + 1)) && !list.ends_with("al.");
  return is_closed && first_item.substr(0, first_item.size() - 1).find('.') == std::string_view::npos;
}

bool has_marks(Parts list) {
  return std::ranges::count(list, Joint::mark, &ListPart::joint) > 0;
}

}  // namespace

std::vector<WrittenAuthor> parse_authors(std::string_view list, const ListHabits& habits, std::size_t ids) {
  const std::string plain = with_plain_spaces(list);
  const std::vector<ListPart> parts = cut_list(plain);
  const std::vector<Parts> items = items_of(parts);
  ListHabits own = habits;
  if (has_marks(parts)) own = {Commas::inside_names, true, habits.has_closing_stop};

  std::vector<WrittenAuthor> authors;
  for (const Parts item : items) {
    if (items.size() > 1 && items.size() == ids) {
      add_author(text_of(item), own, authors);
      continue;
    }
    const std::vector<Parts> groups = groups_of(item, own.is_marked);
    ListHabits of_item = own;
    if (own.commas == Commas::inside_names && ends_in_plain_name(groups))
      of_item.commas = Commas::between_names;
    for (const Parts group : groups) {
      if (groups.size() > 1 && trim(text_of(group)).empty()) continue;  // as in "Roe; and Wu"
      for (const std::string_view name : names_in(group, of_item)) add_author(name, own, authors);
    }
  }
  while (authors.size() > ids && authors.back().name.empty()) authors.pop_back();
  drop_footnote_numbers(authors);
  return authors;
}

void HabitCensus::add(std::string_view list, const std::function<bool(std::string_view)>& is_person) {
  const std::string plain = with_plain_spaces(list);
  const std::vector<ListPart> parts = cut_list(plain);
  const Parts item = items_of(parts).front();
  const std::vector<Parts> groups = groups_of(item, false);
  const std::vector<Unit> units = units_of(groups.front());
  const bool has_initials = std::ranges::any_of(units, &Unit::is_complete);
  const bool is_inverted_list = !has_initials && alternates(units);
  if (units.size() > 1 && !is_inverted_list) {
    int& count = !has_initials && has_only_closing_stop(list, text_of(item)) ? closed_ : open_;
    ++count;
  }
  const auto is_lone_word = [](const Unit& unit) {
    return !unit.is_complete && is_one_word(unit.words) && !is_cjk(unit.words);
  };
  const bool is_list =
      units.size() > 1 && !is_inverted_list &&
      (units.size() > 2 || has_initials || are_plainly_two(units[0], units[1]) || ends_in_plain_name(groups));
  if (is_list) {
    int& count = std::ranges::all_of(units, is_lone_word) ? words_ : listed_;
    ++count;
  } else if (has_marks(parts)) {
    ++marked_;
  } else if (units.size() == 2 && !is_inverted_list && groups.size() == 1 &&
             !(is_person && is_person(list))) {
    int& count = list.find('.') == std::string_view::npos ? doubtful_ : listed_;
    ++count;
  } else if (units.size() > 1) {
    ++inverted_;
  }
}

ListHabits HabitCensus::habits() const {
  ListHabits habits{Commas::between_names, false, closed_ > open_};
  const int inside = marked_ + inverted_;
  // Few people have two surnames and two given names.
  if (inside > 0 && inside >= listed_ && inside >= doubtful_) habits.commas = Commas::inside_names;
  if (words_ > 0 && words_ >= inside && words_ >= listed_) habits.commas = Commas::between_words;
  habits.is_marked = marked_ > 0 && habits.commas == Commas::inside_names;
  return habits;
}

}  // namespace carl
