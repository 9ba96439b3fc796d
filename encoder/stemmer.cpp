#include "encoder/stemmer.h"

#include <algorithm>
#include <span>

namespace carl {
namespace {

/// An ending, and what takes its place.
struct SuffixRule {
  std::string_view suffix, replacement{};
  std::string_view after{};  ///< the letters of which one must stand before it; empty for any
  bool needs_r2 = false;     ///< in a step whose other rules need only R1
};

/// Whole words that the rules would get wrong.
constexpr SuffixRule kIrregularWords[] = {
    {"skis", "ski"},      {"skies", "sky"},    {"dying", "die"},  {"lying", "lie"},   {"tying", "tie"},
    {"idly", "idl"},      {"gently", "gentl"}, {"ugly", "ugli"},  {"early", "earli"}, {"only", "onli"},
    {"singly", "singl"},  {"sky", "sky"},      {"news", "news"},  {"howe", "howe"},   {"atlas", "atlas"},
    {"cosmos", "cosmos"}, {"bias", "bias"},    {"andes", "andes"}};

/// These lose only the s of a plural.
constexpr std::string_view kFalseInflections[] = {"inning",  "outing",  "canning", "herring",
                                                  "earring", "proceed", "exceed",  "succeed"};

constexpr SuffixRule kInflections[] = {{"eed", "ee"}, {"eedly", "ee"}, {"ed"}, {"edly"}, {"ing"}, {"ingly"}};

constexpr SuffixRule kDoubleSuffixes[] = {
    {"tional", "tion"}, {"enci", "ence"},   {"anci", "ance"},   {"abli", "able"},        {"entli", "ent"},
    {"izer", "ize"},    {"ization", "ize"}, {"ational", "ate"}, {"ation", "ate"},        {"ator", "ate"},
    {"alism", "al"},    {"aliti", "al"},    {"alli", "al"},     {"fulness", "ful"},      {"ousli", "ous"},
    {"ousness", "ous"}, {"iveness", "ive"}, {"iviti", "ive"},   {"biliti", "ble"},       {"bli", "ble"},
    {"ogi", "og", "l"}, {"fulli", "ful"},   {"lessli", "less"}, {"li", "", "cdeghkmnrt"}};

constexpr SuffixRule kDerivations[] = {
    {"tional", "tion"},     {"ational", "ate"}, {"alize", "al"}, {"icate", "ic"},
    {"iciti", "ic"},        {"ical", "ic"},     {"ful"},         {"ness"},
    {"ative", "", "", true}};

constexpr SuffixRule kLastSuffixes[] = {{"al"},   {"ance"}, {"ence"},  {"er"},   {"ic"},  {"able"},
                                        {"ible"}, {"ant"},  {"ement"}, {"ment"}, {"ent"}, {"ism"},
                                        {"ate"},  {"iti"},  {"ous"},   {"ive"},  {"ize"}, {"ion", "", "st"}};

bool is_one_of(char letter, std::string_view letters) {
  return letters.find(letter) != std::string_view::npos;
}

/// A y that is a consonant is written Y meanwhile.
bool is_english_vowel(char letter) {
  return is_one_of(letter, "aeiouy");
}

bool continues_a_character(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
}

std::ptrdiff_t characters_in(std::string_view text) {
  return std::ssize(text) - std::ranges::count_if(text, continues_a_character);
}

/// The text must not be empty.
std::string_view without_last_character(std::string_view text) {
  while (text.size() > 1 && continues_a_character(text.back())) text.remove_suffix(1);
  return text.substr(0, text.size() - 1);
}

/// As "hop" and "at" do, and "hoop" and "box" do not.
bool ends_in_short_syllable(std::string_view text) {
  if (text.empty() || is_english_vowel(text.back())) return false;
  const std::string_view rest = without_last_character(text);
  if (rest.empty() || !is_english_vowel(rest.back())) return false;
  return rest.size() == 1 || (!is_english_vowel(rest[rest.size() - 2]) && !is_one_of(text.back(), "wxY"));
}

/// A word while it loses its endings. R1 is what follows its first consonant after a vowel, and R2 is the
/// same within R1. Most endings go only if they lie within one of those, which keeps short words whole.
class Stem {
 public:
  explicit Stem(std::string_view word) : word_(word.substr(word.starts_with('\'') ? 1 : 0)) {
    for (std::size_t i = 0; i < word_.size(); ++i) {
      if (word_[i] == 'y' && (i == 0 || is_english_vowel(word_[i - 1]))) word_[i] = 'Y';
    }
    r1_ = region_after(0);
    for (const std::string_view prefix : {"gener", "commun", "arsen"}) {
      if (word_.starts_with(prefix)) r1_ = prefix.size();
    }
    r2_ = region_after(r1_);
  }

  std::string find() && {
    drop_possessive();
    drop_plural();
    if (std::ranges::count(kFalseInflections, word_) == 0) {
      drop_inflection();
      turn_last_y_into_i();
      apply_longest(kDoubleSuffixes, r1_);
      apply_longest(kDerivations, r1_);
      apply_longest(kLastSuffixes, r2_);
      drop_last_e_or_l();
    }
    std::ranges::replace(word_, 'Y', 'y');
    return std::move(word_);
  }

 private:
  [[nodiscard]] std::size_t region_after(std::size_t at) const {
    while (at < word_.size() && !is_english_vowel(word_[at])) ++at;
    while (at < word_.size() && is_english_vowel(word_[at])) ++at;
    if (at < word_.size()) ++at;
    while (at < word_.size() && continues_a_character(word_[at])) ++at;
    return at;
  }

  /// What stands before an ending that the word has.
  [[nodiscard]] std::string_view before(std::string_view suffix) const {
    return std::string_view(word_).substr(0, word_.size() - suffix.size());
  }

  void replace(std::string_view suffix, std::string_view replacement) {
    word_.replace(before(suffix).size(), suffix.size(), replacement);
  }

  /// Null if none fits.
  [[nodiscard]] const SuffixRule* longest(std::span<const SuffixRule> rules) const {
    const SuffixRule* found = nullptr;
    for (const SuffixRule& rule : rules) {
      if (word_.ends_with(rule.suffix) && (found == nullptr || rule.suffix.size() > found->suffix.size()))
        found = &rule;
    }
    return found;
  }

  /// If the longest ending may not go, no shorter one is tried.
  void apply_longest(std::span<const SuffixRule> rules, std::size_t region) {
    const SuffixRule* const rule = longest(rules);
    if (rule == nullptr) return;
    const std::string_view rest = before(rule->suffix);
    if (rest.size() < (rule->needs_r2 ? r2_ : region)) return;
    if (rule->after.empty() || is_one_of(rest.back(), rule->after)) replace(rule->suffix, rule->replacement);
  }

  void drop_possessive() {
    for (const std::string_view suffix : {"'s'", "'s", "'"}) {
      if (word_.ends_with(suffix)) return replace(suffix, "");
    }
  }

  void drop_plural() {
    if (word_.ends_with("sses")) return replace("sses", "ss");
    for (const std::string_view suffix : {"ied", "ies"}) {
      if (word_.ends_with(suffix)) return replace(suffix, characters_in(before(suffix)) > 1 ? "i" : "ie");
    }
    if (word_.size() < 2 || !word_.ends_with('s') || word_.ends_with("us") || word_.ends_with("ss")) return;
    // So "gaps" loses its s, and "gas" keeps it.
    if (std::ranges::any_of(without_last_character(before("s")), is_english_vowel)) word_.pop_back();
  }

  void drop_inflection() {
    const SuffixRule* const rule = longest(kInflections);
    if (rule == nullptr) return;
    if (rule->replacement == "ee") return apply_longest({rule, 1}, r1_);
    if (std::ranges::none_of(before(rule->suffix), is_english_vowel)) return;
    replace(rule->suffix, "");
    // "hopping" becomes "hop", and "hoping" becomes "hope".
    const char last = word_.back();
    const bool is_doubled = is_one_of(last, "bdfgmnprt") && word_[word_.size() - 2] == last;
    const bool is_short = word_.size() == r1_ && ends_in_short_syllable(word_);
    if (is_doubled) {
      word_.pop_back();
    } else if (is_short || word_.ends_with("at") || word_.ends_with("bl") || word_.ends_with("iz")) {
      word_ += 'e';
    }
  }

  void turn_last_y_into_i() {
    if (!word_.ends_with('y') && !word_.ends_with('Y')) return;
    const std::string_view rest = before("y");
    if (characters_in(rest) > 1 && !is_english_vowel(rest.back())) word_.back() = 'i';
  }

  void drop_last_e_or_l() {
    if (word_.empty()) return;
    const std::string_view rest = before("e");
    const bool is_in_r2 = rest.size() >= r2_;
    const bool is_silent_e = is_in_r2 || (rest.size() >= r1_ && !ends_in_short_syllable(rest));
    if ((word_.ends_with('e') && is_silent_e) || (word_.ends_with("ll") && is_in_r2)) word_.pop_back();
  }

  std::string word_;
  std::size_t r1_ = 0, r2_ = 0;  ///< where they start
};

}  // namespace

std::string stem_of(std::string_view word) {
  const SuffixRule* const irregular = std::ranges::find(kIrregularWords, word, &SuffixRule::suffix);
  if (irregular != std::end(kIrregularWords)) return std::string(irregular->replacement);
  if (characters_in(word) < 3) return std::string(word);
  return Stem(word).find();
}

}  // namespace carl
