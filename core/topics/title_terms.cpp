#include "core/topics/title_terms.h"

#include <unicode/brkiter.h>
#include <unicode/utext.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <stdexcept>
#include <unordered_map>

#include "encoder/icu_status.h"
#include "encoder/tokeniser.h"

namespace carl {
namespace {

/// A term's score in a group is weight * share * log(lift)^kSpecificity, where it is in that share of the
/// group's titles, which is `lift` times its share of all. A power above 1 prefers a group's own terms to
/// frequent ones.
constexpr double kSpecificity = 1.5;
constexpr double kMinScore = 0.08;
constexpr Index kMinTitles = 3;
/// Two uses of a word share a topic this much more often than two titles do (Morisita's index). Words like
/// "of" are spread evenly, so no list of them is needed.
constexpr double kMinConcentration = 1.3;
/// A term whose last word seldom ends a title, as an adjective does not, is a fragment.
constexpr double kMinEndings = 0.03;
constexpr double kFragmentWeight = 0.5;
/// A phrase says more than a word, though it is rarer.
constexpr double kPhraseWeight = 2.5;
/// The spelling with the fewest capitals is taken, among those with this share of the commonest one's uses.
constexpr double kMinSpellingShare = 0.08;

struct Word {
  std::string_view text;
  bool follows = false;  ///< whether nothing but a space stands between it and the last
  bool ends = true;      ///< whether the title ends there, or punctuation follows
};

/// Unlike the tokeniser, this keeps a word's spelling, and keeps compounds such as Yang-Mills and SU(2)
/// whole.
class Splitter {
 public:
  Splitter() : breaks_(icu::BreakIterator::createWordInstance(icu::Locale::getRoot(), status_)) {}

  std::vector<Word> words_of(std::string_view title) {
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the length follows
    const icu::LocalUTextPointer text(utext_openUTF8(nullptr, title.data(), std::ssize(title), &status_));
    require_icu(status_);
    breaks_->setText(text.getAlias(), status_);
    std::vector<Word> words;
    for (int begin = 0, last = 0, end = breaks_->next(); end != icu::BreakIterator::DONE;
         begin = end, end = breaks_->next()) {
      const std::string_view gap = title.substr(last, begin - last);
      if (breaks_->getRuleStatus() < UBRK_WORD_NONE_LIMIT || gap.ends_with('\\')) continue;  // or TeX
      const bool bracketed = gap == "(" && title.substr(end).starts_with(')');
      if (!words.empty() && (gap == "-" || gap == "/" || gap == "=" || bracketed)) {
        words.back().text = {words.back().text.begin(), title.begin() + end + (bracketed ? 1 : 0)};
      } else {
        if (!words.empty()) words.back().ends = !gap.empty() && !gap.starts_with(' ');
        words.push_back({title.substr(begin, end - begin), !words.empty() && (gap.empty() || gap == " ")});
      }
      last = static_cast<int>(words.back().text.end() - title.begin());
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

bool alike(std::string a, std::string b) {
  for (std::string* term : {&a, &b}) std::erase_if(*term, [](char c) { return c == '-' || c == ' '; });
  const auto shared = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
  const bool is_plural = a + 's' == b || b + 's' == a;
  return a == b || is_plural || (shared >= 4 && shared + 3 >= std::max(a.size(), b.size()));
}

TitleTerms::TitleTerms(std::span<const std::string_view> titles, std::span<const int> topics) {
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
      if (words[i].ends) ++terms_[word].endings;
      previous = word;
    }
    std::ranges::sort(found);
    found.erase(std::unique(found.begin(), found.end()), found.end());
    for (const std::int32_t term : found) ++terms_[term].titles;
    terms_of_.add(found);
  }
  for (std::size_t i = 0; i < terms_.size(); ++i) {
    Term& term = terms_[i];  // a phrase comes after its words
    term.spelling = plainest(spellings[i]);
    // A word's own uses know its capitals better than a phrase's few do, but the N of "large N" has no
    // others.
    if (term.first != kNone && term.key.find(' ') != std::string::npos && terms_[term.first].key.size() > 1 &&
        terms_[term.second].key.size() > 1) {
      term.spelling = terms_[term.first].spelling + ' ' + terms_[term.second].spelling;
    }
  }
  mark_topical(topics);
}

void TitleTerms::mark_topical(std::span<const int> topics) {
  std::map<int, std::vector<Index>> titles_of;
  for (Index title = 0; title < terms_of_.size(); ++title) titles_of[topics[title]].push_back(title);
  std::vector<double> pairs(
      terms_.size());  // that share a topic, each divided by that topic's share of titles
  for (const auto& [topic, titles] : titles_of) {
    for (const auto& [term, uses] : count_terms(titles))
      pairs[term] += uses * (uses - 1.0) * terms_of_.size() / std::ssize(titles);
  }
  for (std::size_t i = 0; i < terms_.size(); ++i)
    terms_[i].topical = pairs[i] > kMinConcentration * terms_[i].titles * (terms_[i].titles - 1.0);
}

std::map<std::int32_t, Index> TitleTerms::count_terms(std::span<const Index> titles) const {
  std::map<std::int32_t, Index> counts;
  for (const Index title : titles) {
    for (const std::int32_t term : terms_of_[title]) ++counts[term];
  }
  return counts;
}

double TitleTerms::weight(const Term& term) const {
  const bool phrase = term.first != kNone;
  const Term& first = phrase ? terms_[term.first] : term;
  const Term& last = phrase ? terms_[term.second] : term;
  const bool symbol = std::max(first.key.size(), last.key.size()) == 1 || term.key.ends_with('_') ||
                      first.key.find_first_not_of("0123456789.,") == std::string::npos;
  if (symbol || !first.topical || !last.topical) return 0;
  if (last.endings < kMinEndings * last.titles) return phrase ? 0 : kFragmentWeight;
  return phrase ? kPhraseWeight : 1;
}

bool TitleTerms::overlap(std::int32_t a, std::int32_t b) const {
  if (alike(terms_[a].key, terms_[b].key)) return true;
  if (terms_[a].first != kNone) return overlap(terms_[a].first, b) || overlap(terms_[a].second, b);
  return terms_[b].first != kNone && overlap(b, a);
}

std::vector<std::string> TitleTerms::best(std::span<const Index> titles, Index count) const {
  std::vector<std::pair<double, std::int32_t>> ranked;
  for (const auto& [number, uses] : count_terms(titles)) {
    const Term& term = terms_[number];
    const double share = static_cast<double>(uses) / std::ssize(titles);
    const double lift = share * terms_of_.size() / term.titles;
    const double score = weight(term) * share * std::pow(std::log(std::max(lift, 1.0)), kSpecificity);
    if (uses >= kMinTitles && score >= kMinScore) ranked.emplace_back(-score, number);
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
