#include "bench/step.h"

#include <fmt/format.h>

#include <cmath>
#include <limits>
#include <map>
#include <utility>

#include "core/train/initial_weights.h"
#include "core/train/step_loop.h"

namespace carl::bench {
namespace {

constexpr Index kEndless = std::numeric_limits<std::int32_t>::max();

/// Sets a back end's watcher while it lives.
class Watching {
 public:
  Watching(Backend& backend, const Backend::Watcher& watcher) : backend_(backend) { backend.watch(watcher); }
  Watching(const Watching&) = delete;
  Watching& operator=(const Watching&) = delete;
  ~Watching() { backend_.watch({}); }

 private:
  Backend& backend_;
};

/// A step costs the same however well its word vectors were trained.
std::vector<std::string> step_settings(std::optional<Index> walks) {
  std::vector<std::string> settings{"words.epochs=1"};
  if (walks) settings.push_back(fmt::format("train.walks_per_step={}", *walks));
  return settings;
}

PeerResult pytorch_step(Suite& suite, const Sampled& sampled, const EncoderWeights& encoder, Index steps) {
  const PeerFiles files;
  files.put("words", encoder.words);
  files.put("table", initial_table(suite.context(), sampled.data, encoder));
  const Config& config = sampled.data.model.config;
  files.put("temperature", HostMatrix{1, 1, {static_cast<float>(config.model.temperature)}});
  const auto host = suite.cpu(1);  // whose batches have no spare rows
  StepBatch batch(*host);
  for (Index step = 0; step < steps; ++step) {
    sampled.sampler.fill(step, batch);
    const auto put = [&](const std::string& name, const auto& values) {
      files.put(fmt::format("{}-{}", name, step), values);
    };
    const auto put_sparse = [&](const std::string& name, const StagedSparse& sparse) {
      put(name + "_offsets", sparse.offsets.host);
      put(name + "_columns", sparse.columns.host);
      put(name + "_values", HostMatrix{std::ssize(sparse.values.host), 1, sparse.values.host});
    };
    put("offsets", batch.content.offsets.host);
    put("tokens", pick(batch.content.words.host, batch.content.tokens.host));
    put("text_rows", batch.content.places.host);
    put("free_nodes", batch.free_nodes.host);
    if (config.model.loss == Loss::triplet) {
      put("triplets", batch.triplets.host);
      continue;
    }
    put_sparse("bag", batch.content.bags);
    put_sparse("context", batch.contexts);
    put("groups", batch.type_offsets.host);
    put("bias", HostMatrix{1, batch.rows(), batch.bias.host});
  }
  return suite.peers.pytorch(files, config.preset);
}

/// From one batch to the next, the loss moves more than a few steps lower it. So this takes one batch again.
void check_learning(Suite& suite, const Sampled& sampled, const EncoderWeights& encoder) {
  constexpr Index kSteps = 4;  // the later ones replay a graph
  Learner learner(suite.backend, sampled.data.model.config, encoder,
                  to_device(suite.backend, initial_table(suite.context(), sampled.data, encoder)));
  StepBatch batch(suite.backend);
  sampled.sampler.fill(0, batch);
  std::vector<double> losses;
  for (Index step = 0; step < kSteps; ++step) {
    learner.step(batch, step, 1);
    losses.push_back(learner.take_loss());
  }
  require(losses.back() > 0 && losses.back() < losses.front(),
          fmt::format("the loss went from {} to {} on the same batch", losses.front(), losses.back()));
}

Result time_steps(Suite& suite, const std::string& name, const Sampled& sampled, StepWork& work) {
  const Index steps = StepWork::round_steps(suite.context());
  std::vector<double> waits;
  const std::vector<double> samples = take_samples(suite.shapes.budget, [&] {
    const double before = work.waited_seconds();
    const double seconds = work.sample();
    waits.push_back((work.waited_seconds() - before) / steps);
    return seconds;
  });
  Result result{name, sampled.shape(), Timing::of(samples), 1, "steps"};
  result.figures["waiting_share"] = std::reduce(waits.end() - std::ssize(samples), waits.end()) /
                                    std::reduce(samples.begin(), samples.end());
  return result;
}

/// A row for each kernel and library call of a GPU's step, in their order. Each is timed from the end of the
/// one before, so the first includes the batch's upload.
void time_operations(Suite& suite, const Sampled& sampled, StepWork& work) {
  Backend& backend = suite.backend;
  std::vector<std::pair<std::string, Backend::Mark>> ends;
  std::map<std::pair<Index, std::string>, std::vector<double>> samples;
  const Watching watching(backend, [&](const char* name) { ends.emplace_back(name, backend.mark()); });
  for (Index step = 0; step < 3 * suite.shapes.budget.samples; ++step) {
    ends.clear();
    Backend::Mark start{};
    work.step([&] { start = backend.mark(); });
    for (Index place = 0; const auto& [name, end] : ends)
      samples[{++place, name}].push_back(backend.seconds_between(std::exchange(start, end), end));
  }
  for (const auto& [operation, seconds] : samples) {
    suite.add({fmt::format("step, {:2} {}", operation.first, operation.second), sampled.shape(),
               Timing::of(seconds), 1, "calls"});
  }
}

void time_step(Suite& suite, const Sampled& sampled) {
  const EncoderWeights encoder = initial_encoder(suite.context(), sampled.data);
  check_learning(suite, sampled, encoder);
  const Index steps = StepWork::round_steps(suite.context());
  StepWork work(suite.context(), sampled, encoder, steps);
  Result result = time_steps(suite, "step", sampled, work);
  if (suite.peers.wanted()) result.peers.push_back(pytorch_step(suite, sampled, encoder, steps));
  suite.add(std::move(result));
  if (suite.backend.is_host()) return;

  const std::string failure = suite.backend.graph_failure();
  require(failure.empty(), "the steps had no graphs: " + failure);
  {
    const Watching without_graphs(suite.backend, [](const char*) {});
    suite.add(time_steps(suite, "step, no graphs", sampled, work));
  }
  time_operations(suite, sampled, work);
}

void check_triplets(const NodeTypes& types, const StepBatch& batch) {
  const std::vector<NodeId>& nodes = batch.sample.nodes.ids();
  const Ids& rows = batch.triplets.host;
  require(!rows.empty(), "a batch has no triplets");
  for (std::size_t i = 0; i < rows.size(); i += 3) {
    require(rows[i] != rows[i + 1], "a node is its own context");
    require(types.type_of(nodes.at(rows[i + 1])) == types.type_of(nodes.at(rows[i + 2])),
            "a negative is not of its context's type");
  }
}

void check_contexts(const NodeTypes& /*types*/, const StepBatch& batch) {
  const std::vector<float>& weights = batch.contexts.values.host;
  require(std::abs(std::reduce(weights.begin(), weights.end(), 0.0) - 1) < 1e-4,
          "the contexts' weights do not sum to one");
}

}  // namespace

Sampled::Sampled(Suite& suite, const std::string& preset, std::optional<Index> walks)
    : data(suite.training_data(preset, step_settings(walks))),
      plan(data.model, suite.context().threads),
      sampler(data, plan) {}

std::string Sampled::shape() const {
  const Config& config = data.model.config;
  return fmt::format("{}, {} walks of {}", config.preset, *config.train.walks_per_step, config.walks.length);
}

Index StepWork::round_steps(const RunContext& context) {
  return context.backend.is_host() ? context.stream().slots() : StepLoop::kStepsPerReading;
}

StepWork::StepWork(const RunContext& context, const Sampled& sampled, const EncoderWeights& encoder,
                   Index steps)
    : backend_(&context.backend),
      steps_(steps),
      learner_(context.backend, sampled.data.model.config, encoder,
               to_device(context.backend, initial_table(context, sampled.data, encoder))),
      batches_(context, sampled.sampler, 0, kEndless, 0, 1) {
  learner_.prepare(sampled.sampler, 0, kEndless);
}

void StepWork::step(const Work& once_sampled) {
  batches_.feed([&](StepBatch& batch) {
    if (once_sampled) once_sampled();
    learner_.step(batch, step_++, 1);
  });
}

double StepWork::round() {
  for (Index i = 0; i < steps_; ++i) step();
  return learner_.take_loss() / steps_;
}

void sampler(Suite& suite) {
  const auto time = [&](const Sampled& sampled, void (*check)(const NodeTypes&, const StepBatch&)) {
    StepBatch batch(suite.backend);
    Index step = 0;
    const Work fill = [&] { sampled.sampler.fill(step++, batch); };
    fill();
    check(sampled.data.model.types, batch);
    const Timing timing = Timing::of(take_samples(suite.shapes.budget, [&] { return host_seconds(fill); }));
    suite.add({"sampler", sampled.shape() + ", one thread", timing,
               static_cast<double>(batch.sample.walks.size()), "walks"});
  };
  for (const Index walks : suite.shapes.step_walks) time({suite, "paper", walks}, check_triplets);
  time({suite, "default", {}}, check_contexts);
}

void step(Suite& suite) {
  for (const Index walks : suite.shapes.step_walks) time_step(suite, {suite, "paper", walks});
  time_step(suite, {suite, "default", {}});
  time_step(suite, {suite, "fast", {}});
}

}  // namespace carl::bench
