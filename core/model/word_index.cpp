#include "core/model/word_index.h"

#include <numeric>
#include <utility>

#include "kernels/huge_pages.h"
#include "sampler/parallel.h"

namespace carl {

WordIndex WordIndex::of(const Corpus& corpus, std::span<const NodeId> texts, int threads) {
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
        const auto row = static_cast<Row>(i);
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
  index.rows.values = huge_vector<Row>(index.rows.offsets.back(), threads);
  index.counts = huge_vector<std::uint8_t>(index.rows.offsets.back(), threads);
  each_token([&](Index& place, Row row, bool is_repeat) {
    if (!is_repeat) index.rows.values[place++] = row;
    std::uint8_t& count = index.counts[place - 1];
    if (count < std::numeric_limits<std::uint8_t>::max()) ++count;
  });
  return index;
}

WordIndex WordIndex::of(std::span<const std::string> texts, int threads) {
  CorpusBuilder builder(threads);
  for (const std::string& text : texts) builder.add(text);
  std::vector<NodeId> all(texts.size());
  std::iota(all.begin(), all.end(), kFirstNode);
  return of(std::move(builder).finish(), all, threads);
}

std::optional<Index> WordIndex::find(std::string_view word) const {
  const auto found = std::lower_bound(words.begin(), words.end(), word);
  return found != words.end() && *found == word ? std::optional(found - words.begin()) : std::nullopt;
}

void WordIndex::revise(std::span<const Row> new_rows, const WordIndex& part, std::span<const Row> part_rows) {
  std::vector<std::string> all;
  std::ranges::set_union(words, part.words, std::back_inserter(all));
  WordIndex both;
  reserve_huge(both.rows.values, rows.values.size() + part.rows.values.size());
  reserve_huge(both.counts, counts.size() + part.counts.size());
  const auto entries_of = [](const WordIndex& index, const std::string& word, Index& next) {
    if (next == std::ssize(index.words) || index.words[next] != word) return std::pair<Index, Index>();
    ++next;
    return std::pair(index.rows.offsets[next - 1], index.rows.offsets[next]);
  };
  const auto add = [&](Row row, std::uint8_t count) {
    both.rows.values.push_back(row);
    both.counts.push_back(count);
  };
  Index our_word = 0;
  Index their_word = 0;
  for (std::string& word : all) {
    auto [ours, our_end] = entries_of(*this, word, our_word);
    auto [theirs, their_end] = entries_of(part, word, their_word);
    for (; ours < our_end; ++ours) {
      const Row row = new_rows[rows.values[ours]];
      for (; theirs < their_end && part_rows[part.rows.values[theirs]] < row; ++theirs)
        add(part_rows[part.rows.values[theirs]], part.counts[theirs]);
      if (row != kNoRow) add(row, counts[ours]);
    }
    for (; theirs < their_end; ++theirs) add(part_rows[part.rows.values[theirs]], part.counts[theirs]);
    if (std::ssize(both.rows.values) == both.rows.offsets.back()) continue;
    both.words.push_back(std::move(word));
    both.rows.end_list();
  }
  *this = std::move(both);
}

}  // namespace carl
