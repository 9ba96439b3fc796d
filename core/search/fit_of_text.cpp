#include "core/search/fit_of_text.h"

#include <cmath>
#include <ranges>

namespace carl {
namespace {

/// Whether several of the best texts have every word of the query, as happens for a few words on a narrow
/// subject.
bool is_in_several_texts(const FeatureExtractor& extractor) {
  constexpr int kLookedAt = 5;
  const Keywords& keywords = *extractor.sources().keywords;
  const auto has_every_term = [&](const ScoredRow& text) {
    return std::ranges::all_of(extractor.terms(), [&](const Keywords::Term& term) {
      return keywords.impact(text.row, term) > 0 || is_stop_term(keywords, term);
    });
  };
  return extractor.seed().unknown_words == 0 &&
         std::ranges::count_if(extractor.best_by_words() | std::views::take(kLookedAt), has_every_term) > 1;
}

}  // namespace

bool is_off_topic(const FeatureExtractor& extractor) {
  const Seed& seed = extractor.seed();
  const Keywords* const keywords = extractor.sources().keywords;
  if (keywords == nullptr || (seed.form != Form::words && seed.form != Form::text)) return false;
  const Index texts = extractor.sources().model->types.count(extractor.documents());

  auto words = static_cast<double>(seed.unknown_words);
  double weight = words * idf_of(0, texts);
  double familiarity = 0;
  for (const Keywords::Term& term : extractor.terms()) {
    weight += term.weight;
    if (is_stop_term(*keywords, term)) continue;
    ++words;
    double titles = 0;
    for (const Keywords::Spelling& spelling : term.spellings) titles += spelling.names.count;
    familiarity += std::pow(std::log1p(1000 * titles / texts), 2);
  }
  if (words == 0) return false;
  if (2 * seed.unknown_words > words) return true;
  if (!keywords->has_titles()) return false;
  const std::span<const ScoredRow> by_words = extractor.best_by_words();
  if (by_words.empty()) return true;
  const double match = by_words.front().score / weight;
  const auto is_near_too = [&](const ScoredRow& found) {
    return std::ranges::count(extractor.best_by_meaning(), found.row, &ScoredRow::row) > 0;
  };
  const double agreement = std::ranges::count_if(by_words, is_near_too);
  const double fit = 0.27 * familiarity / std::sqrt(words) + 0.91 * std::log(match + 0.01) * std::log(words) +
                     1.48 * std::log1p(agreement);
  return fit < 4.55 && !is_in_several_texts(extractor);
}

}  // namespace carl
