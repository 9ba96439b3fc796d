#include "core/assign/entry_items.h"

#include <algorithm>

#include "core/io/plain_words.h"
#include "core/io/word_list.h"
#include "core/read/affiliations/affiliation_terms.h"
#include "core/read/formats/author_notes.h"
#include "core/read/formats/lists.h"
#include "core/read/names/cjk.h"
#include "core/read/names/list_parts.h"
#include "core/read/names/name_shapes.h"
#include "core/text/characters.h"
#include "core/text/strings.h"
#include "encoder/tokeniser.h"

namespace carl {
namespace {

bool states_none(std::string_view text) {
  const std::string words = replaced(one_line(plain_words(text)), " ", "-");
  return words.empty() || is_listed(words, " 0 0-0 no nil n-a false not-applicable ") ||
         (words + '-').starts_with("none-") ||
         (words.starts_with("no-") && words.find("conflict") != std::string::npos);
}

/// "mit.edu" or "@mit.edu", but not "J.Roe".
bool is_domain(std::string_view text) {
  const std::size_t stop = text.rfind('.');
  return text.find_first_of(" ~") == std::string::npos && text.find('@', 1) == std::string::npos &&
         stop != std::string::npos && stop + 2 < text.size() && !is_number(text.substr(stop + 1));
}

/// As "ETH Zurich" does.
bool starts_with_abbreviation(std::string_view text) {
  const std::string_view first = text.substr(0, text.find(' '));
  const auto is_capital = [](char c) { return c >= 'A' && c <= 'Z'; };
  return first.size() > 2 && first.size() < 6 && std::ranges::all_of(first, is_capital) &&
         has_any(text, u_islower);
}

EntryItem item_of(std::string_view written) {
  EntryItem item{.text = one_line(written)};
  const NotedNames parts = part_notes(item.text);
  item.keys = parts.emails;
  item.keys.insert(item.keys.end(), {item.text, parts.names});
  if (const std::string_view bare = item.text.starts_with("*@") ? item.text.c_str() + 1 : item.text.c_str();
      is_domain(bare))
    item.domain = bare;
  item.name = parts.names;
  if (const Terms words = split(item.name, " ");
      words.size() == 2 && is_listed(fold(words[0]), " paper submission "))
    item.keys.push_back(words[1]);
  if (parts.emails.empty())
    item.institution = item.name.empty() ? some_of(parts.affiliations, "; ") : item.name;
  const bool is_whole_name =
      (!is_one_word(item.name) && !starts_with_abbreviation(item.name)) || is_cjk(item.name);
  item.is_person =
      item.domain.empty() && !names_kind_of_institution(item.name) &&
      (is_whole_name || !parts.emails.empty() || item.name.starts_with('~') || is_number(item.name));
  return item;
}

/// At the colons and dashes that stand outside brackets.
std::vector<std::string> segments_of(std::string entry) {
  for (const char* mark : {" – ", " — ", " -- ", ": ", "："}) entry = replaced(entry, mark, " - ");
  std::vector<std::string> segments;
  int depth = 0;
  for (const std::string& piece : split(entry, " - ")) {
    if (depth > 0) {
      segments.back() += " - " + piece;
    } else {
      segments.push_back(piece);
    }
    depth += static_cast<int>(std::ranges::count(piece, '(') - std::ranges::count(piece, ')'));
  }
  return segments;
}

/// The parts of a list, where "Roe, Jane" stays in one piece.
std::vector<std::string> listed_texts(const std::string& list) {
  std::vector<std::string> texts;
  bool awaits_given_name = false;
  for (const ListPart& part : cut_list(list)) {
    const std::string text(trim(part.text));
    if (text.empty()) continue;
    const auto is_name = [](const std::string& words) {
      return words.find_first_of("@0123456789") == std::string::npos;
    };
    const std::string given = part_notes(text).names;
    const bool joins = awaits_given_name && part.joint == Joint::comma && is_name(given) &&
                       is_name(texts.back()) && !is_domain(texts.back()) && is_inverted(texts.back(), given);
    if (joins) {
      texts.back().append(", ").append(text);
    } else {
      texts.emplace_back(text);
    }
    awaits_given_name = !joins;
  }
  return texts;
}

void add_items(const std::string& segment, bool may_be_note, std::vector<EntryItem>& items) {
  // Commas and "and" are a part of an institution's name. A whole name among them may still be a person's.
  const bool is_institution = !is_domain(segment) && names_kind_of_institution(part_notes(segment).names);
  if (is_institution) items.push_back({.text = segment, .institution = segment, .may_be_note = may_be_note});
  for (const std::string& text : listed_texts(segment)) {
    EntryItem item = item_of(text);
    const bool is_remark = !items.empty() && !has_any(item.name, u_isupper) && has_any(item.name, u_islower);
    item.may_be_note = may_be_note || is_institution || is_remark;
    if (is_institution && !item.is_person && item.domain.empty()) {
      // It may be a member's surname all the same, as College or Tech can.
      if (!is_one_word(item.name) && item.text == segment) items.back().name = item.name;
      continue;
    }
    items.push_back(std::move(item));
  }
}

}  // namespace

std::vector<EntryItem> items_of_entry(const std::string& entry) {
  if (states_none(entry)) return {};
  const std::vector<std::string> segments = segments_of(with_plain_spaces(entry));
  const NotedNames head = part_notes(segments.front());
  const bool names_places = !head.affiliations.empty() && !head.names.empty() &&
                            replaced(replaced(plain_words(head.names), " all", ""), " and", "").empty();
  std::vector<EntryItem> items;
  std::vector<std::string> asides = part_notes(entry).affiliations;
  if (names_places) {
    for (const std::string& name : split(some_of(head.affiliations, ";", head.affiliations.size()), ";"))
      items.push_back(
          {.text = "All (" + name + ")", .domain = is_domain(name) ? name : "", .institution = name});
    asides.assign(segments.begin() + 1, segments.end());
  } else {
    for (const std::string& segment : segments) add_items(segment, &segment != segments.data(), items);
  }
  for (const std::string& aside : asides) {
    if (!is_one_word(aside)) items.push_back({.text = aside, .name = aside, .is_aside = true});
  }
  return items;
}

std::vector<EntryItem> halves_of(const EntryItem& item) {
  const std::vector<ListPart> parts = cut_list(item.text);
  if (parts.size() != 2 || item.name.empty()) return {};
  std::vector<EntryItem> halves;
  for (const ListPart& part : parts) {
    halves.push_back(item_of(part.text));
    halves.back().may_be_note = item.may_be_note;
    halves.back().is_person &= !ends_in_initials(halves.back().name) && !is_initials(halves.back().name);
  }
  return halves;
}

}  // namespace carl
