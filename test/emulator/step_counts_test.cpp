// What a training step asks of a GPU. The back end is linked in, so that the emulator's counts can be read.
#include <deque>

#include "core/train/initial_weights.h"
#include "core/train/learner.h"
#include "test/emulator/stream.h"
#include "test/support/catch.h"
#include "test/support/support.h"

namespace carl::test {
namespace {

using emulator::counts;

/// A learner on the emulator, with a few batches of different sizes.
struct Stepper {
  Stepper(const std::string& preset, bool half_precision)
      : data(training_data_of(
            synthetic_papers({120, 90, 2}),
            small_config(preset, {"model.dim=128", "train.walks_per_step=2", "negatives.pool=4"}), quiet)),
        device(carl_create_backend({1, half_precision})) {
    const auto host = cpu();
    const RunContext context{*host, 1, quiet};
    const EncoderWeights weights = initial_encoder(context, data);
    learner = std::make_unique<Learner>(*device, data.model.config, weights,
                                        to_device(*device, initial_table(context, data, weights)));
    const WalkPlan plan(data.model);
    const StepSampler sampler(data, plan);
    for (Index step = 0; step < kBatches; ++step) sampler.fill(step, batches.emplace_back(*device));
  }

  /// One step on each batch, as StepLoop takes them.
  void round() {
    Pacer pacer(*device);
    for (StepBatch& batch : batches) {
      learner->step(batch, steps++, 1);
      pacer.step_queued();
    }
  }

  static constexpr Index kBatches = 3;

  Reporter quiet;
  TrainingData data;
  std::unique_ptr<Backend> device;
  std::unique_ptr<Learner> learner;
  std::deque<StepBatch> batches;
  Index steps = 0;
};

TEST_CASE(
    "A step is one upload and one graph, of at most 20 operations in all, and leaves the card no wait") {
  const auto [preset, half_precision] = GENERATE(
      table<std::string, bool>({{"default", true}, {"default", false}, {"fast", true}, {"paper", true}}));
  CAPTURE(preset, half_precision);
  Stepper stepper(preset, half_precision);
  // The buffers grow in the first round, and a graph is made when its shapes come for the second time.
  for (int round = 0; round < 3; ++round) stepper.round();
  counts() = {};
  stepper.round();
  CHECK(counts().operations <= 20 * Stepper::kBatches);
  CHECK(counts().sorts == (preset == "paper" ? Stepper::kBatches : 0));
  CHECK(counts().submissions == 2 * Stepper::kBatches);
  CHECK(counts().captures == 0);
  CHECK(counts().waits == 0);
  stepper.learner->take_loss();
  CHECK(counts().waits == 1);
}

TEST_CASE("Replayed steps give the same bits as steps that are not") {
  Stepper replayed("default", true);
  Stepper plain("default", true);
  counts() = {};
  for (int round = 0; round < 3; ++round) {
    replayed.round();
    for (StepBatch& batch : plain.batches)
      plain.device->adam(plain.learner->find_updates(batch, plain.steps++, 1));
  }
  CHECK(counts().captures > 0);
  CHECK((replayed.learner->download_table() == plain.learner->download_table()));
  CHECK((replayed.learner->encoder().download().words == plain.learner->encoder().download().words));
  CHECK((replayed.learner->encoder().download().gru == plain.learner->encoder().download().gru));
}

TEST_CASE("Steps of other sizes share a graph, and a download within a step sees the work before it") {
  const std::unique_ptr<Backend> device(carl_create_backend({}));
  const Buffer<float> values(*device, 3000);
  counts() = {};
  for (const Index size : {10, 3000, 700}) {
    device->run_step([&] {
      device->fill_uniform(values.span().slice(0, size), 1, RandomKey{static_cast<std::uint64_t>(size)});
      CHECK(values.download()[size - 1] ==
            random_matrix(*cpu(), size, 1, 1, RandomKey{static_cast<std::uint64_t>(size)}).download().back());
    });
  }
  CHECK(counts().captures == 1);
}

TEST_CASE("A graph outlasts any memory but that of its own library calls") {
  const std::unique_ptr<Backend> device(carl_create_backend({}));
  const Buffer<float> left = random_matrix(*device, 8, 8, 1, RandomKey{1});
  Buffer<float> product(*device, 16, 8);
  const auto captures_of_two_steps = [&] {
    counts() = {};
    for (int step = 0; step < 2; ++step) {
      device->run_step([&] {
        device->multiply(left.matrix(), left.matrix(), Transpose::none, product.matrix().slice(8, 8),
                         Write::overwrite);
      });
    }
    return counts().captures;
  };
  CHECK(captures_of_two_steps() == 1);
  for (const Memory kind : {Memory::pinned, Memory::device})
    device->release(device->allocate(100, kind), kind);
  CHECK(captures_of_two_steps() == 0);
  // The allocator may well hand out the same address again.
  product = Buffer<float>(*device);
  product.resize(16, 8);
  CHECK(captures_of_two_steps() == 1);
}

TEST_CASE("A watcher hears of each operation of a step, and the step gets no graph") {
  Stepper stepper("fast", true);
  stepper.round();
  std::vector<std::string> names;
  stepper.device->watch([&](const char* name) { names.emplace_back(name); });
  counts() = {};
  for (int round = 0; round < 2; ++round) stepper.round();
  CHECK(counts().captures == 0);
  CHECK(std::ssize(names) == counts().operations - 2 * Stepper::kBatches);  // all but the uploads
  CHECK(names.back() == "update_rows");
}

TEST_CASE("A few sizes cover all counts, with at most an eighth to spare") {
  Index sizes = 0;
  for (Index count = 1025; count <= 2048; ++count) {
    REQUIRE((count <= round_size(count) && round_size(count) <= count + count / 8));
    sizes += round_size(count) != round_size(count - 1) ? 1 : 0;
  }
  CHECK(sizes == 8);
  CHECK(round_size(0) == 0);
}

TEST_CASE("A GPU says for which dimensions its GRU cannot use tensor cores") {
  const std::unique_ptr<Backend> device(carl_create_backend({}));
  for (const Index dim : {64, 128, 256}) CHECK(device->gru_needs_fp32(dim) == (dim != 128));
}

}  // namespace
}  // namespace carl::test
