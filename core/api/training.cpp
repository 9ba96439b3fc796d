#include <fmt/format.h>

#include <cmath>

#include "core/api/state.h"
#include "core/config/backend_options.h"
#include "core/io/json.h"
#include "core/resume/checkpoint_file.h"
#include "core/store/model_lock.h"
#include "core/store/model_store.h"
#include "core/train/memory_need.h"
#include "core/train/train.h"

namespace carl {
namespace {

Config config_of(const Training& training) {
  ConfigSources sources = sources_of(training.data);
  sources.preset = training.preset;

  if (!training.encoder.empty())
    sources.assignments.push_back("text.pretrained=" + json_text(training.encoder));
  Config config = load_config(sources);
  const std::vector<std::string>& papers = training.data.papers;
  if (!papers.empty()) config.data.papers.assign(papers.begin(), papers.end());
  if (!training.out.empty()) config.output = training.out;
  return config;
}

}  // namespace

struct Trainer::State {
  State(const Training& training, const Hardware& hardware, Reporter* given)
      : config(config_of(training)),
        processors(hardware),
        reporter(given != nullptr ? *given : quiet),
        resume(training.resume),
        force(training.force) {
    prepare_for_forks();
    const std::optional<double> every = training.checkpoint_every;
    if (every && !(std::isfinite(*every) && *every >= 0))
      throw InputError("--checkpoint-every must be 0 or more");
    if (config.output.empty()) return;
    check_model_destination(config.output);
    checkpoints.emplace(config.output, every, reporter);
  }

  [[nodiscard]] std::unique_ptr<Backend> open_backend() const {
    return open_device(processors.device, backend_options(config, processors.threads), reporter);
  }

  [[nodiscard]] std::unique_ptr<Engine::State> train_in_memory() const {
    if (resume) throw InputError("--resume needs --out, beside which the checkpoint lies");
    const auto backend = open_backend();
    TrainingData data = read_training_data(config, processors.threads, reporter);
    Lineage lineage{.origin = key_text(run_key(data, *backend))};
    return std::make_unique<Engine::State>(train({*backend, processors.threads, reporter}, std::move(data)),
                                           std::move(lineage), processors);
  }

  std::unique_ptr<Engine::State> train_into_folder(CheckpointFile& file) {
    const int threads = processors.threads;
    const auto backend = open_backend();
    TrainingData data = read_training_data(config, threads, reporter);
    file.migrate(data, config, *backend, threads);
    if (!file.begin(data, *backend, resume)) {
      reporter.note(fmt::format("This run has finished already; its model is {}", config.output.string()));
      data = {};
      return Engine::State::load(config.output, processors);
    }
    if (!force) refuse_to_lose(Guarded::added_nodes, config.output, data.model);
    Model model = train({*backend, threads, reporter, file}, std::move(data));
    reporter.stage("saving");
    file.end(model, threads);
    reporter.stage("");
    reporter.note(fmt::format("Wrote the model to {}", config.output.string()));
    Lineage lineage = Lineage::of_folder(config.output);
    lineage.guarded = Guarded::added_nodes;
    return std::make_unique<Engine::State>(std::move(model), std::move(lineage), processors);
  }

  void unlock() {
    const std::scoped_lock one_thread(locking);
    lock.reset();
  }

  Config config;
  Processors processors;
  Reporter quiet;
  Reporter& reporter;
  bool resume, force;
  std::mutex locking;
  std::optional<ModelLock> lock;  ///< outlives the checkpoints, which may remove their file
  std::optional<CheckpointFile> checkpoints;
};

Trainer::Trainer(const Training& training, const Hardware& hardware, Reporter* reporter)
    : state_(std::make_unique<State>(training, hardware, reporter)) {}
Trainer::~Trainer() = default;

std::string Trainer::out() const {
  return state_->config.output;
}

void Trainer::dry_run() {
  const Call call(&state_->reporter);
  const auto backend = state_->open_backend();
  report_memory(*backend, read_training_data(state_->config, state_->processors.threads, call.reporter()),
                call.reporter());
}

Engine Trainer::run() {
  State& state = *state_;
  // Where there is work to save, the run goes on to its next checkpoint, and throws Stopped there.
  std::exception_ptr interruption;
  const Interruptible interruptible([&] {
    try {
      if (!interruption) state.reporter.poll();
    } catch (...) {
      interruption = std::current_exception();
      if (request_stop()) throw;
    }
  });
  if (!state.checkpoints) return Engine(state.train_in_memory());
  {
    const std::scoped_lock lock(state.locking);
    state.lock.emplace(state.config.output);
  }
  try {
    Engine engine(state.train_into_folder(*state.checkpoints));
    state.unlock();
    if (interruption) std::rethrow_exception(interruption);
    return engine;
  } catch (const Stopped&) {
    if (interruption) std::rethrow_exception(interruption);
    throw;
  }
}

bool Trainer::request_stop() {
  return !state_->checkpoints || state_->checkpoints->request_stop();
}

std::string Trainer::give_up() {
  state_->unlock();
  const std::optional<CheckpointFile>& file = state_->checkpoints;
  if (!file || file->position().empty()) return "nothing new saved";
  return fmt::format("{} saved at {}", file->path().string(), file->position());
}

std::string list_keys() {
  return config_reference();
}

}  // namespace carl
