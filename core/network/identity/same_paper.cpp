#include "core/network/identity/same_paper.h"

#include <algorithm>

#include "core/io/plain_words.h"
#include "core/read/formats/fields.h"

namespace carl {

bool contradict(const FirmIds& a, const FirmIds& b) {
  return a.contains(kAliasedIds) || b.contains(kAliasedIds) || std::ranges::any_of(a, [&](const auto& entry) {
           return value_or(b, entry.first, entry.second) != entry.second;
         });
}

bool is_other_work(std::string_view title, std::string_view doi, std::string_view other_title,
                   std::string_view other_doi) {
  return (doi.empty() || doi != other_doi) && are_unlike(title, other_title);
}

bool is_retitled(const NodeSet& fresh, Row row, const NodeSet& old, Row old_row) {
  const std::string& name = fresh.names[row];
  const std::string& old_name = old.names[old_row];
  if (!is_other_work(name, entry_of(fresh.dois, row), old_name, entry_of(old.dois, old_row))) return false;
  const bool same_person =
      std::ranges::count(name, ' ') < 3 && entry_of(old.bylines, old_row).empty() &&
      Spelling::of_person(name).compare(Spelling::of_person(old_name)) != Likeness::differs;
  return !same_person && std::ranges::count(mentions_of(fresh, row), kAliasedIds, &Mention::source) == 0;
}

std::string title_letters(std::string_view title) {
  return letters_of(plain_words(without_translation(title))).append(std::ranges::count(title, '+'), '+');
}

bool is_short_title(std::string_view title) {
  constexpr Index kMostWords = 3;
  constexpr std::size_t kMostBytes = 40;  // some scripts have no spaces
  const std::string words = plain_words(title);
  return std::ranges::count(words, ' ') <= kMostWords && words.size() <= kMostBytes;
}

bool are_strangers(const Spelling& a, const Spelling& b) {
  if (a.letters().empty() || b.letters().empty() || a.compare(b) != Likeness::differs) return false;
  // Databases disagree on middle names, so a short spelling only needs the other's block.
  return a.block() != b.block() || (!a.is_abbreviated() && !b.is_abbreviated());
}

bool only_share_doi(std::string_view title, const Spelling& first_author, std::string_view other_title,
                    const Spelling& other_first_author) {
  if (first_author.letters().empty() || other_first_author.letters().empty()) return false;
  return first_author.compare(other_first_author) == Likeness::differs &&
         first_author.surname() != other_first_author.surname() && are_unlike(title, other_title);
}

bool lie_apart(const Imprint& a, const Imprint& b) {
  constexpr std::size_t kTellingBytes = 200;
  if (a.abstract.size() >= kTellingBytes && b.abstract.starts_with(a.abstract.substr(0, kTellingBytes)))
    return false;
  const bool have_places = !a.place.empty() && !b.place.empty();
  if (have_places && a.place != b.place) return true;
  // Many journals open a volume with an editorial.
  if (have_places && !a.place.ends_with("\t1")) return false;
  if (a.venue == nullptr || b.venue == nullptr || a.venue->id == b.venue->id) return false;
  if (a.venue->name.empty() || b.venue->name.empty()) return a.venue->source == b.venue->source;
  const Spelling ours = Spelling::of_venue(a.venue->name);
  const Spelling theirs = Spelling::of_venue(b.venue->name);
  // "Journal 1" is not short for "Journal 12".
  const auto digits = [](std::string letters) {
    std::erase_if(letters, [](char c) { return c < '0' || c > '9'; });
    return letters;
  };
  return ours.compare(theirs) == Likeness::differs || digits(ours.letters()) != digits(theirs.letters());
}

}  // namespace carl
