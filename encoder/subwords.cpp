#include "encoder/subwords.h"

#include <unicode/brkiter.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>
#include <memory>
#include <optional>

#include "encoder/normalise.h"

namespace carl {
namespace {

using SubwordList = std::vector<Subwords::Token>;
using Unicode = icu::UnicodeString;

/// The text that `change` builds, which is called with each character and the text so far.
template <class Change>
Unicode rewritten(const Unicode& text, const Change& change) {
  Unicode out;
  for (int at = 0; at < text.length(); at = text.moveIndex32(at, 1)) change(text.char32At(at), out);
  return out;
}

bool in_category(UChar32 character, std::uint32_t mask) {
  return (U_GET_GC_MASK(character) & mask) != 0;
}

/// The replacement for the shortest start of the bytes that has one. The map holds its trie's size in bytes,
/// the trie as a double array, and then the replacements, each ending in a NUL.
std::optional<std::string_view> replacement_in(const std::string& map, std::string_view bytes) {
  const auto word = [&](std::size_t place) {
    std::uint32_t value = 0;
    if (4 * place + 4 <= map.size()) std::memcpy(&value, map.data() + 4 * place, 4);
    return value;
  };
  const auto children = [](std::uint32_t unit) { return (unit >> 10) << ((unit & 0x200) >> 6); };
  std::size_t node = children(word(1));
  for (const unsigned char byte : bytes) {
    node ^= byte;
    const std::uint32_t unit = word(1 + node);
    if (byte == 0 || (unit & 0x800000FF) != byte) return {};
    node ^= children(unit);
    if ((unit & 0x100) != 0)
      return map.c_str() + std::min(map.size(), std::size_t{4} + word(0) + (word(1 + node) & 0x7FFFFFFF));
  }
  return {};
}

/// A letter with its accents is replaced whole if it is short, and otherwise character by character.
Unicode mapped(const std::string& map, const Unicode& text) {
  constexpr std::size_t kLongestCluster = 5;
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<icu::BreakIterator> clusters(
      icu::BreakIterator::createCharacterInstance(icu::Locale::getRoot(), status));
  require_icu(status);
  clusters->setText(text);
  const auto replacement = [&](const Unicode& part) -> std::optional<Unicode> {
    std::string bytes;
    if (part.toUTF8String(bytes).size() > kLongestCluster) return {};
    const auto found = replacement_in(map, bytes);
    return found ? std::optional(Unicode::fromUTF8(*found)) : std::nullopt;
  };
  const auto replace_one = [&](UChar32 character, Unicode& to) {
    to += replacement(Unicode(character)).value_or(Unicode(character));
  };
  Unicode out;
  for (int begin = 0, end = 0; (end = clusters->next()) != icu::BreakIterator::DONE; begin = end) {
    const Unicode cluster = text.tempSubStringBetween(begin, end);
    const std::optional<Unicode> whole = replacement(cluster);
    out += whole ? *whole : rewritten(cluster, replace_one);
  }
  return out;
}

bool is_ideograph(UChar32 character) {
  constexpr auto kBlocks = std::to_array<std::pair<UChar32, UChar32>>({{0x3400, 0x4DBF},
                                                                       {0x4E00, 0x9FFF},
                                                                       {0xF900, 0xFAFF},
                                                                       {0x20000, 0x2A6DF},
                                                                       {0x2A700, 0x2B81F},
                                                                       {0x2B920, 0x2CEAF},
                                                                       {0x2F800, 0x2FA1F}});
  return std::ranges::any_of(
      kBlocks, [&](const auto& block) { return character >= block.first && character <= block.second; });
}

/// With one kind of space between the words.
std::string cleaned(const SubwordCleaning& rules, std::string_view bytes) {
  Unicode text = Unicode::fromUTF8(bytes);
  if (!rules.character_map.empty()) text = mapped(rules.character_map, text);
  const auto add = [](UChar32 character, bool apart, Unicode& out) {
    if (apart) out.append(u' ');
    out.append(character);
    if (apart) out.append(u' ');
  };
  text = rewritten(text, [&](UChar32 c, Unicode& out) {
    const bool control = c == 0xFFFD || (in_category(c, U_GC_CC_MASK | U_GC_CF_MASK | U_GC_CO_MASK) &&
                                         c != '\t' && c != '\n' && c != '\r');
    if (!control || !rules.drops_controls)
      add(u_isUWhiteSpace(c) ? ' ' : c, rules.parts_ideographs && is_ideograph(c), out);
  });
  if (rules.strips_accents) {
    UErrorCode status = U_ZERO_ERROR;
    const icu::Normalizer2* const decomposer = icu::Normalizer2::getNFDInstance(status);
    require_icu(status);
    text = normalised(*decomposer, text);
  }
  text = rewritten(text, [&](UChar32 c, Unicode& out) {
    if (rules.strips_accents && in_category(c, U_GC_MN_MASK)) return;
    const bool punctuation = in_category(c, c < 0x80 ? U_GC_P_MASK | U_GC_S_MASK : U_GC_P_MASK);
    add(rules.lowers_case ? u_tolower(c) : c, rules.parts_punctuation && punctuation, out);
  });
  std::string out;
  return text.toUTF8String(out);
}

bool starts_character(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0) != 0x80;
}

void add_longest_pieces(const Subwords& model, std::string_view word, SubwordList& tokens) {
  const std::size_t before = tokens.size();
  if (std::ranges::count_if(word, starts_character) > model.longest_word)
    return tokens.push_back(model.unknown);
  for (std::string_view mark; !word.empty(); mark = model.mark) {
    std::string piece = std::string(mark).append(word);
    while (piece.size() > mark.size() && !model.pieces.contains(piece)) piece.pop_back();
    if (piece.size() == mark.size()) {
      tokens.resize(before);
      return tokens.push_back(model.unknown);
    }
    tokens.push_back(model.pieces.at(piece));
    word.remove_prefix(piece.size() - mark.size());
  }
}

/// The likeliest cut, by Viterbi's method. A run of characters that are no pieces gives one unknown token.
void add_likeliest_pieces(const Subwords& model, std::string_view word, SubwordList& tokens) {
  constexpr std::size_t kLongestPiece = 64;  // 16 characters
  constexpr double kUnknownScore = -1000;
  struct Step {
    double score = -std::numeric_limits<double>::infinity();
    std::size_t begin = 0;
    Subwords::Token token = 0;
  };
  std::vector<Step> best(word.size() + 1);
  best[0].score = 0;
  for (std::size_t begin = 0; begin < word.size(); ++begin) {
    if (!starts_character(word[begin])) continue;
    bool single = true;
    for (std::size_t end = begin + 1; end <= std::min(word.size(), begin + kLongestPiece); ++end) {
      if (end < word.size() && !starts_character(word[end])) continue;
      const Subwords::Token token = value_or(model.pieces, word.substr(begin, end - begin), -1);
      const double score = best[begin].score + (token < 0 ? kUnknownScore : model.scores[token]);
      if ((token >= 0 || single) && score > best[end].score)
        best[end] = {score, begin, token < 0 ? model.unknown : token};
      single = false;
    }
  }
  SubwordList reversed;
  for (std::size_t end = word.size(); end > 0; end = best[end].begin) {
    if (best[end].token != model.unknown || reversed.empty() || reversed.back() != model.unknown)
      reversed.push_back(best[end].token);
  }
  tokens.insert(tokens.end(), reversed.rbegin(), reversed.rend());
}

void add_subwords(const Subwords& model, std::string_view raw, SubwordList& tokens) {
  const std::string text = cleaned(model.cleaning, raw);
  for (std::size_t end = 0, begin = 0; std::ssize(tokens) < model.most_tokens &&
                                       (begin = text.find_first_not_of(' ', end)) != std::string::npos;) {
    end = std::min(text.find(' ', begin), text.size());
    const std::string word = text.substr(begin, end - begin);
    model.scores.empty() ? add_longest_pieces(model, word, tokens)
                         : add_likeliest_pieces(model, model.mark + word, tokens);
  }
}

}  // namespace

SubwordList Subwords::operator()(std::string_view text) const {
  constexpr std::size_t kBytesPerToken = 128;  // far more than any text needs to reach the limit
  text = text.substr(0, most_tokens * kBytesPerToken);
  SubwordList tokens = opening;
  while (!text.empty() && std::ssize(tokens) < most_tokens) {
    std::size_t at = text.size();
    const std::pair<std::string, Token>* first = nullptr;
    for (const auto& literal : literals) {
      const std::size_t found = text.find(literal.first);
      if (found > at || (found == at && first != nullptr && literal.first.size() <= first->first.size()))
        continue;
      at = found;
      first = &literal;
    }
    add_subwords(*this, text.substr(0, at), tokens);
    if (first == nullptr) break;
    tokens.push_back(first->second);
    text.remove_prefix(at + first->first.size());
  }
  if (tokens.size() == opening.size()) return {};
  tokens.resize(std::min(std::ssize(tokens), most_tokens - std::ssize(closing)));
  tokens.insert(tokens.end(), closing.begin(), closing.end());
  return tokens;
}

}  // namespace carl
