#include "core/model/word_index.h"

#include <numeric>
#include <utility>

#include "kernels/huge_pages.h"
#include "sampler/parallel.h"

namespace carl {

WordIndex WordIndex::of(const Corpus& corpus, std::span<const NodeId> texts, int threads, Row first) {
  // A counting sort, in parts that each need a count for every word.
  constexpr Index kMostParts = 8;
  const Index parts = std::min<Index>(threads, kMostParts);
  std::vector<std::vector<Index>> places(parts, std::vector<Index>(corpus.words.size()));
  // Calls visit(its part's place for the word, its row, whether the text has had the word before) for each
  // token.
  const auto each_token = [&](const auto& visit) {
    parallel_for(parts, 1, threads, [&](Index part, Index) {
      std::vector<Row> last_seen_in(corpus.words.size(), kNoRow);
      for (Index i = std::ssize(texts) * part / parts; i < std::ssize(texts) * (part + 1) / parts; ++i) {
        const auto row = static_cast<Row>(first + i);
        for (const std::int32_t word : corpus.texts[texts[i]])
          visit(places[part][word], row, std::exchange(last_seen_in[word], row) == row);
      }
    });
  };
  each_token([](Index& count, Row /*row*/, bool is_repeat) { count += is_repeat ? 0 : 1; });
  std::vector<std::int32_t> order(corpus.words.size());
  std::iota(order.begin(), order.end(), 0);
  std::erase_if(order, [&](std::int32_t word) {
    return std::ranges::all_of(places, [&](const auto& counts) { return counts[word] == 0; });
  });
  std::ranges::sort(order, {}, [&](std::int32_t word) -> const std::string& { return corpus.words[word]; });

  // From here on, `places` says where each word's next row goes.
  WordIndex index;
  for (const std::int32_t word : order) {
    index.words.push_back(corpus.words[word]);
    Index end = index.rows.offsets.back();
    for (std::vector<Index>& own : places) end += std::exchange(own[word], end);
    index.rows.offsets.push_back(end);
  }
  index.rows.values = huge_vector<Row>(index.rows.offsets.back());
  index.counts = huge_vector<std::uint8_t>(index.rows.offsets.back());
  each_token([&](Index& place, Row row, bool is_repeat) {
    if (!is_repeat) index.rows.values[place++] = row;
    std::uint8_t& count = index.counts[place - 1];
    if (count < std::numeric_limits<std::uint8_t>::max()) ++count;
  });
  return index;
}

WordIndex WordIndex::of(std::span<const std::string> texts, int threads, Row first) {
  CorpusBuilder builder(threads);
  for (const std::string& text : texts) builder.add(text);
  std::vector<NodeId> all(texts.size());
  std::iota(all.begin(), all.end(), kFirstNode);
  return of(std::move(builder).finish(), all, threads, first);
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
