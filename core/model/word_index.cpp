#include "core/model/word_index.h"

#include <numeric>
#include <utility>

namespace carl {

WordIndex WordIndex::of(const Corpus& corpus, std::span<const NodeId> texts, Row first) {
  std::vector<Index> places(corpus.words.size());
  std::vector<NodeId> last_seen_in(corpus.words.size(), kNoNode);
  for (const NodeId text : texts) {
    for (const std::int32_t word : corpus.texts[text])
      places[word] += std::exchange(last_seen_in[word], text) != text ? 1 : 0;
  }
  std::vector<std::int32_t> order(places.size());
  std::iota(order.begin(), order.end(), 0);
  std::erase_if(order, [&](std::int32_t word) { return places[word] == 0; });
  std::ranges::sort(order, {}, [&](std::int32_t word) -> const std::string& { return corpus.words[word]; });

  // From here on, `places` says where each word's next row goes.
  WordIndex index;
  for (const std::int32_t word : order) {
    index.words.push_back(corpus.words[word]);
    const Index begin = index.rows.offsets.back();
    index.rows.offsets.push_back(begin + std::exchange(places[word], begin));
  }
  index.rows.values.resize(index.rows.offsets.back());
  index.counts.resize(index.rows.offsets.back());
  std::ranges::fill(last_seen_in, kNoNode);
  Row row = first;
  for (const NodeId text : texts) {
    for (const std::int32_t word : corpus.texts[text]) {
      if (std::exchange(last_seen_in[word], text) != text) index.rows.values[places[word]++] = row;
      std::uint8_t& count = index.counts[places[word] - 1];
      if (count < std::numeric_limits<std::uint8_t>::max()) ++count;
    }
    ++row;
  }
  return index;
}

WordIndex WordIndex::of(std::span<const std::string> texts, int threads, Row first) {
  CorpusBuilder builder(threads);
  for (const std::string& text : texts) builder.add(text);
  std::vector<NodeId> all(texts.size());
  std::iota(all.begin(), all.end(), kFirstNode);
  return of(std::move(builder).finish(), all, first);
}

std::optional<Index> WordIndex::find(std::string_view word) const {
  const auto found = std::lower_bound(words.begin(), words.end(), word);
  return found != words.end() && *found == word ? std::optional(found - words.begin()) : std::nullopt;
}

void WordIndex::append(const WordIndex& later) {
  WordIndex both;
  std::ranges::set_union(words, later.words, std::back_inserter(both.words));
  for (const std::string& word : both.words) {
    for (const WordIndex* part : {&std::as_const(*this), &later}) {
      const std::optional<Index> found = part->find(word);
      if (!found) continue;
      const std::span<const Row> theirs = part->rows[*found];
      both.rows.values.insert(both.rows.values.end(), theirs.begin(), theirs.end());
      std::copy_n(part->counts.begin() + part->rows.offsets[*found], theirs.size(),
                  std::back_inserter(both.counts));
    }
    both.rows.end_list();
  }
  *this = std::move(both);
}

}  // namespace carl
