#include "encoder/vocabulary.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "encoder/map_lists.h"

namespace carl {

Vocabulary Vocabulary::of(const Corpus& corpus, Index min_texts, Index max_words) {
  std::vector<Index> texts_with(corpus.words.size());
  std::vector<Index> last_seen_in(corpus.words.size(), -1);
  Index texts = 0;
  for (Index text = 0; text < corpus.texts.size(); ++text) {
    texts += corpus.texts[text].empty() ? 0 : 1;
    for (const std::int32_t word : corpus.texts[text]) {
      if (std::exchange(last_seen_in[word], text) != text) ++texts_with[word];
    }
  }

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
