#include "encoder/word_breaks.h"

#include <unicode/brkiter.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <array>
#include <memory>

#include "encoder/normalise.h"

namespace carl {
namespace {

icu::UnicodeString folded_by_icu(const icu::UnicodeString& text) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* folding = icu::Normalizer2::getNFKCCasefoldInstance(status);
  require_icu(status);
  return normalised(*folding, text);
}

// A model stores its words, so every ICU must find the same ones. The next two functions make a later one
// act as ICU 72 does.

/// A character from after Unicode 15.0 is no part of a word.
icu::UnicodeString without_new_characters(icu::UnicodeString text) {
  constexpr UChar32 kBelowAnyNew = 0x800;
  constexpr std::array<std::uint8_t, U_MAX_VERSION_LENGTH> kLastVersion{15};
  for (int at = 0; at < text.length(); at = text.moveIndex32(at, 1)) {
    const UChar32 character = text.char32At(at);
    std::array<std::uint8_t, U_MAX_VERSION_LENGTH> version{};
    if (character >= kBelowAnyNew) u_charAge(character, version.data());
    if (version <= kLastVersion) continue;
    for (int unit = 0; unit < U16_LENGTH(character); ++unit) text.setCharAt(at + unit, u'\uFFFD');
  }
  return text;
}

/// Each character whose role has changed between versions gives way to one that has its old role in all of
/// them. So `ndcg@10` is one word, and `a:b` is two. The length stays the same.
icu::UnicodeString with_lasting_roles(icu::UnicodeString text) {
  const auto is_number_sign = [](UChar32 character) {
    return character >= 0x600 && u_hasBinaryProperty(character, UCHAR_PREPENDED_CONCATENATION_MARK) != 0;
  };
  for (int at = 0; at < text.length(); ++at) {
    if (text[at] == u'@') {
      text.setCharAt(at, u'a');
    } else if (text[at] == u':') {
      text.setCharAt(at, u'-');
    } else if (const UChar32 character = text.char32At(at); is_number_sign(character)) {
      for (int unit = 0; unit < U16_LENGTH(character); ++unit)
        text.setCharAt(at + unit, u'\u2060');  // a word joiner
    }
  }
  return text;
}

std::string to_utf8(const icu::UnicodeString& text) {
  std::string bytes;
  text.toUTF8String(bytes);
  return bytes;
}

/// What Unicode's word boundaries make of a byte.
enum class ByteRole : std::uint8_t {
  letter,     ///< or digit, of ASCII
  blank,      ///< nothing joins across it
  separator,  ///< ends a word
  joiner,     ///< ends a word, unless letters or digits stand on both sides, as in 3.14 and don't
  other
};

constexpr std::array<ByteRole, 256> kByteRoles = [] {
  std::array<ByteRole, 256> roles{};
  const auto give = [&](std::string_view bytes, ByteRole role) {
    for (const unsigned char byte : bytes) roles[byte] = role;
  };
  roles.fill(ByteRole::other);
  give("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789", ByteRole::letter);
  give(" \t\r\n", ByteRole::blank);
  give("!#$%&()*+-/<=>?[\\]^`{|}~", ByteRole::separator);
  give(".,;:'\"", ByteRole::joiner);
  return roles;
}();

/// The end of a text counts as a blank.
ByteRole role_at(std::string_view text, std::size_t at) {
  return at < text.size() ? kByteRoles[static_cast<unsigned char>(text[at])] : ByteRole::blank;
}

/// Adds the words from `at` on for as long as they are plain. Returns the end of the text, or else the start
/// of the first chunk between blanks that needs ICU, of which it adds nothing.
std::size_t add_plain_words(std::string_view text, std::size_t at, Ragged<char>& words) {
  constexpr char kLowerCaseBit = 0x20;  // which digits have too
  const std::size_t first_letter = words.values.size();
  words.values.resize(first_letter + text.size() - at);
  char* const letters = words.values.data();
  auto end = static_cast<Index>(first_letter);
  std::size_t chunk = at;
  std::size_t words_before_chunk = words.offsets.size();
  for (; at < text.size(); ++at) {
    const Index begin = end;
    for (; role_at(text, at) == ByteRole::letter; ++at)
      letters[end++] = static_cast<char>(text[at] | kLowerCaseBit);
    const bool has_word = end > begin;
    if (has_word) words.offsets.push_back(end);
    const ByteRole role = role_at(text, at);
    if (role == ByteRole::blank) {
      chunk = at + 1;
      words_before_chunk = words.offsets.size();
    } else if (role == ByteRole::other ||
               (role == ByteRole::joiner && has_word && role_at(text, at + 1) == ByteRole::letter)) {
      words.offsets.resize(words_before_chunk);
      words.values.resize(words.offsets.back());
      return chunk;
    }
  }
  words.values.resize(end);
  return text.size();
}

/// From a chunk that needs ICU to a blank with ASCII after it, so that a text in another script goes in one
/// piece.
std::size_t end_of_hard_part(std::string_view text, std::size_t at) {
  while (at < text.size() &&
         (role_at(text, at) != ByteRole::blank || role_at(text, at + 1) == ByteRole::other))
    ++at;
  return at;
}

icu::BreakIterator& word_breaks_of_this_thread() {
  thread_local const std::unique_ptr<icu::BreakIterator> breaks = [] {
    UErrorCode status = U_ZERO_ERROR;
    std::unique_ptr<icu::BreakIterator> made(
        icu::BreakIterator::createWordInstance(icu::Locale::getRoot(), status));
    require_icu(status);
    return made;
  }();
  return *breaks;
}

}  // namespace

std::string fold(std::string_view text) {
  if (std::ranges::any_of(text, [](unsigned char c) { return c >= 0x80; }))
    return to_utf8(folded_by_icu(icu::UnicodeString::fromUTF8(text)));
  std::string folded(text);
  for (char& c : folded) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return folded;
}

void find_words_by_icu(std::string_view text, Ragged<char>& words) {
  const icu::UnicodeString folded = folded_by_icu(without_new_characters(icu::UnicodeString::fromUTF8(text)));
  const icu::UnicodeString roles = with_lasting_roles(folded);
  icu::BreakIterator& breaks = word_breaks_of_this_thread();
  breaks.setText(roles);
  for (int begin = 0, end = breaks.next(); end != icu::BreakIterator::DONE;
       begin = end, end = breaks.next()) {
    if (breaks.getRuleStatus() >= UBRK_WORD_NONE_LIMIT)
      words.add(to_utf8(folded.tempSubStringBetween(begin, end)));
  }
}

void find_words(std::string_view text, Ragged<char>& words) {
  constexpr std::size_t kWindow = 4096;  // so that a text with many hard words costs no more than its length
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view part = text.substr(0, end_of_hard_part(text, std::min(at + kWindow, text.size())));
    at = add_plain_words(part, at, words);
    if (at == part.size()) continue;
    const std::size_t end = end_of_hard_part(text, at);
    const std::size_t begin = at - (at > 0 ? 1 : 0);  // a mark belongs to the blank before it
    find_words_by_icu(text.substr(begin, end - begin), words);
    at = end;
  }
}

}  // namespace carl
