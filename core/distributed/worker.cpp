#include "core/distributed/worker.h"

#include "core/config/backend_options.h"
#include "core/distributed/protocol.h"
#include "core/distributed/split_learner.h"

namespace carl {
namespace {

HostMatrix take_matrix(ArrayReader& file) {
  return {file.take_one<Index>(), file.take_one<Index>(), file.take_copy<std::vector<float>>()};
}

/// A worker's walks and batches for some steps.
struct WorkerPhase {
  WorkerPhase(ArrayReader file, const RunContext& context, const Config& config, const Content& content,
              Index vocabulary, const Ranks& ranks, const Command& command)
      : graph(file),
        walks(graph, file),
        sampler(config, content, vocabulary, {walks, file}, ranks.size()),
        batches(context, sampler, command.numbers[0], command.numbers[1], ranks.rank(), ranks.size()) {}

  Graph graph;
  Walks walks;
  StepSampler sampler;
  BatchFeed batches;
};

/// From kBegin to kEnd. False if the job ends first.
bool serve_one_training(Ranks& ranks, Device device, int threads, Reporter& reporter) {
  ArrayReader file(ranks.broadcast(""));
  const Content content = Content::mapped(file);
  const Config config = parse_config(file.take_copy<std::string>());
  WarningsOnly warnings(reporter);
  const auto backend =
      open_device(device, backend_options(config, threads), training_workload(config), warnings);
  ranks.connect(*backend);
  const auto nodes = file.take_one<Index>();
  EncoderWeights weights{config.model.dim, take_matrix(file), take_matrix(file)};
  while (weights.features.size() < content.features.size()) weights.features.push_back(take_matrix(file));
  const Index vocabulary = weights.words.rows;
  SplitLearner learner(ranks, *backend, config, std::exchange(weights, {}), nodes);

  std::unique_ptr<WorkerPhase> phase;
  while (const std::optional<Command> command = ranks.await()) {
    if (command->kind == kEnd) return true;
    if (command->kind == kPrepare) {
      phase.reset();
      phase = std::make_unique<WorkerPhase>(ArrayReader(ranks.broadcast("")),
                                            RunContext{*backend, threads, warnings}, config, content,
                                            vocabulary, ranks, *command);
      learner.prepare(phase->sampler, command->numbers[0], command->numbers[1]);
    } else if (command->kind == kStep) {
      phase->batches.feed(
          [&](StepBatch& batch) { learner.step(batch, command->numbers[0], command->factor); });
    } else {
      learner.follow(*command);
    }
  }
  return false;
}

}  // namespace

void serve_as_worker(Ranks& ranks, Device device, int threads, Reporter& reporter) {
  while (ranks.await() && serve_one_training(ranks, device, threads, reporter)) {
  }
}

}  // namespace carl
