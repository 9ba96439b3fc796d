#include "encoder/vocabulary.h"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <utility>

#include "encoder/map_lists.h"

namespace carl {
namespace {

/// For each word, how many texts have it.
std::vector<Index> count_texts_with(const Corpus& corpus, int threads) {
  constexpr Index kPiecesPerThread = 4;  // as the texts of a type may all be empty
  constexpr Index kFewestTexts = 4096;
  const Index grain = std::max(kFewestTexts, divide_up(corpus.texts.size(), kPiecesPerThread * threads));
  std::vector<Index> all(corpus.words.size());
  std::mutex adding;
  parallel_for(corpus.texts.size(), grain, threads, [&](Index begin, Index end) {
    struct Tally {
      std::int32_t texts = 0;
      std::int32_t last_text = -1;
    };
    std::vector<Tally> tallies(corpus.words.size());
    for (auto text = static_cast<std::int32_t>(begin); text < end; ++text) {
      for (const std::int32_t word : corpus.texts[text])
        tallies[word].texts += std::exchange(tallies[word].last_text, text) != text ? 1 : 0;
    }
    const std::scoped_lock lock(adding);
    for (std::size_t word = 0; word < all.size(); ++word) all[word] += tallies[word].texts;
  });
  return all;
}

}  // namespace

Vocabulary Vocabulary::of(const Corpus& corpus, Index min_texts, Index max_words, int threads) {
  const std::vector<Index> texts_with = count_texts_with(corpus, threads);
  Index texts = 0;
  for (Index text = 0; text < corpus.texts.size(); ++text) texts += corpus.texts[text].empty() ? 0 : 1;

  std::vector<std::int32_t> kept;
  for (std::int32_t word = 0; word < std::ssize(corpus.words); ++word) {
    if (texts_with[word] >= min_texts) kept.push_back(word);
  }
  std::ranges::stable_sort(kept, std::greater{}, [&](std::int32_t word) { return texts_with[word]; });
  kept.resize(std::min(std::ssize(kept), max_words));

  Vocabulary vocabulary;
  for (const std::int32_t word : kept) {
    vocabulary.words.push_back(corpus.words[word]);
    vocabulary.idf.push_back(static_cast<float>(std::log((1.0 + texts) / texts_with[word])));
  }
  return vocabulary;
}

TokenLists Vocabulary::translate(const Corpus& corpus, int threads) const {
  return Translator(*this)(corpus, threads);
}

TokenLists Translator::operator()(const Corpus& corpus, int threads) const {
  std::vector<std::int32_t> ours(corpus.words.size());
  std::ranges::transform(corpus.words, ours.begin(),
                         [&](std::string_view word) { return value_or(numbers_, word, -1); });

  const auto add = [&](Index begin, Index end, TokenLists& texts) {
    for (Index text = begin; text < end; ++text) {
      for (const std::int32_t word : corpus.texts[text]) {
        if (ours[word] >= 0) texts.values.push_back(ours[word]);
      }
      texts.end_list();
    }
  };
  return map_lists<std::int32_t>(corpus.texts, std::ssize(corpus.texts.values), threads, add);
}

}  // namespace carl
