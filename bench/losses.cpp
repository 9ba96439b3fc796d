// The triplet loss, the softmax loss and the Gaussian regulariser.
#include <fmt/format.h>

#include "bench/step.h"

namespace carl::bench {
namespace {

constexpr double kRowBytes = kDim * sizeof(float);
constexpr float kUnitBound = 0.15F;  // makes a row about one long

Buffer<double> new_loss(Backend& backend) {
  return {backend, std::vector<double>(1)};
}

Table widen(const std::vector<float>& values) {
  Table table(std::ssize(values));
  std::ranges::copy(values, table.values.begin());
  return table;
}

void time_triplets(Suite& suite, Index rows, const Ids& triplets) {
  Backend& backend = suite.backend;
  const Index count = std::ssize(triplets) / 3;
  const Buffer<float> vectors = suite.random(rows, kDim, kUnitBound);
  const Buffer<float> gradient = poisoned(backend, rows, kDim);
  const Buffer<std::int32_t> indices(backend, triplets, 3);
  const Buffer<double> loss = new_loss(backend);
  const TripletLoss task{vectors.matrix(), indices.matrix(), 1.0F / count, gradient.matrix(), loss.data()};

  backend.triplet_loss(task);
  test::TripletCase wanted;
  wanted.vectors = fetch(backend, task.vectors);
  wanted.triplets = triplets;
  wanted.scale = task.scale;
  require_close(
      {{"loss", fetch(backend, loss.matrix())}, {"vectors gradient", fetch(backend, task.gradient)}},
      wanted.reference(), kSingleError);

  // Two dot products and four scaled additions for each triplet; each row is read once and written once.
  suite.add({"triplet loss", fmt::format("{} triplets over {} rows", count, rows),
             suite.time([&] { backend.triplet_loss(task); }), static_cast<double>(count), "triplets",
             12.0 * kDim * count, 2 * kRowBytes * rows + 12.0 * count});
}

}  // namespace

void triplet_loss(Suite& suite) {
  StepBatch batch(suite.backend);
  Sampled(suite, "paper", suite.shapes.step_walks.back()).sampler.fill(0, batch);
  time_triplets(suite, batch.rows(), batch.triplets.host);
  // A step uses each row many times, from the cache. With each row used once, memory is the limit.
  const Index rows = suite.shapes.rows / 3 * 3;
  time_triplets(suite, rows, test::Draw(1).distinct_ids(rows, rows));
}

void softmax_loss(Suite& suite) {
  Backend& backend = suite.backend;
  StepBatch batch(backend);
  Sampled(suite, "fast", suite.shapes.softmax_walks).sampler.fill(0, batch);
  batch.upload.send();
  const Index rows = batch.rows();
  const Buffer<float> queries = suite.random(rows, kDim, kUnitBound);
  const Buffer<float> gradient = poisoned(backend, rows, kDim);
  const Buffer<double> loss = new_loss(backend);
  const SoftmaxLoss task{.queries = queries.matrix(),
                         .groups = batch.type_offsets.device,
                         .bias = batch.bias.device,
                         .targets = batch.contexts.device(),
                         .temperature = 0.125F,
                         .queries_gradient = gradient.matrix(),
                         .loss = loss.data()};

  backend.softmax_loss(task);
  test::SoftmaxCase wanted;
  wanted.queries = fetch(backend, task.queries);
  wanted.groups = batch.type_offsets.host;
  wanted.bias = widen(batch.bias.host);
  wanted.targets = {batch.contexts.offsets.host, batch.contexts.columns.host,
                    widen(batch.contexts.values.host)};
  wanted.temperature = task.temperature;
  require_close(
      {{"loss", fetch(backend, loss.matrix())}, {"queries gradient", fetch(backend, gradient.matrix())}},
      wanted.reference(), suite.product_error());

  // Half a product for the symmetric logits, and one for the gradient; the logits are written and read.
  suite.add({"softmax loss", fmt::format("{0} x {0} logits", rows),
             suite.time([&] { backend.softmax_loss(task); }), static_cast<double>(rows), "rows",
             suite.tensor_cores() ? 0 : 3.0 * kDim * rows * rows, 8.0 * rows * rows});
}

void regulariser(Suite& suite) {
  Backend& backend = suite.backend;
  const Index count = suite.shapes.rows;
  const Ids rows = test::Draw(2).distinct_ids(count, 2 * count);
  const Buffer<std::int32_t> indices(backend, rows);
  const Buffer<float> vectors = suite.random(2 * count, kDim);
  const Buffer<float> vectors_gradient = suite.random(2 * count, kDim);
  const Buffer<float> encoded = suite.random(count, kDim);
  const Buffer<float> encoded_gradient = poisoned(backend, count, kDim);
  const Buffer<float> weights = suite.random(count, 1);
  const Buffer<double> loss = new_loss(backend);
  const GaussianLoss task{vectors.matrix(), encoded.matrix(),          indices.span(),
                          weights.span(),   vectors_gradient.matrix(), encoded_gradient.matrix(),
                          loss.data()};

  const Ids sample = spread_sample(64, count);
  const Ids sampled_rows = pick(rows, sample);
  test::GaussianCase wanted;
  wanted.vectors = fetch(backend, task.vectors, sampled_rows);
  wanted.encoded = fetch(backend, task.encoded, sample);
  wanted.rows = spread_sample(std::ssize(sample), std::ssize(sample));
  wanted.weights = fetch(backend, weights.matrix(), sample);
  wanted.start = fetch(backend, task.vectors_gradient, sampled_rows);
  backend.gaussian_loss(task);
  require_close({{"vectors gradient", fetch(backend, task.vectors_gradient, sampled_rows)},
                 {"encoded gradient", fetch(backend, task.encoded_gradient, sample)}},
                wanted.reference(), kSingleError);

  // Three rows are read and two written.
  suite.add({"regulariser", fmt::format("{} rows of {}", count, 2 * count),
             suite.time([&] { backend.gaussian_loss(task); }), static_cast<double>(count), "rows", 0,
             5 * kRowBytes * count});
}

}  // namespace carl::bench
