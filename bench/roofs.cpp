// The two ceilings of the device: a large copy, and a large matrix product in fp32.
#include <fmt/format.h>

#include "bench/product.h"
#include "bench/suite.h"

namespace carl::bench {
namespace {

void copy_roof(Suite& suite) {
  Backend& backend = suite.backend;
  const Buffer<float> from = suite.random(suite.shapes.copy_rows, kDim);
  const Buffer<float> to = suite.random(suite.shapes.copy_rows, kDim);
  const std::size_t bytes = from.span().size * sizeof(float);
  const Work copy = [&] { backend.copy(to.data(), from.data(), bytes); };

  copy();
  const Ids sample = spread_sample(64, suite.shapes.copy_rows);
  require_close({{"copy", fetch(backend, to.matrix(), sample)}},
                {{"copy", fetch(backend, from.matrix(), sample)}}, 0);

  const Timing timing = suite.time(copy);
  suite.report.copy_rate = 2.0 * bytes / timing.median;
  suite.add({"copy", fmt::format("{} KiB, read and written", bytes >> 10), timing, 2.0 * bytes, "bytes"});
}

/// A CPU reads each line before it writes it, which a copy's count leaves out. Adding in place has no such
/// hidden traffic, and so can show a higher bandwidth.
void addition_roof(Suite& suite) {
  Backend& backend = suite.backend;
  const Index rows = suite.shapes.copy_rows;
  const Buffer<float> from = suite.random(rows, kDim);
  const Buffer<float> to = suite.random(rows, kDim);
  const Buffer<std::int32_t> in_order(backend, spread_sample(rows, rows));
  const Work add = [&] { backend.scatter_rows(from.matrix(), in_order.span(), to.matrix()); };

  const Ids sample = spread_sample(64, rows);
  test::ScatterCase wanted;
  wanted.table = fetch(backend, to.matrix(), sample);
  wanted.rows = spread_sample(64, 64);
  wanted.in = fetch(backend, from.matrix(), sample);
  add();
  require_close({{"table", fetch(backend, to.matrix(), sample)}}, wanted.reference(), kSingleError);

  const Timing timing = suite.time(add);
  const std::size_t bytes = from.span().size * sizeof(float);
  suite.report.copy_rate = std::max(suite.report.copy_rate, 3.0 * bytes / timing.median);
  suite.add({"copy", fmt::format("{} KiB, added in place", bytes >> 10), timing, 3.0 * bytes, "bytes"});
}

void gemm_roof(Suite& suite) {
  Backend& backend = suite.backend;
  const Index side = suite.shapes.gemm_side;
  const Product product(backend, side);

  product.run();
  const Ids sample = spread_sample(2, side);
  test::MultiplyCase wanted;
  wanted.left = fetch(backend, product.left.matrix(), sample);
  wanted.right = fetch(backend, product.right.matrix());
  require_close({{"out", fetch(backend, product.out.matrix(), sample)}}, wanted.reference(),
                suite.product_error());

  const Timing timing = suite.time([&] { product.run(); });
  suite.report.gemm_rate = product.flops() / timing.median;
  suite.add({"GEMM", fmt::format("{0} x {0} x {0}, fp32", side), timing, product.flops(), "flops"});
}

}  // namespace

void roofs(Suite& suite) {
  copy_roof(suite);
  if (suite.backend.is_host()) addition_roof(suite);
  gemm_roof(suite);
}

}  // namespace carl::bench
