// Whether a word is kept, and whether it is new, are close to coin tosses. So the loops over words do not
// branch.
#include "encoder/encoder_batch.h"

#include <bit>
#include <cmath>
#include <utility>

namespace carl {
namespace {

/// Texts fetched ahead of their use, to cover the latency of main memory.
constexpr Index kTextsAhead = 4;
constexpr std::size_t kWordsPerLine = 16;

/// A number for each of these words, which is zero between uses; so nothing may throw while it is in use. A
/// vocabulary is small enough for an array, which is quicker than a hash map, and one for each thread stays
/// in its cache.
std::span<std::int32_t> zeros_by_word(std::span<const std::int32_t> words) {
  thread_local std::vector<std::int32_t> numbers;
  std::int32_t largest = -1;
  for (const std::int32_t word : words) largest = std::max(largest, word);
  if (largest >= std::ssize(numbers)) numbers.resize(largest + 1);
  return numbers;
}

}  // namespace

void EncoderBatch::fill(const Content& content, std::span<const NodeId> nodes, float word_dropout,
                        RandomKey key) {
  for (const NodeId node : nodes) {
    __builtin_prefetch(&content.sequences.offsets[node]);
    __builtin_prefetch(&content.bags.offsets[node]);
  }
  places.host.clear();
  for (std::int32_t place = 0; place < std::ssize(nodes); ++place) {
    if (content.has(nodes[place])) places.host.push_back(place);
  }
  Dropout dropout(word_dropout, key);
  add_sequences(content, nodes, dropout);
  add_bags(content, nodes, dropout);
  add_features(content, nodes);
  use_offsets.host.clear();
  uses.host.clear();
  bags_by_word.offsets.host.clear();
}

/// Puts the places in order too.
void EncoderBatch::add_sequences(const Content& content, std::span<const NodeId> nodes, Dropout& dropout) {
  Index most = 0;
  for (const NodeId node : nodes) most += std::ssize(content.sequences[node]);
  kept_.offsets.assign(1, 0);
  kept_.values.resize(most);
  Index count = 0;
  for (Index i = 0; i < std::ssize(nodes); ++i) {
    const auto ahead = content.sequences[nodes[std::min(i + kTextsAhead, std::ssize(nodes) - 1)]];
    for (std::size_t j = 0; j < ahead.size(); j += kWordsPerLine) __builtin_prefetch(&ahead[j]);
    if (const auto text = content.sequences[nodes[i]]; !text.empty()) {
      kept_.values[count++] = text.front();  // so that no sequence is left empty
      const std::uint8_t* keep = dropout.draw(std::ssize(text) - 1);
      for (const std::int32_t word : text.subspan(1)) {
        kept_.values[count] = word;
        count += *keep++;
      }
    }
    kept_.offsets.push_back(count);
  }
  kept_.values.resize(count);
  const auto length = [&](std::int32_t place) { return std::ssize(kept_[place]); };
  longest = 0;
  for (const std::int32_t place : places.host) longest = std::max(longest, length(place));
  places.host = grouped(
                    longest + 1, places.host, [&](std::int32_t place) { return longest - length(place); },
                    std::identity{})
                    .values;

  offsets.host.assign(1, 0);
  tokens.host.resize(count);
  words.host.resize(count);
  offsets.host.reserve(places.host.size() + 1);

  const std::span<std::int32_t> numbers = zeros_by_word(kept_.values);  // a word's place, counted from 1
  std::int32_t distinct = 0;
  std::int32_t done = 0;
  for (const std::int32_t place : places.host) {
    for (const std::int32_t word : kept_[place]) {
      const std::int32_t is_new = numbers[word] == 0 ? 1 : 0;
      words.host[distinct] = word;
      distinct += is_new;
      tokens.host[done++] = (numbers[word] += is_new * distinct) - 1;
    }
    offsets.host.push_back(done);
  }
  sequence_words = distinct;
  words.host.resize(distinct);
  for (const std::int32_t word : words.host) numbers[word] = 0;
}

void EncoderBatch::add_bags(const Content& content, std::span<const NodeId> nodes, Dropout& dropout) {
  const auto bag_of = [&](Index row) { return content.bags[nodes[places.host[row]]]; };
  Index most = 0;
  for (Index row = 0; row < size(); ++row) most += std::ssize(bag_of(row));
  bags.offsets.host.assign(1, 0);
  bags.columns.host.resize(most);
  bags.values.host.resize(most);
  for (Index row = 0; row < size(); ++row) {
    // A later bag is fetched word by word, as asking for all of it at once would stall.
    const auto ahead = bag_of(std::min(row + kTextsAhead, size() - 1));
    const WeightedWord* fetched = ahead.data();
    const std::int32_t first = bags.offsets.host.back();
    std::int32_t* const columns = bags.columns.host.data() + first;
    float* const values = bags.values.host.data() + first;
    // How many words are kept, and the sum of the squares of their weights.
    const auto take = [&](auto keep) {
      std::int32_t kept = 0;
      float sum = 0;
      for (const auto [word, weight] : bag_of(row)) {
        __builtin_prefetch(fetched);
        fetched += fetched != ahead.data() + ahead.size() ? 1 : 0;
        const std::int32_t keeps = keep();
        columns[kept] = word;
        values[kept] = weight;
        sum += weight * weight * keeps;
        kept += keeps;
      }
      return std::pair(kept, sum);
    };
    auto [count, squares] =
        take([keep = dropout.draw(std::ssize(bag_of(row)))]() mutable { return *keep++; });
    // Dropping every word of a short text would leave a vector with no direction.
    if (squares == 0) std::tie(count, squares) = take([] { return 1; });
    const float scale = 1 / std::sqrt(squares);
    for (float& weight : std::span(values, count)) weight *= scale;
    bags.offsets.host.push_back(first + count);
  }
  bags.columns.host.resize(bags.offsets.host.back());
  bags.values.host.resize(bags.offsets.host.back());
}

void EncoderBatch::add_features(const Content& content, std::span<const NodeId> nodes) {
  features.resize(content.features.size());
  for (std::size_t set = 0; set < features.size(); ++set) {
    auto& [rows, values] = features[set];
    rows.host.clear();
    values.host.clear();
    for (std::int32_t row = 0; row < size(); ++row) {
      const std::int32_t source = content.features[set].row_of_node[nodes[places.host[row]]];
      if (source < 0) continue;
      const auto vector = content.features[set].row(source);
      rows.host.push_back(row);
      values.host.insert(values.host.end(), vector.begin(), vector.end());
    }
  }
}

void EncoderBatch::list_uses() {
  use_offsets.host.assign(sequence_words + 2, 0);
  for (const std::int32_t word : tokens.host) ++use_offsets.host[word + 2];
  std::partial_sum(use_offsets.host.begin(), use_offsets.host.end(), use_offsets.host.begin());
  uses.host.resize(tokens.host.size());
  for (std::int32_t token = 0; const std::int32_t word : tokens.host)
    uses.host[use_offsets.host[word + 1]++] = token++;
  use_offsets.host.pop_back();
}

/// A counting sort by word.
void EncoderBatch::transpose_bags() {
  const std::span<const std::int32_t> columns = bags.columns.host;
  const std::span<const float> values = bags.values.host;
  // Entries go to random places. As one number each, in memory that the thread keeps, they miss the cache
  // less.
  thread_local std::vector<std::uint64_t> kept;
  kept.resize(std::max(kept.size(), columns.size()));
  const std::span entries(kept.data(), columns.size());
  words.host.reserve(sequence_words + columns.size());
  bags_by_word.offsets.host.reserve(sequence_words + columns.size() + 1);

  const std::span<std::int32_t> numbers = zeros_by_word(columns);  // a word's count, and then its next entry
  std::vector<std::uint64_t> unlisted(divide_up(std::ssize(numbers), 64));  // a bit for each word
  for (const std::int32_t word : columns) {
    ++numbers[word];
    unlisted[word >> 6] |= std::uint64_t{1} << (word & 63);
  }
  for (const std::int32_t word : words.host) unlisted[word >> 6] &= ~(std::uint64_t{1} << (word & 63));
  for (std::int32_t first = 0; std::uint64_t bits : unlisted) {
    for (; bits != 0; bits &= bits - 1) words.host.push_back(first + std::countr_zero(bits));
    first += 64;
  }
  bags_by_word.offsets.host.resize(words.host.size() + 1);
  auto next_end = bags_by_word.offsets.host.begin() + 1;
  for (std::int32_t end = 0; const std::int32_t word : words.host)
    *next_end++ = end += std::exchange(numbers[word], end);

  for (Index row = 0; row < size(); ++row) {
    for (Index i = bags.offsets.host[row], end = bags.offsets.host[row + 1]; i < end; ++i)
      entries[numbers[columns[i]]++] =
          static_cast<std::uint64_t>(row) << 32 | std::bit_cast<std::uint32_t>(values[i]);
  }
  for (const std::int32_t word : words.host) numbers[word] = 0;
  bags_by_word.columns.host.resize(entries.size());
  bags_by_word.values.host.resize(entries.size());
  std::ranges::transform(entries, bags_by_word.columns.host.begin(),
                         [](std::uint64_t entry) { return static_cast<std::int32_t>(entry >> 32); });
  std::ranges::transform(entries, bags_by_word.values.host.begin(), [](std::uint64_t entry) {
    return std::bit_cast<float>(static_cast<std::uint32_t>(entry));
  });
}

void EncoderBatch::renumber_words(std::span<const std::int32_t> rows) {
  const std::span<std::int32_t> numbers = zeros_by_word(words.host);
  for (std::size_t i = 0; i < rows.size(); ++i) numbers[words.host[i]] = rows[i];
  for (std::int32_t& word : bags.columns.host) word = numbers[word];
  for (std::int32_t& word : words.host) word = std::exchange(numbers[word], 0);
}

void EncoderBatch::add_to(BatchUpload& upload) {
  for (Staged<std::int32_t>* array : {&places, &words, &offsets, &tokens, &use_offsets, &uses})
    upload.add(*array);
  upload.add(bags);
  upload.add(bags_by_word);
  for (auto& [rows, values] : features) {
    upload.add(rows);
    upload.add(values);
  }
}

GruBatch EncoderBatch::sequences(Input word_table, GruMode mode) const {
  return {.words = word_table,
          .word_rows = words.device.slice(0, sequence_words),
          .offsets = offsets.device,
          .tokens = tokens.device,
          .use_offsets = use_offsets.device,
          .uses = uses.device,
          .longest = longest,
          .mode = mode};
}

}  // namespace carl
