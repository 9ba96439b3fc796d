#include "encoder/content.h"

#include <cmath>

namespace carl {
namespace {

std::span<const std::int32_t> head(std::span<const std::int32_t> text, Index max_tokens) {
  return text.first(std::min(std::ssize(text), max_tokens));
}

}  // namespace

Bags make_bags(const TokenLists& texts, const Vocabulary& vocabulary, Index max_tokens) {
  Bags bags;
  std::vector<int> counts(vocabulary.size());
  std::vector<WeightedWord> bag;
  for (Index text = 0; text < texts.size(); ++text) {
    bag.clear();
    for (const std::int32_t word : head(texts[text], max_tokens)) {
      if (counts[word]++ == 0) bag.push_back({word, 0});
    }
    float squares = 0;
    for (auto& [word, weight] : bag) {
      weight = (1 + std::log(static_cast<float>(counts[word]))) * vocabulary.idf[word];
      squares += weight * weight;
      counts[word] = 0;
    }
    for (WeightedWord& entry : bag) entry.weight /= std::sqrt(squares);
    bags.add(bag);
  }
  return bags;
}

TokenLists cut(const TokenLists& texts, Index max_tokens) {
  TokenLists heads;
  for (Index text = 0; text < texts.size(); ++text) heads.add(head(texts[text], max_tokens));
  return heads;
}

}  // namespace carl
