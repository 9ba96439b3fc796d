// Whole training steps on the back end that CARL_TEST_BACKEND names.
#include <cmath>
#include <numeric>

#include "core/io/npy.h"
#include "core/train/initial_weights.h"
#include "core/train/learner.h"
#include "core/train/train.h"
#include "core/train/walk_plan.h"
#include "test/kernels/harness.h"
#include "test/support/catch.h"
#include "test/support/support.h"

using namespace carl;
using namespace carl::test;

namespace {

struct Variant {
  std::string preset;
  std::vector<std::string> settings;
  bool features = false;
};

Variant any_variant() {
  return GENERATE(Variant{"paper", {}}, Variant{"paper", {"model.objective=hsg-sr", "walks.kind=random"}},
                  Variant{"paper", {"model.objective=hsg"}},
                  Variant{"default", {"model.correction=0.75"}, true},
                  Variant{"fast", {"model.objective=hsg-sr"}});
}

TrainingData make(const Variant& variant, std::vector<std::string> more) {
  const Folder folder;
  more.insert(more.end(), variant.settings.begin(), variant.settings.end());
  if (variant.features) {
    std::vector<std::string> ids;
    for (int i = 0; i < 120; i += 2) ids.push_back("synthetic-" + std::to_string(i));
    const auto host = cpu();
    write_named_vectors(folder / "", "f", ids, random_matrix(*host, 60, 5, 1, {1}).download(), 5);
    more.push_back("data.features.paper=" + (folder / "f.npy").string());
  }
  const std::string papers = synthetic_papers({120, 90, 2}, [](Paper& paper) {
    if (paper.id.ends_with('3')) paper.title = paper.abstract = "";
    if (paper.id.ends_with('4')) paper.abstract = "";
    return true;
  });
  Reporter quiet;
  return training_data_of(papers, small_config(variant.preset, more), quiet);
}

/// A learner that has taken one step on the CPU, so that no weight is still at a start of zero, and its
/// next batch.
struct Rig {
  Rig(Backend& device, const TrainingData& data) : batch(device) {
    const auto host = cpu();
    Reporter quiet;
    const RunContext context{*host, 1, quiet};
    const EncoderWeights weights = initial_encoder(context, data);
    Learner first(*host, data.model.config, weights, to_device(*host, initial_table(context, data, weights)));
    const WalkPlan plan(data.model);
    const StepSampler sampler(data, plan);
    StepBatch warm_up(*host);
    sampler.fill(0, warm_up);
    first.step(warm_up, 0, 3);
    learner.emplace(device, data.model.config, first.encoder().download(),
                    to_device(device, first.download_table()));
    sampler.fill(1, batch);
  }

  double loss() {
    updates = learner->find_updates(batch, 1, 1);
    return learner->take_loss();
  }

  StepBatch batch;
  std::optional<Learner> learner;
  std::vector<AdamUpdate> updates;  ///< of the last loss
};

/// An update's gradient, with a row for every row of its matrix.
HostMatrix whole_gradient(Backend& device, const AdamUpdate& update) {
  HostMatrix rows = to_host(device, update.gradient);
  if (!update.lazy) return rows;
  const Index cols = update.state.values.cols;
  rows.values.resize(update.rows.size * cols);
  const Buffer<float> sums(device, rows.values, cols);
  if (!update.spread.offsets.empty())
    device.sum_rows(update.spread, update.source, sums.matrix(), Write::add);
  rows = to_host(device, sums.matrix());
  HostMatrix whole = HostMatrix::zeros(update.state.values.rows, cols);
  for (Index i = 0; const std::int32_t row : download(device, update.rows)) {
    if (row >= 0) whole.set_row(row, rows.row(i));
    ++i;
  }
  return whole;
}

}  // namespace

TEST_CASE("the gradient of every objective matches finite differences", "[differences]") {
  const Variant variant = any_variant();
  CAPTURE(variant.preset, variant.settings);
  const TrainingData data = make(variant, {"train.walks_per_step=3"});
  Backend& device = backend();
  Rig rig(device, data);
  rig.loss();
  CHECK(rig.updates.size() == (variant.features ? 4 : data.model.config.encodes() ? 2 : 1));
  for (std::size_t number = 0; number < rig.updates.size(); ++number) {
    rig.loss();
    const Output target = rig.updates[number].state.values;
    const HostMatrix values = to_host(device, target);
    const HostMatrix gradient = whole_gradient(device, rig.updates[number]);
    // Along the gradient and along a random direction: the first has a slope well above rounding, and the
    // second would show any part of the true gradient that is missing.
    const double length = std::sqrt(
        std::inner_product(gradient.values.begin(), gradient.values.end(), gradient.values.begin(), 0.0));
    REQUIRE(length > 0);
    for (const float noise : {0.0F, 3.0F}) {
      Random random(RandomKey{9});
      HostMatrix direction = HostMatrix::zeros(values.rows, values.cols);
      double slope = 0;
      for (Index row = 0; row < gradient.rows; ++row) {
        for (Index col = 0; col < gradient.cols; ++col) {
          float& move = direction.row(row)[col];
          move = gradient.row(row)[col] / length +
                 noise * (2 * random.uniform() - 1) / std::sqrt(gradient.values.size());
          slope += move * gradient.row(row)[col];
        }
      }
      const auto loss_at = [&](float distance) {
        std::vector<float> moved = values.values;
        for (std::size_t i = 0; i < moved.size(); ++i) moved[i] += distance * direction.values[i];
        device.upload(target.data, moved.data(), moved.size() * sizeof(float));
        return rig.loss();
      };
      constexpr float kStep = 0.004F;
      CHECK((loss_at(kStep) - loss_at(-kStep)) / (2 * kStep) == Approx(slope).epsilon(0.003));
      loss_at(0);
    }
  }
}

TEST_CASE("the loss of a step is the paper's", "[differences]") {
  const bool regularised = GENERATE(false, true);
  const TrainingData data = make(
      {"paper", {regularised ? "model.objective=hsg-sr" : "model.objective=se-hsg"}}, {"model.gamma=0.5"});
  Rig rig(backend(), data);
  const double loss = rig.loss();

  const HostMatrix encoded = rig.learner->encoder().encode_all(data.content);
  const HostMatrix free = rig.learner->download_table();
  const auto dot = [](auto a, auto b) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.0); };
  const std::vector<std::int32_t>& triplets = rig.batch.triplets.host;
  double sum = 0;
  for (std::size_t i = 0; i < triplets.size(); i += 3) {
    std::vector<std::span<const float>> u;
    for (const std::int32_t row : std::span(triplets).subspan(i, 3)) {
      const NodeId node = rig.batch.sample.nodes.ids()[row];
      const auto e = encoded.row(node);
      const auto theta = free.row(node);
      u.push_back(data.content.has(node) && !regularised ? e : theta);
      if (data.content.has(node) && regularised)
        sum += 0.5 * (dot(theta, theta) - 2 * dot(theta, e) + dot(e, e));
    }
    sum += std::log1p(std::exp(-dot(u[1], u[0]))) + std::log1p(std::exp(dot(u[2], u[0])));
  }
  CHECK(loss == Approx(3 * sum / triplets.size()).epsilon(1e-4));
}

TEST_CASE("a whole step gives the CPU's loss, gradients and weights", "[against_cpu]") {
  const Variant variant = any_variant();
  CAPTURE(variant.preset, variant.settings);
  const TrainingData data = make(variant, {"model.dim=128", "train.walks_per_step=2", "negatives.pool=8"});
  const auto host = cpu();
  Rig expected(*host, data);
  Rig actual(backend(), data);
  const Tolerance tolerance{half_precision() ? 1e-2 : 1e-4, 0};
  CHECK(actual.loss() == Approx(expected.loss()).epsilon(tolerance.relative / 10));
  REQUIRE(actual.updates.size() == expected.updates.size());
  for (std::size_t i = 0; i < actual.updates.size(); ++i) {
    check_close(whole_gradient(backend(), actual.updates[i]).values,
                whole_gradient(*host, expected.updates[i]).values, tolerance);
  }
  backend().adam(actual.updates);
  host->adam(expected.updates);
  // Adam's first move follows a gradient's sign, which rounding may flip where it is tiny. The loss hardly
  // depends on those weights.
  CHECK(actual.loss() == Approx(expected.loss()).epsilon(tolerance.relative));
}

TEST_CASE("a whole run, from word vectors to the finish, gives the CPU's vectors", "[against_cpu]") {
  // With the presets' own word vectors, whose axes must get the same signs everywhere.
  const std::string preset = GENERATE("default", "paper", "line");
  CAPTURE(preset);
  const TrainingData data =
      make({preset, {}}, {"train.max_steps=12", "train.walks_per_step=2", "model.dim=8", "words.epochs=1"});
  Reporter quiet;
  const Model expected = train({*cpu(), 1, quiet}, data);
  const Model actual = train({backend(), 3, quiet}, data);
  check_close(actual.vectors.all().values, expected.vectors.all().values,
              {half_precision() ? 3e-2 : 3e-3, 0});
}
