#include "test/kernels/cases.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "test/kernels/device.h"

namespace carl::test {
namespace {

struct Target {
  Output out;
  Write write;
};

Target target(Device& device, const WritingCase& test, Index rows, Index cols) {
  if (test.start) return {device.put(*test.start), Write::add};
  return {device.poisoned(rows, cols), Write::overwrite};
}

Output poisoned_like(Device& device, const Table& table) {
  return device.poisoned(table.rows, table.cols);
}

Table difference(Table after, const Table& before) {
  for (std::size_t i = 0; i < after.values.size(); ++i) after.values[i] -= before.values[i];
  return after;
}

}  // namespace

Results MultiplyCase::run(Device& device) const {
  const auto [out, write] = target(device, *this, rows(), cols());
  device.backend.multiply(device.put(left), device.put(right), transpose, out, write);
  return {{"out", device.get(out)}};
}

Results SumRowsCase::run(Device& device) const {
  const auto [out, write] = target(device, *this, sparse.rows(), table.cols);
  device.backend.sum_rows(device.put(sparse), device.put(table), out, write);
  return {{"out", device.get(out)}};
}

Results SpreadRowsCase::run(Device& device) const {
  const auto [out, write] = target(device, *this, columns, in.cols);
  device.backend.spread_rows(device.put(sparse), device.put(in), out, write);
  return {{"out", device.get(out)}};
}

Results ScatterCase::run(Device& device) const {
  const Output stored = device.put(table);
  device.backend.scatter_rows(device.put(in), device.put(rows), stored);
  return {{"table", device.get(stored)}};
}

Results JoinCase::run(Device& device) const {
  const JoinedRows rows{device.put(first), device.put(first_rows), device.put(second),
                        device.put(second_rows), unit};
  const Output out = poisoned_like(device, out_gradient);
  const JoinedGradients gradients{poisoned_like(device, out_gradient),
                                  device.put(Table(first_rows.empty() ? 0 : first.rows, first.cols))};
  device.backend.join_rows(rows, out);
  device.backend.join_rows_backward(rows, device.put(out_gradient), gradients);
  return {{"out", device.get(out)},
          {"sums gradient", device.get(gradients.sums)},
          {"first gradient", device.get(gradients.first)}};
}

Results TransformerCase::run(Device& device) const {
  TokenBatch batch{device.put(offsets), 0, device.put(states)};
  for (std::size_t i = 1; i < offsets.size(); ++i)
    batch.longest = std::max<Index>(batch.longest, offsets[i] - offsets[i - 1]);
  device.backend.transformer_layer(TransformerLayer::packed(device.put(weights).data, shape), batch);
  return {{"states", device.get(batch.states)}};
}

Results TopKCase::run(Device& device) const {
  const Matrix<std::int32_t> columns = device.poisoned_ids(scores.rows, k);
  const Output values = device.poisoned(scores.rows, k);
  device.backend.top_k(device.put(scores), columns, values);
  return {{"columns", device.get(columns)}, {"values", device.get(values)}};
}

Results AdamCase::run(Device& device) const {
  std::vector<AdamUpdate> updates(copies);
  for (AdamUpdate& update : updates) {
    update = {{device.put(values), device.put(mean), device.put(variance)},
              settings,
              device.put(gradient),
              rows.has_value(),
              device.put(rows.value_or(Ids{})),
              spread ? device.put(*spread) : SparseRows{},
              device.put(source)};
  }
  device.backend.adam(updates);
  const AdamState& state = updates.back().state;
  return {{"values", device.get(state.values)},
          {"mean", device.get(state.mean)},
          {"variance", device.get(state.variance)}};
}

GruCase make_gru(Ids lengths, Index dim, Index word_dim, Index words, std::uint64_t seed) {
  Draw draw(seed);
  std::ranges::sort(lengths, std::greater());
  GruCase test;
  test.input = draw.table(3 * dim, word_dim, 1.5 / std::sqrt(word_dim));
  test.recurrent = draw.table(3 * dim, dim, 1.5 / std::sqrt(dim));
  test.bias = draw.table(3 * dim, 1, 0.5);
  test.words = draw.table(words, word_dim);
  test.offsets = offsets_of(lengths);
  test.tokens = draw.ids(test.offsets.back(), words);
  test.out_gradient = draw.table(std::ssize(lengths), dim);
  return test;
}

Results GruCase::run(Device& device) const {
  // The words lie backwards in their table, between rows that must not be read.
  Table table(2 * words.rows, words.cols, kNan);
  Ids word_rows;
  Ids use_offsets{0};
  Ids uses(tokens.size());
  std::iota(uses.begin(), uses.end(), 0);
  const auto word_at = [&](std::int32_t token) { return tokens[token]; };
  std::ranges::stable_sort(uses, {}, word_at);
  for (std::int32_t word = 0; word < words.rows; ++word) {
    word_rows.push_back(static_cast<std::int32_t>(table.rows - 1 - Index{2} * word));
    for (Index j = 0; j < words.cols; ++j) table(word_rows.back(), j) = words(word, j);
    use_offsets.push_back(
        static_cast<std::int32_t>(std::ranges::upper_bound(uses, word, {}, word_at) - uses.begin()));
  }
  GruBatch batch{.weights = {device.put(input), device.put(recurrent), device.put(bias).flat()},
                 .words = device.put(table),
                 .word_rows = device.put(word_rows),
                 .offsets = device.put(offsets),
                 .tokens = device.put(tokens),
                 .use_offsets = device.put(use_offsets),
                 .uses = device.put(uses),
                 .longest = offsets.size() > 1 ? offsets[1] : 0,
                 .mode = mode};
  batch.workspace = device.workspace(device.backend.gru_workspace_bytes(batch.shape(), mode));
  const Output out = device.poisoned(batch.shape().texts, recurrent.cols);
  device.backend.gru_forward(batch, out);
  Results results{{"out", device.get(out)}};
  if (mode == GruMode::inference) return results;

  const Output bias_gradient = poisoned_like(device, bias);
  const GruGradients gradients{
      .weights = {poisoned_like(device, input), poisoned_like(device, recurrent), bias_gradient.flat()},
      .words = word_gradients ? poisoned_like(device, words) : Output{}};
  device.backend.gru_backward(batch, device.put(out_gradient), gradients);
  results["input gradient"] = device.get(gradients.weights.input);
  results["recurrent gradient"] = device.get(gradients.weights.recurrent);
  results["bias gradient"] = device.get(bias_gradient);
  if (word_gradients) results["words gradient"] = device.get(gradients.words);
  return results;
}

Results TripletCase::run(Device& device) const {
  const TripletLoss task{.vectors = device.put(vectors),
                         .triplets = {device.put(triplets).data, std::ssize(triplets) / 3, 3},
                         .scale = scale,
                         .gradient = poisoned_like(device, vectors),
                         .loss = device.put_loss()};
  device.backend.triplet_loss(task);
  return {{"loss", device.get(task.loss)}, {"vectors gradient", device.get(task.gradient)}};
}

Results GaussianCase::run(Device& device) const {
  const GaussianLoss task{.vectors = device.put(vectors),
                          .encoded = device.put(encoded),
                          .rows = device.put(rows),
                          .weights = device.put(weights).flat(),
                          .vectors_gradient = device.put(start),
                          .encoded_gradient = poisoned_like(device, encoded),
                          .loss = device.put_loss()};
  device.backend.gaussian_loss(task);
  return {{"loss", device.get(task.loss)},
          {"vectors gradient", device.get(task.vectors_gradient)},
          {"encoded gradient", device.get(task.encoded_gradient)}};
}

Results SoftmaxCase::run(Device& device) const {
  const SoftmaxLoss task{.queries = device.put(queries),
                         .keys = keys ? device.put(*keys) : Output{},
                         .groups = device.put(groups),
                         .bias = device.put(bias).flat(),
                         .targets = device.put(targets),
                         .temperature = temperature,
                         .queries_gradient = frozen_queries ? Output{} : poisoned_like(device, queries),
                         .keys_gradient = keys ? poisoned_like(device, *keys) : Output{},
                         .loss = device.put_loss()};
  device.backend.softmax_loss(task);
  Results results{{"loss", device.get(task.loss)}};
  if (!frozen_queries) results["queries gradient"] = device.get(task.queries_gradient);
  if (keys) results["keys gradient"] = device.get(task.keys_gradient);
  return results;
}

Results SkipGramCase::run(Device& device) const {
  const Output stored = device.put(centres);
  const SkipGramBatch batch{
      .centres = stored,
      .contexts = contexts ? device.put(*contexts) : stored,
      .offsets = device.put(offsets),
      .ids = device.put(ids),
      .negatives = {device.put(negatives).data, std::ssize(offsets) - 1, negative_count},
      .window = window,
      .negative_weight = negative_weight,
      .rate = rate,
      .max_uses = max_uses,
      .loss = with_loss ? device.put_loss() : nullptr};
  device.backend.skip_gram(batch);
  Results results{{"centres move", difference(device.get(batch.centres), centres)}};
  if (contexts) results["contexts move"] = difference(device.get(batch.contexts), *contexts);
  if (with_loss) results["loss"] = device.get(batch.loss);
  return results;
}

}  // namespace carl::test
