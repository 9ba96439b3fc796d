#include "core/train/further_weights.h"

#include "core/model/vector_math.h"
#include "core/train/initial_weights.h"
#include "kernels/error.h"
#include "sampler/parallel.h"

namespace carl {

EncoderWeights further_encoder(const TrainingData& data) {
  EncoderWeights encoder = data.earlier->encoder;
  const HostMatrix& old = data.earlier->encoder.words;
  HostMatrix& words = encoder.words;
  // A new word is rare, and starts as long as the rarer half of the old ones are on average.
  std::vector<bool> is_new(old.rows);
  double length = 0;
  Index measured = 0;
  for (Index word = old.rows; word-- > 0;) {
    is_new[word] = inverse_length(old.row(word)) == 0;
    if (is_new[word] || 2 * measured >= old.rows) continue;
    length += 1 / inverse_length(old.row(word));
    ++measured;
  }
  if (measured == 0 && old.rows > 0)
    throw InputError(
        "none of the model's words is left in the vocabulary of the grown data; train from the start");

  // What all texts share says nothing of a word. An even sample of them tells what that is.
  constexpr Index kSampledTexts = 5000;
  std::vector<float> common(old.cols), direction(old.cols), uses(old.rows);
  Index sampled = 0;
  for (Index node = 0, texts = 0; node < data.texts.size(); ++node) {
    const std::span<const std::int32_t> text = data.texts[node];
    const bool in_sample = !text.empty() && texts++ % (1 + data.texts.size() / kSampledTexts) == 0;
    if (!in_sample && std::ranges::none_of(text, [&](std::int32_t word) { return is_new[word]; })) continue;
    std::ranges::fill(direction, 0);
    for (const std::int32_t word : text)
      add_scaled(direction, data.model.vocabulary.idf[word], old.row(word));
    set_length(direction);
    add_scaled(common, in_sample ? 1 : 0, direction);
    sampled += in_sample ? 1 : 0;
    for (const std::int32_t word : text) {
      if (!is_new[word]) continue;
      add_scaled(words.row(word), 1, direction);
      ++uses[word];
    }
  }
  for (Index word = 0; word < old.rows; ++word) {
    if (!is_new[word]) continue;
    add_scaled(words.row(word), -uses[word] / sampled, common);
    set_length(words.row(word), static_cast<float>(length / measured));
  }
  return encoder;
}

HostMatrix further_table(const RunContext& context, const TrainingData& data, const EncoderWeights& encoder) {
  HostMatrix table = random_table(context, data);
  const EarlierModel& earlier = *data.earlier;
  const NodeTypes& types = data.model.types;
  const bool adds_id_embedding = data.model.config.adds_id_embedding();
  const HostMatrix encoded =
      adds_id_embedding ? Encoder(context.backend, encoder).encode_all(data.content) : HostMatrix{};
  parallel_each<NodeId>(table.rows, context.threads, [&](NodeId node) {
    const std::span<float> free = table.row(node);
    const bool learned = types.row_of(node) < earlier.learned[types.type_of(node)];
    const bool is_sum = adds_id_embedding && data.content.has(node);
    if (inverse_length(earlier.trained.row(node)) == 0 || (is_sum && !learned)) return;
    std::ranges::copy(earlier.trained.row(node), free.begin());
    if (is_sum) add_scaled(free, -1, encoded.row(node));
  });
  return table;
}

}  // namespace carl
