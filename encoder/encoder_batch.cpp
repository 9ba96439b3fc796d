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

template <class T>
void prefetch_list(std::span<const T> list) {
  constexpr std::size_t kPerLine = 64 / sizeof(T);
  for (std::size_t i = 0; i < list.size(); i += kPerLine) __builtin_prefetch(&list[i]);
}

/// A number for each of these words, which is zero between uses. A vocabulary is small enough for an array,
/// which is quicker than a hash map, and one for each thread stays in its cache.
std::span<std::int32_t> zeros_by_word(std::span<const std::int32_t> words) {
  thread_local std::vector<std::int32_t> numbers;
  std::int32_t largest = -1;
  for (const std::int32_t word : words) largest = std::max(largest, word);
  if (largest >= std::ssize(numbers)) numbers.resize(largest + 1);
  return numbers;
}

}  // namespace

/// The draws of Random(key), made many at a time so that their multiplications overlap.
class EncoderBatch::Dropout {
 public:
  Dropout(float chance, RandomKey key)
      : key_(key), least_kept_(static_cast<std::uint32_t>(std::ceil(chance * 0x1p24F))) {}

  /// 1 for each word to keep, and 0 for the others. Valid until the next call.
  const std::uint8_t* draw(Index count) {
    constexpr Index kLeastDraws = 1024;
    if (used_ + count > std::ssize(keeps_)) {
      keeps_.erase(keeps_.begin(), keeps_.begin() + std::exchange(used_, 0));
      const Index first = std::ssize(keeps_);
      keeps_.resize(first + round_up(count - first, kLeastDraws), 1);
      if (least_kept_ > 0) fill(std::span(keeps_).subspan(first));
    }
    return keeps_.data() + std::exchange(used_, used_ + count);
  }

 private:
  void fill(std::span<std::uint8_t> keeps) {
    const Index first = std::exchange(next_block_, next_block_ + std::ssize(keeps) / 4);
    // Copies, since a store of a byte could otherwise change any member.
    const RandomKey key = key_;
    const std::uint32_t least = least_kept_;
    for (Index i = 0; i < std::ssize(keeps) / 4; ++i) {
      const PhiloxBlock words = key.block(first + i);
      for (Index j = 0; j < 4; ++j) keeps[4 * i + j] = words[j] >> 8 >= least ? 1 : 0;
    }
  }

  RandomKey key_;
  std::uint32_t least_kept_;  ///< of the 24 bits that unit_float reads
  Index next_block_ = 0;
  std::vector<std::uint8_t> keeps_;
  Index used_ = 0;
};

void EncoderBatch::fill(const Content& content, std::span<const NodeId> nodes, float word_dropout,
                        RandomKey key) {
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
  bags_by_word.clear();
}

/// Puts the places in order too.
void EncoderBatch::add_sequences(const Content& content, std::span<const NodeId> nodes, Dropout& dropout) {
  Index most = 0;
  for (const NodeId node : nodes) most += std::ssize(content.sequences[node]);
  kept_.offsets.assign(1, 0);
  kept_.values.resize(most);
  Index count = 0;
  for (Index i = 0; i < std::ssize(nodes); ++i) {
    if (i + kTextsAhead < std::ssize(nodes)) prefetch_list(content.sequences[nodes[i + kTextsAhead]]);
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
  if (count > 0) std::ranges::stable_sort(places.host, std::greater{}, length);
  longest = places.host.empty() ? 0 : length(places.host.front());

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
    if (row + kTextsAhead < size()) prefetch_list(bag_of(row + kTextsAhead));
    const std::int32_t first = bags.offsets.host.back();
    std::int32_t* const columns = bags.columns.host.data() + first;
    float* const values = bags.values.host.data() + first;
    // How many words are kept, and the sum of the squares of their weights.
    const auto take = [&](auto keep) {
      std::int32_t kept = 0;
      float sum = 0;
      for (const auto [word, weight] : bag_of(row)) {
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
      const auto vector = content.features[set].values.row(source);
      rows.host.push_back(row);
      values.host.insert(values.host.end(), vector.begin(), vector.end());
    }
  }
}

/// Two counting sorts.
void EncoderBatch::list_uses() {
  use_offsets.host.assign(sequence_words + 2, 0);
  for (const std::int32_t word : tokens.host) ++use_offsets.host[word + 2];
  std::partial_sum(use_offsets.host.begin(), use_offsets.host.end(), use_offsets.host.begin());
  uses.host.resize(tokens.host.size());
  for (std::int32_t token = 0; const std::int32_t word : tokens.host)
    uses.host[use_offsets.host[word + 1]++] = token++;
  use_offsets.host.pop_back();

  const std::vector<std::int32_t>& columns = bags.columns.host;
  const std::span<std::int32_t> numbers = zeros_by_word(columns);  // a word's count, and then its next entry
  std::vector<std::uint64_t> present(divide_up(std::ssize(numbers), 64));
  std::vector<std::int32_t>& starts = bags_by_word.offsets.host;
  words.host.reserve(words.host.size() + columns.size());
  starts.reserve(words.host.capacity() + 1);
  bags_by_word.columns.host.resize(columns.size());
  bags_by_word.values.host.resize(columns.size());
  // Entries go to random places. Side by side and in memory that the thread keeps, that misses the cache
  // less.
  thread_local std::vector<std::pair<std::int32_t, float>> entries;
  entries.resize(std::max(entries.size(), columns.size()));
  for (const std::int32_t word : columns) {
    ++numbers[word];
    present[word >> 6] |= std::uint64_t{1} << (word & 63);
  }
  const auto make_room = [&](std::int32_t word) {
    starts.push_back(starts.back() + std::exchange(numbers[word], starts.back()));
  };
  for (const std::int32_t word : words.host) {
    make_room(word);
    present[word >> 6] &= ~(std::uint64_t{1} << (word & 63));
  }
  for (std::int32_t first = 0; std::uint64_t bits : present) {
    for (; bits != 0; bits &= bits - 1) make_room(words.host.emplace_back(first + std::countr_zero(bits)));
    first += 64;
  }
  for (std::int32_t row = 0; row < size(); ++row) {
    for (Index i = bags.offsets.host[row], end = bags.offsets.host[row + 1]; i < end; ++i) {
      entries[numbers[columns[i]]++] = {row, bags.values.host[i]};
    }
  }
  for (std::size_t i = 0; i < columns.size(); ++i)
    std::tie(bags_by_word.columns.host[i], bags_by_word.values.host[i]) = entries[i];
  for (const std::int32_t word : words.host) numbers[word] = 0;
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
