#include "encoder/encoder_batch.h"

#include <cmath>

namespace carl {

void EncoderBatch::fill(const Content& content, std::span<const NodeId> nodes, float word_dropout,
                        RandomKey key) {
  places.host.clear();
  for (std::int32_t place = 0; place < std::ssize(nodes); ++place) {
    if (content.has(nodes[place])) places.host.push_back(place);
  }
  Random random(key);
  kept_.clear();
  for (const NodeId node : nodes) {
    for (const std::int32_t word : content.sequences[node]) {
      // The first token stays, so that no sequence is left empty.
      const bool first = std::ssize(kept_.values) == kept_.offsets.back();
      if (first || word_dropout == 0 || random.uniform() >= word_dropout) kept_.values.push_back(word);
    }
    kept_.end_list();
  }
  const auto length = [&](std::int32_t place) { return std::ssize(kept_[place]); };
  std::ranges::stable_sort(places.host, std::greater{}, length);
  longest = places.host.empty() ? 0 : length(places.host.front());

  for (const std::int32_t word : words.host) place_of_word_[word] = -1;
  words.host.clear();
  offsets.host.assign(1, 0);
  tokens.host.clear();
  for (const std::int32_t place : places.host) {
    for (const std::int32_t word : kept_[place]) tokens.host.push_back(place_of(word));
    offsets.host.push_back(static_cast<std::int32_t>(tokens.host.size()));
  }
  sequence_words = std::ssize(words.host);

  bags.clear();
  for (const std::int32_t place : places.host) add_bag(content.bags[nodes[place]], word_dropout, random);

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

std::int32_t EncoderBatch::place_of(std::int32_t word) {
  if (word >= std::ssize(place_of_word_)) place_of_word_.resize(word + 1, -1);
  if (place_of_word_[word] < 0) {
    place_of_word_[word] = static_cast<std::int32_t>(words.host.size());
    words.host.push_back(word);
  }
  return place_of_word_[word];
}

void EncoderBatch::add_bag(std::span<const WeightedWord> bag, float dropout, Random& random) {
  float squares = 0;
  for (const auto [word, weight] : bag) {
    if (dropout > 0 && random.uniform() < dropout) continue;
    bags.add(place_of(word), weight);
    squares += weight * weight;
  }
  // Dropping every word of a short text would leave a vector with no direction.
  if (squares == 0 && !bag.empty()) return add_bag(bag, 0, random);
  const float scale = 1 / std::sqrt(squares);
  for (float& weight : std::span(bags.values.host).subspan(bags.offsets.host.back())) weight *= scale;
  bags.end_row();
}

void EncoderBatch::add_to(BatchUpload& upload) {
  for (Staged<std::int32_t>* array : {&places, &words, &offsets, &tokens}) upload.add(*array);
  upload.add(bags);
  for (auto& [rows, values] : features) {
    upload.add(rows);
    upload.add(values);
  }
}

}  // namespace carl
