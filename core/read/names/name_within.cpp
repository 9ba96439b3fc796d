#include "core/read/names/name_within.h"

#include <algorithm>

#include "core/text/characters.h"

namespace carl {
namespace {

using NameWords = std::vector<std::string_view>;

bool is_in_full(std::string_view word) {
  return first_letter(word) != word;
}

/// Makes one word of two neighbours wherever the other name has them as one, such as O Neil or Kwan-Lin.
/// The words must be views of one string, in its order.
void join_like(const NameWords& other, NameWords& words) {
  for (std::size_t place = 0; place + 1 < words.size(); ++place) {
    const std::string_view both(words[place].begin(), words[place + 1].end());
    if (!is_in_full(words[place + 1]) || std::ranges::count(other, both) == 0) continue;
    words[place] = both;
    words.erase(words.begin() + static_cast<std::ptrdiff_t>(place) + 1);
  }
}

/// Of each word, the place of the other name's word that it is, or kUnpaired.
using Partners = std::vector<int>;
constexpr int kUnpaired = -1;

template <class Test>
void pair_words(const NameWords& ours, const NameWords& theirs, const Test& fit, Partners& our_partners,
                Partners& their_partners) {
  for (int our = 0; our < std::ssize(ours); ++our) {
    for (int their = 0; their < std::ssize(theirs) && our_partners[our] == kUnpaired; ++their) {
      if (their_partners[their] != kUnpaired || !fit(ours[our], theirs[their])) continue;
      our_partners[our] = their;
      their_partners[their] = our;
    }
  }
}

/// Two names contradict each other where each has a word of its own at the start, or after the same word.
bool share_two_words(const NameWords& ours, const NameWords& theirs) {
  Partners our_partners(ours.size(), kUnpaired);
  Partners their_partners(theirs.size(), kUnpaired);
  const auto are_one_word = [](std::string_view a, std::string_view b) { return a == b && is_in_full(a); };
  pair_words(ours, theirs, are_one_word, our_partners, their_partners);
  if (std::ssize(ours) - std::ranges::count(our_partners, kUnpaired) < 2) return false;
  const auto abbreviate = [](std::string_view a, std::string_view b) {
    return a == first_letter(b) || b == first_letter(a);
  };
  pair_words(ours, theirs, abbreviate, our_partners, their_partners);

  const auto is_own = [](const Partners& partners, int place) {
    return place < std::ssize(partners) && partners[place] == kUnpaired;
  };
  if (is_own(our_partners, 0) && is_own(their_partners, 0)) return false;
  for (int our = 0; our < std::ssize(ours); ++our) {
    const int their = our_partners[our];
    if (their != kUnpaired && is_own(our_partners, our + 1) && is_own(their_partners, their + 1))
      return false;
  }
  return true;
}

}  // namespace

bool is_within(const Spelling& name, const Spelling& other) {
  NameWords ours = name.words();
  NameWords theirs = other.words();
  join_like(theirs, ours);
  join_like(ours, theirs);
  if (share_two_words(ours, theirs)) return true;
  if (theirs.size() < 3 || !is_in_full(ours.back())) return false;
  const bool has_initials = name.is_abbreviated() || other.is_abbreviated();
  const bool starts_alike =
      has_initials ? first_letter(ours[0]) == first_letter(theirs[0]) : ours[0] == theirs[0];
  return starts_alike && std::find(theirs.begin() + 1, theirs.end() - 1, ours.back()) != theirs.end() - 1;
}

std::vector<std::string> keys_of_parts(const Spelling& name) {
  constexpr std::size_t kFarthest = 4;  // a longer text is a list of names
  NameWords words = name.words();
  // An apostrophe may have become a space.
  for (std::size_t place = words.size(); place-- > 1;) {
    const std::string_view before = words[place - 1];
    if ((before == "o" || before == "d") && is_in_full(words[place]))
      words.insert(words.begin() + static_cast<std::ptrdiff_t>(place) + 1,
                   std::string_view(before.begin(), words[place].end()));
  }
  std::vector<std::string> keys;
  for (std::size_t place = 0; place + 1 < words.size(); ++place) {
    if (!is_in_full(words[place])) continue;
    if (place > 0) keys.push_back(std::string(first_letter(words[0])).append(" ").append(words[place]));
    for (std::size_t later = place + 1; later < std::min(words.size(), place + 1 + kFarthest); ++later) {
      const auto [first, second] = std::minmax(words[place], words[later]);
      if (is_in_full(words[later])) keys.push_back(std::string(first).append("+").append(second));
    }
  }
  return keys;
}

}  // namespace carl
