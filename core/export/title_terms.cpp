#include "core/export/title_terms.h"

#include <unicode/brkiter.h>
#include <unicode/utext.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <stdexcept>
#include <unordered_map>

#include "encoder/tokeniser.h"

namespace carl {
namespace {

/// A term must be in this many of a group's titles, and in this share of them.
constexpr Index kMinTitles = 3;
constexpr double kMinShare = 0.04;
/// A word must be this much commoner in the group than in all titles. Words like "of" are equally common
/// everywhere, so no list of them is needed.
constexpr double kMinLift = 1.4;
/// Nor do such words, or adjectives, end a title: a term whose last word seldom does is a fragment.
constexpr double kMinEndings = 0.03;
constexpr double kFragmentWeight = 0.5;
/// A phrase says more than a word, though it is rarer.
constexpr double kPhraseWeight = 2.5;
/// The spelling with the fewest capitals is taken, among those with this share of the uses.
constexpr double kMinSpellingShare = 0.15;

struct Word {
  std::string_view text;
  bool follows = false;  ///< whether nothing but a space stands between it and the last
};

/// Unlike the tokeniser, this keeps a word's spelling, and keeps compounds such as Yang-Mills whole.
class Splitter {
 public:
  Splitter() : breaks_(icu::BreakIterator::createWordInstance(icu::Locale::getRoot(), status_)) {}

  std::vector<Word> words_of(std::string_view title) {
    const icu::LocalUTextPointer text(utext_openUTF8(nullptr, title.data(), std::ssize(title), &status_));
    if (U_FAILURE(status_)) throw std::runtime_error(std::string("ICU failed: ") + u_errorName(status_));
    breaks_->setText(text.getAlias(), status_);
    std::vector<Word> words;
    for (int begin = 0, last = 0, end = breaks_->next(); end != icu::BreakIterator::DONE;
         begin = end, end = breaks_->next()) {
      const std::string_view gap = title.substr(last, begin - last);
      if (breaks_->getRuleStatus() < UBRK_WORD_NONE_LIMIT || gap.ends_with('\\')) continue;  // or TeX
      if (!words.empty() && (gap == "-" || gap == "/" || gap == "=")) {
        words.back().text = {words.back().text.data(), title.data() + end};
      } else {
        words.push_back({title.substr(begin, end - begin), !words.empty() && (gap.empty() || gap == " ")});
      }
      last = end;
    }
    return words;
  }

 private:
  UErrorCode status_ = U_ZERO_ERROR;
  std::unique_ptr<icu::BreakIterator> breaks_;
};

/// So that "Black Holes" gives way to "black holes", and "QCD" stays.
std::string_view plainest(const std::map<std::string_view, Index>& spellings) {
  Index most = 0;
  for (const auto& [spelling, uses] : spellings) most = std::max(most, uses);
  std::string_view last;  // small letters sort after capitals
  for (const auto& [spelling, uses] : spellings) {
    if (uses >= kMinSpellingShare * most) last = spelling;
  }
  return last;
}

}  // namespace

bool alike(std::string_view a, std::string_view b) {
  const auto shared = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
  return a == b || (shared >= 4 && shared + 3 >= std::max(a.size(), b.size()));
}

TitleTerms::TitleTerms(std::span<const std::string_view> titles) {
  std::unordered_map<std::string, std::int32_t> numbers;
  std::vector<std::map<std::string_view, Index>> spellings;
  const auto number_of = [&](std::string_view text, std::int32_t first, std::int32_t second) {
    const auto [entry, is_new] = numbers.try_emplace(fold(text), terms_.size());
    if (is_new) {
      terms_.push_back({entry->first, "", first, second});
      spellings.emplace_back();
    }
    ++spellings[entry->second][text];
    return entry->second;
  };
  Splitter splitter;
  for (const std::string_view title : titles) {
    const std::vector<Word> words = splitter.words_of(title);
    std::vector<std::int32_t> found;
    std::int32_t previous = kNone;
    for (std::size_t i = 0; i < words.size(); ++i) {
      const std::int32_t word = number_of(words[i].text, kNone, kNone);
      found.push_back(word);
      if (words[i].follows)
        found.push_back(number_of({words[i - 1].text.begin(), words[i].text.end()}, previous, word));
      if (i + 1 == words.size() || !words[i + 1].follows) ++terms_[word].endings;
      previous = word;
    }
    std::ranges::sort(found);
    found.erase(std::unique(found.begin(), found.end()), found.end());
    for (const std::int32_t term : found) ++terms_[term].titles;
    terms_of_.add(found);
  }
  for (std::size_t term = 0; term < terms_.size(); ++term) terms_[term].spelling = plainest(spellings[term]);
}

bool TitleTerms::reads_well(const Term& term) const {
  const Term& last = term.second == kNone ? term : terms_[term.second];
  return last.endings >= kMinEndings * last.titles;
}

bool TitleTerms::overlap(std::int32_t a, std::int32_t b) const {
  if (terms_[a].first != kNone) return overlap(terms_[a].first, b) || overlap(terms_[a].second, b);
  return terms_[b].first != kNone ? overlap(b, a) : alike(terms_[a].key, terms_[b].key);
}

std::vector<std::string> TitleTerms::best(std::span<const Index> titles, Index count) const {
  std::map<std::int32_t, Index> counts;
  for (const Index title : titles) {
    for (const std::int32_t term : terms_of_[title]) ++counts[term];
  }
  const auto lift = [&](std::int32_t term) {
    return static_cast<double>(counts[term]) * terms_of_.size() / (terms_[term].titles * std::ssize(titles));
  };

  std::vector<std::pair<double, std::int32_t>> ranked;
  for (const auto& [number, uses] : counts) {
    const Term& term = terms_[number];
    if (uses < kMinTitles || uses < kMinShare * std::ssize(titles) || lift(number) < kMinLift) continue;
    if (term.key.size() == 1 || term.key.find_first_not_of("0123456789 .,") == std::string::npos) continue;
    const bool phrase = term.first != kNone;
    if (phrase && (!reads_well(term) || std::min(lift(term.first), lift(term.second)) < kMinLift)) continue;
    const double weight = phrase ? kPhraseWeight : reads_well(term) ? 1 : kFragmentWeight;
    ranked.emplace_back(-weight * uses * std::log(lift(number)), number);
  }
  std::ranges::sort(ranked);

  std::vector<std::int32_t> chosen;
  std::vector<std::string> spellings;
  for (const auto& entry : ranked) {
    if (std::ssize(chosen) == count) break;
    if (std::ranges::any_of(chosen, [&](std::int32_t other) { return overlap(entry.second, other); }))
      continue;
    chosen.push_back(entry.second);
    spellings.push_back(terms_[entry.second].spelling);
  }
  return spellings;
}

}  // namespace carl
