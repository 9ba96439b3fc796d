#include "core/read/names/spelling.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/io/plain_words.h"
#include "core/read/formats/markup.h"
#include "core/read/names/cjk.h"
#include "core/text/characters.h"
#include "core/text/strings.h"
#include "encoder/tokeniser.h"

namespace carl {

struct Spelling::Part {
  std::string_view letters;
  bool hyphenated = false;
};

namespace {

/// Anything longer is no name, and is compared exactly.
constexpr std::size_t kLongestName = 400;

std::vector<std::string_view> words_in(std::string_view text, std::string_view separators = " ") {
  std::vector<std::string_view> words;
  for (std::size_t end = 0, at = 0;
       (at = text.find_first_not_of(separators, end)) != std::string_view::npos;) {
    end = std::min(text.find_first_of(separators, at), text.size());
    words.push_back(text.substr(at, end - at));
  }
  return words;
}

std::string without_markup(std::string_view text) {
  if (text.find_first_of("<&\\{") == std::string_view::npos) return std::string(text);
  return without_tex(without_html(text));
}

/// The scripts of three bytes a character, such as Chinese, have no initials and put the surname first.
bool is_alphabetic(std::string_view word) {
  return first_letter(word).size() < 3;
}

bool is_initial(std::string_view word) {
  return is_alphabetic(word) && first_letter(word) == word;
}

/// For two lists of the same letters. "J. A. Roe" is not "J. Aroe", nor "Yan Gao" "Yang Ao".
template <class Parts>
bool are_cut_alike(const Parts& a, const Parts& b) {
  std::size_t shared = 0;
  for (std::size_t i = 0, j = 0, at_a = 0, at_b = 0; i < a.size() && j < b.size();) {
    const std::size_t end_a = at_a + a[i].letters.size();
    const std::size_t end_b = at_b + b[j].letters.size();
    const bool same_word = at_a == at_b && end_a == end_b;
    if (!same_word && (is_initial(a[i].letters) || is_initial(b[j].letters))) return false;
    shared += end_a == end_b ? 1 : 0;
    if (end_a <= end_b) at_a += a[i++].letters.size();
    if (end_b <= end_a) at_b += b[j++].letters.size();
  }
  return shared > 1 || a.size() + b.size() == 2 || !is_alphabetic(a.front().letters);
}

/// The names end alike, and the given names agree as far as both have any.
template <class Part>
bool given_names_fit(std::span<const Part> a, std::span<const Part> b) {
  const std::size_t words = a.size();
  while (a.size() > 1 && b.size() > 1 && a.back().letters == b.back().letters) {
    a = a.first(a.size() - 1);
    b = b.first(b.size() - 1);
  }
  if (a.size() == words) return false;
  bool whole = false;  // whether the last pair was of whole words
  while (!a.empty() && !b.empty()) {
    if (a[0].letters.size() > b[0].letters.size()) std::swap(a, b);
    const std::string_view shorter = a[0].letters;
    const std::string_view longer = b[0].letters;
    whole = !is_initial(shorter);
    const bool joined = whole && a.size() > 1 && longer.substr(shorter.size()) == a[1].letters;
    if (!longer.starts_with(shorter) || (whole && shorter != longer && !joined)) return false;
    a = a.subspan(joined ? 2 : 1);
    b = b.subspan(1);
  }
  const std::span<const Part> rest = a.empty() ? b : a;
  return rest.empty() || !whole || !rest[0].hyphenated;  // Jun is not Jun-Wei
}

/// Whether two texts differ by more than slips of typing and small words. Numbers count in full.
bool are_reworded(const std::string& a, const std::string& b) {
  constexpr int kLettersPerSlip = 20;
  static constexpr auto kRomanNumerals = std::to_array<std::string_view>({"i", "ii", "iii", "iv"});
  const auto parts = [](const std::string& text) {
    std::string words;
    std::string numbers(std::ranges::count(text, '+'), '+');
    const std::string plain = plain_words(text);
    for (const std::string_view word : words_in(plain)) {
      if (is_number(word) || std::ranges::count(kRomanNumerals, word) > 0) {
        numbers += word;
        numbers += ' ';
      } else if (word != "the" && word != "an" && word != "a" && word != "and") {
        words += word;
      }
    }
    return std::pair(words, numbers);
  };
  const auto [ours, our_numbers] = parts(a);
  const auto [theirs, their_numbers] = parts(b);
  return our_numbers != their_numbers ||
         edit_distance(ours, theirs) > (std::ssize(ours) + kLettersPerSlip / 2) / kLettersPerSlip;
}

}  // namespace

struct Spelling::Parser {
  /// Adds the words of a piece of the name that has no space or comma.
  void add(std::string_view piece) {
    static constexpr auto kSuffixes =
        std::to_array<std::string_view>({"jr", "sr", "ii", "iii", "iv", "2nd", "3rd"});
    const std::string plain = plain_words(piece);
    const bool capitals = !has_any(piece, u_islower);
    const auto accents = static_cast<std::uint32_t>(
        is_ascii(piece) || is_cjk(piece) ? 0 : std::hash<std::string>{}(accented(piece)) | 1);
    bool first = true;
    for (const std::string_view word : words_in(plain)) {
      // In "Roe JR", "de la Cruz JR" and "Roe, IV", they are initials.
      const bool initials =
          capitals && word.size() == 2 && (name.words_.size() == 1 || (mixed_case && word[1] == 'r'));
      const bool suffix = std::ranges::count(kSuffixes, word) > 0 && !initials && !name.words_.empty();
      if (suffix || is_number(word)) {
        name.suffix_ += word;
        name.suffix_ += ' ';
        continue;
      }
      name.letters_ += word;
      name.written_ += word;
      name.written_ += ' ';
      name.words_.push_back({static_cast<std::uint16_t>(name.letters_.size()),
                             capitals && word.size() > 1 && word.size() <= 4 && is_ascii(word) &&
                                 (word.size() < 4 || word.find_first_of("aeiouy") == std::string_view::npos),
                             !std::exchange(first, false), accents});
    }
  }

  /// Only the letters that are not ASCII, so that hyphens and apostrophes do not count.
  static std::string accented(std::string_view piece) {
    std::string letters;
    for_each_character(fold(piece), [&](UChar32 character, std::string_view bytes) {
      if (bytes.size() > 1 && (U_GET_GC_MASK(character) & (U_GC_L_MASK | U_GC_M_MASK)) != 0) letters += bytes;
    });
    return letters;
  }

  /// How many words stand before closing initials, as in "Roe J.A." and "Roe JA"; 0 if there are none.
  std::size_t words_before_initials() {
    std::size_t count = name.words_.size();
    if (count < 2 || is_initial(name.word(0))) return 0;
    while (is_initial(name.word(count - 1))) --count;
    if (count < name.words_.size()) return count;
    name.order_is_sure_ = false;
    const std::string_view last = name.surname();
    const bool may_be_word = last.size() > 2 && last.find_first_of("aeiouy") != std::string_view::npos;
    return name.words_.back().capitals && (mixed_case || !may_be_word) ? count - 1 : 0;
  }

  Spelling name;
  bool mixed_case = false;
};

Spelling Spelling::of_person(std::string_view name) {
  Parser parser;
  Spelling& spelling = parser.name;
  // One word with a digit is an id.
  const bool opaque =
      name.size() > kLongestName || (name.find(' ') == std::string_view::npos &&
                                     name.find_first_of("0123456789@") != std::string_view::npos);
  const std::string text = opaque ? "" : without_markup(name);
  parser.mixed_case = has_any(text, u_islower);
  std::size_t surname = 0;
  for (const std::string_view part : words_in(text, ",")) {
    if (surname == 0) surname = spelling.words_.size();
    for (const std::string_view piece : words_in(part)) parser.add(piece);
    if (surname == 0) spelling.written_ += ',';
  }
  if (spelling.words_.empty()) {
    spelling.letters_ = spelling.written_ = name;
    return spelling;
  }
  if (surname == 0 || surname == spelling.words_.size()) surname = parser.words_before_initials();
  if (is_alphabetic(spelling.letters_)) spelling.move_to_end(surname);
  return spelling;
}

Spelling Spelling::of_venue(std::string_view name) {
  Spelling spelling;
  spelling.is_venue_ = true;
  const std::string text = name.size() > kLongestName ? "" : without_html(name);
  const std::size_t subtitle = std::min({text.find_first_of(":("), text.find(" - "), text.size()});
  for (const std::string& part :
       {plain_words(text.substr(0, subtitle)), plain_words(text.substr(subtitle))}) {
    bool opens = !spelling.words_.empty();
    for (const std::string_view word : words_in(part)) {
      if (word == "the" || word == "and") continue;
      spelling.letters_ += word;
      spelling.words_.push_back({.end = static_cast<std::uint16_t>(spelling.letters_.size()),
                                 .opens_subtitle = std::exchange(opens, false)});
    }
  }
  if (spelling.words_.empty()) spelling.letters_ = name;
  spelling.written_ = spelling.letters_;
  return spelling;
}

std::string_view Spelling::word(std::size_t place) const {
  const std::size_t begin = place == 0 ? 0 : words_[place - 1].end;
  return std::string_view(letters_).substr(begin, words_[place].end - begin);
}

std::vector<std::string_view> Spelling::words() const {
  std::vector<std::string_view> all(words_.size());
  for (std::size_t place = 0; place < all.size(); ++place) all[place] = word(place);
  return all;
}

void Spelling::move_to_end(std::size_t words) {
  if (words == 0) return;
  const std::uint16_t bytes = words_[words - 1].end;
  for (std::size_t i = 0; i < words_.size(); ++i)
    words_[i].end += i < words ? letters_.size() - bytes : -bytes;
  std::ranges::rotate(words_, words_.begin() + static_cast<std::ptrdiff_t>(words));
  std::ranges::rotate(letters_, letters_.begin() + bytes);
}

std::optional<Spelling> Spelling::swapped() const {
  if (order_is_sure_) return {};
  Spelling other = *this;
  other.move_to_end(1);
  other.written_.clear();
  return other;
}

std::optional<Spelling> Spelling::without_first_initial() const {
  if (words_.size() < 3 || !is_initial(word(0)) || is_initial(word(1))) return {};
  Spelling other = *this;
  other.move_to_end(1);
  other.words_.pop_back();
  other.letters_.resize(other.words_.back().end);
  other.written_.clear();
  return other;
}

std::string Spelling::block() const {
  if (is_venue_ || words_.empty()) return letters_;
  std::string block(words_.size() > 1 ? first_letter(letters_) : "");
  block += ' ';
  block += surname();
  return block + number();
}

std::string Spelling::number() const {
  return is_number(suffix_.substr(0, 1)) && !suffix_.ends_with("d ") ? suffix_ : "";
}

bool Spelling::is_abbreviated() const {
  return !is_venue_ && is_alphabetic(letters_) &&
         (words_.size() < 2 || is_initial(word(0)) || (words_[0].capitals && word(0).size() < 3));
}

std::vector<Spelling::Part> Spelling::parts(bool as_initials) const {
  std::vector<Part> all;
  for (std::size_t i = 0; i < words_.size(); ++i) {
    const std::string_view whole = word(i);
    const std::size_t step = as_initials && words_[i].capitals && i + 1 < words_.size() ? 1 : whole.size();
    for (std::size_t at = 0; at < whole.size(); at += step)
      all.push_back({whole.substr(at, step), words_[i].hyphenated});
  }
  return all;
}

/// Möller is Moller, but not Møller.
bool Spelling::has_other_accents(const Spelling& other) const {
  return std::ranges::any_of(words_, [&](const Word& ours) {
    const auto theirs = std::ranges::find(other.words_, ours.end, &Word::end);
    return theirs != other.words_.end() && ours.accents != 0 && theirs->accents != 0 &&
           ours.accents != theirs->accents;
  });
}

/// Each word starts the next of the other's. That may have further small words, and a subtitle.
bool Spelling::abbreviates(const Spelling& venue) const {
  std::size_t ours = 0;
  std::size_t theirs = 0;
  for (; theirs < venue.words_.size() && ours < words_.size(); ++theirs) {
    if (venue.word(theirs).starts_with(word(ours))) {
      ++ours;
    } else if (venue.word(theirs).size() > 3) {
      return false;
    }
  }
  return ours == words_.size() && (theirs == venue.words_.size() || venue.words_[theirs].opens_subtitle);
}

Likeness Spelling::compare_given_names(const Spelling& other, Likeness best) const {
  const bool same_letters = letters_ == other.letters_;
  Likeness found = Likeness::differs;
  const auto readings = [](const Spelling& name) {
    return std::ranges::any_of(name.words_, &Word::capitals) ? 2 : 1;
  };
  for (int ours = 0; ours < readings(*this); ++ours) {
    for (int theirs = 0; theirs < readings(other); ++theirs) {
      const std::vector<Part> a = parts(ours == 1);
      const std::vector<Part> b = other.parts(theirs == 1);
      if (same_letters && are_cut_alike(a, b)) return best;
      if (given_names_fit<Part>(a, b)) found = Likeness::fits;
    }
  }
  return found;
}

Likeness Spelling::compare(const Spelling& other) const {
  if (words_.empty() || other.words_.empty() || (is_venue_ && letters_ == other.letters_))
    return letters_ == other.letters_ && words_.empty() == other.words_.empty() ? Likeness::same
                                                                                : Likeness::differs;
  if (is_venue_) return abbreviates(other) || other.abbreviates(*this) ? Likeness::fits : Likeness::differs;
  const bool same_suffix = suffix_ == other.suffix_;
  if (!same_suffix && ((!suffix_.empty() && !other.suffix_.empty()) || block() != other.block()))
    return Likeness::differs;
  const Likeness best = same_suffix && !has_other_accents(other) ? Likeness::same : Likeness::fits;
  if (!written_.empty() && written_ == other.written_) return best;
  if (letters_ != other.letters_ && surname() != other.surname()) return Likeness::differs;

  return compare_given_names(other, best);
}

std::optional<std::size_t> closest_spelling(const Spelling& name, std::span<const Spelling> list) {
  std::optional<std::size_t> closest;
  int best = 0;
  const std::string block = name.block();
  for (std::size_t i = 0; i < list.size(); ++i) {
    const int score = 2 * static_cast<int>(name.compare(list[i])) + (list[i].block() == block ? 1 : 0);
    if (score == best) closest.reset();
    if (score > best) closest = i;
    best = std::max(best, score);
  }
  return closest;
}

bool are_unlike(std::string_view title, std::string_view other) {
  if (title == other) return false;
  std::string shorter = without_markup(title.substr(0, kLongestName));
  std::string longer = without_markup(other.substr(0, kLongestName));
  if (shorter.size() > longer.size()) std::swap(shorter, longer);
  if (shorter.empty() || !are_reworded(shorter, longer)) return false;
  // A short title, such as Dune, and that title with a subtitle are often two works.
  constexpr std::size_t kFewestWords = 3;
  const bool long_enough = words_in(shorter).size() >= kFewestWords;
  const std::size_t end = longer.find_first_of(long_enough ? ":,.?;([" : "([", shorter.size() - 1);
  const std::size_t dash = long_enough ? longer.find(" - ", shorter.size() - 1) : std::string::npos;
  const std::size_t colon = long_enough ? longer.find(':') : std::string::npos;  // as in "Retracted:"
  return are_reworded(shorter, longer.substr(0, std::min(end, dash))) &&
         are_reworded(shorter, longer.substr(colon + 1));
}

}  // namespace carl
