#include "encoder/content.h"

#include <cmath>

#include "encoder/map_lists.h"

namespace carl {
namespace {

std::span<const std::int32_t> head(std::span<const std::int32_t> text, Index max_tokens) {
  return text.first(std::min(std::ssize(text), max_tokens));
}

Index count_heads(const TokenLists& texts, Index max_tokens) {
  Index count = 0;
  for (Index text = 0; text < texts.size(); ++text) count += std::ssize(head(texts[text], max_tokens));
  return count;
}

}  // namespace

Bags make_bags(const TokenLists& texts, const Vocabulary& vocabulary, Index max_tokens, int threads) {
  const auto add = [&](Index begin, Index end, Ragged<WeightedWord>& bags) {
    std::vector<int> counts(vocabulary.size());
    std::vector<WeightedWord> bag;
    for (Index text = begin; text < end; ++text) {
      bag.clear();
      for (const std::int32_t word : head(texts[text], max_tokens)) {
        if (counts[word]++ == 0) bag.push_back({word, 0});
      }
      float squares = 0;
      for (auto& [word, weight] : bag) {
        weight =
            (counts[word] == 1 ? 1 : 1 + std::log(static_cast<float>(counts[word]))) * vocabulary.idf[word];
        squares += weight * weight;
        counts[word] = 0;
      }
      for (WeightedWord& entry : bag) entry.weight /= std::sqrt(squares);
      bags.add(bag);
    }
  };
  return map_lists<WeightedWord>(texts, count_heads(texts, max_tokens), threads, add);
}

Content Content::mapped(ArrayReader& file) {
  Content content{FixedLists<std::int32_t>(file), Bags(file)};
  content.features.resize(file.take_one<std::size_t>());
  for (FixedFeatures& set : content.features) {
    set.cols = file.take_one<Index>();
    set.values = file.take<float>();
    set.row_of_node = file.take<std::int32_t>();
  }
  return content;
}

void Content::save(ArrayWriter& file) const {
  sequences.save(file);
  bags.save(file);
  file.add_one(features.size());
  for (const FixedFeatures& set : features) {
    file.add_one(set.cols);
    file.add(set.values);
    file.add(set.row_of_node);
  }
}

TokenLists cut(const TokenLists& texts, Index max_tokens) {
  TokenLists heads;
  reserve_huge(heads.values, count_heads(texts, max_tokens));
  for (Index text = 0; text < texts.size(); ++text) heads.add(head(texts[text], max_tokens));
  return heads;
}

}  // namespace carl
