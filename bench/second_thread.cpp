// What the GRU and a training step gain from a second thread, beside what a plain matrix product gains.
#include <thread>

#include "bench/gru.h"
#include "bench/product.h"
#include "bench/step.h"
#include "core/train/initial_weights.h"

namespace carl::bench {
namespace {

using Sample = std::function<double()>;

/// Samples alternate, so that a change in the machine's speed meets both sides alike.
Result gain(const Suite& suite, const std::string& shape, const Sample& one, const Sample& two) {
  std::vector<double> gains;
  const std::vector<double> samples =
      take_samples({4 * suite.shapes.budget.seconds, suite.shapes.budget.samples}, [&] {
        const double alone = one();
        const double together = two();
        gains.push_back(alone / together);
        return together;
      });
  const Timing ratio = Timing::of({gains.end() - std::ssize(samples), gains.end()});
  return {.name = "two threads",
          .shape = shape,
          .timing = Timing::of(samples),
          .items = 1,
          .unit = "calls",
          .figures = {{"gain", ratio.median}, {"gain_spread", ratio.spread}}};
}

Sample timed(const Work& work) {
  return [work] { return host_seconds(work); };
}

}  // namespace

void second_thread(Suite& suite) {
  if (!suite.backend.is_host() || suite.report.threads < 2) return;
  const std::unique_ptr<Backend> one = suite.cpu(1);
  const std::unique_ptr<Backend> other = suite.cpu(1);
  const std::unique_ptr<Backend> two = suite.cpu(2);

  const Product alone(*one, suite.shapes.gemm_side);
  const Product beside(*other, suite.shapes.gemm_side);
  const Product shared(*two, suite.shapes.gemm_side);
  const Sample one_product = timed([&] { alone.run(); });
  const Sample two_products = timed([&] {
    const std::jthread thread([&] { beside.run(); });
    alone.run();
  });
  double gemm_gain = 0;
  for (const Result& result :
       {gain(suite, "GEMM, one for each thread", one_product, [&] { return two_products() / 2; }),
        gain(suite, "GEMM, shared", one_product, timed([&] { shared.run(); }))}) {
    gemm_gain = std::max(gemm_gain, result.figures.at("gain"));
    suite.add(result);
  }
  const auto add = [&](Result result) {
    result.figures["share_of_gemm_gain"] = result.figures.at("gain") / gemm_gain;
    suite.add(std::move(result));
  };

  const Sampled sampled(suite, "paper", suite.shapes.step_walks.front());
  GruWork gru_one(*one, sampled.data, suite.shapes.gru_texts.front(), Lengths::real);
  GruWork gru_two(*two, sampled.data, suite.shapes.gru_texts.front(), Lengths::real);
  for (GruWork* work : {&gru_one, &gru_two}) work->check(suite.product_error());
  add(gain(suite, "GRU both, real lengths", timed([&] { gru_one.both(); }), timed([&] { gru_two.both(); })));

  const EncoderWeights encoder = initial_encoder(suite.context(), sampled.data);
  const Index steps = StepWork::round_steps({*two, 2, suite.quiet});
  StepWork step_one({*one, 1, suite.quiet}, sampled, encoder, steps);
  StepWork step_two({*two, 2, suite.quiet}, sampled, encoder, steps);
  require(step_one.round() == step_two.round(), "the loss depends on the number of threads");
  add(gain(
      suite, "step, " + sampled.shape(), [&] { return step_one.sample(); },
      [&] { return step_two.sample(); }));
}

}  // namespace carl::bench
