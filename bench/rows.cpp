// Adam and top-k: single passes over rows, which memory limits.
#include <fmt/format.h>

#include "bench/suite.h"

namespace carl::bench {
namespace {

/// Updates `rows` of a table: all of them in order unless `lazy`.
void time_adam(Suite& suite, Index table_rows, const Ids& rows, bool lazy) {
  Backend& backend = suite.backend;
  const Index count = std::ssize(rows);
  const Buffer<float> values = suite.random(table_rows, kDim, 0.01F);
  const Buffer<float> mean = suite.random(table_rows, kDim);
  Buffer<float> variance(backend, table_rows, kDim);
  variance.zero();
  const Buffer<float> gradient = suite.random(count, kDim);
  const Buffer<std::int32_t> indices(backend, rows);
  const AdamState state{values.matrix(), mean.matrix(), variance.matrix()};
  const AdamSettings settings{.rate = 0.003F, .step = 10};
  const AdamUpdate task{state, settings, gradient.matrix(), lazy, indices.span()};
  const Work update = [&] { backend.adam({&task, 1}); };

  const Ids sample = spread_sample(64, count);
  const auto sampled = [&](Input matrix) { return fetch(backend, matrix, pick(rows, sample)); };
  update();  // so that the checked update meets a variance that is not zero
  test::AdamCase wanted;
  wanted.values = sampled(state.values);
  wanted.mean = sampled(state.mean);
  wanted.variance = sampled(state.variance);
  wanted.gradient = fetch(backend, gradient.matrix(), sample);
  wanted.settings = settings;
  update();
  require_close({{"values", sampled(state.values)},
                 {"mean", sampled(state.mean)},
                 {"variance", sampled(state.variance)}},
                wanted.reference(), kSingleError);

  // Four rows are read and three written.
  suite.add({lazy ? "lazy Adam" : "dense Adam", fmt::format("{} rows of {}", count, table_rows),
             suite.time(update), static_cast<double>(count), "rows", 0, 7.0 * sizeof(float) * kDim * count});
}

}  // namespace

void adam(Suite& suite) {
  const Index rows = suite.shapes.rows;
  time_adam(suite, rows, spread_sample(rows, rows), false);
  time_adam(suite, 2 * rows, test::Draw(3).distinct_ids(rows, 2 * rows), true);
}

void top_k(Suite& suite) {
  constexpr Index kBest = 10;
  Backend& backend = suite.backend;
  const Index queries = suite.shapes.top_k_queries;
  const Buffer<float> scores = suite.random(queries, suite.shapes.rows);
  const Buffer<std::int32_t> columns(backend, Ids(queries * kBest, -1), kBest);
  const Buffer<float> values = poisoned(backend, queries, kBest);
  const Work select = [&] { backend.top_k(scores.matrix(), columns.matrix(), values.matrix()); };

  select();
  const Ids sample = spread_sample(4, queries);
  test::TopKCase wanted;
  wanted.scores = fetch(backend, scores.matrix(), sample);
  wanted.k = kBest;
  require_close({{"columns", fetch(backend, columns.matrix(), sample)},
                 {"values", fetch(backend, values.matrix(), sample)}},
                wanted.reference(), 0);

  const auto count = static_cast<double>(scores.span().size);
  suite.add({"top-k", fmt::format("best {} of {}, {} times", kBest, suite.shapes.rows, queries),
             suite.time(select), count, "scores", 0, count * sizeof(float)});
}

}  // namespace carl::bench
