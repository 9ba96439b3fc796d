#include <fmt/format.h>

#include "core/api/earlier_model.h"
#include "core/api/training_settings.h"
#include "core/config/backend_options.h"
#include "core/distributed/ranks.h"
#include "core/distributed/root_learner.h"
#include "core/distributed/spill.h"
#include "core/distributed/worker.h"
#include "core/io/output_file.h"
#include "core/resume/checkpoint_file.h"
#include "core/store/folder_lock.h"
#include "core/store/model_store.h"
#include "core/train/further.h"
#include "core/train/memory_need.h"
#include "core/train/train.h"

namespace carl {

struct Trainer::State {
  State(const Training& asked, const Hardware& hardware, Reporter* given)
      : ranks(asked.together ? Ranks::join() : nullptr),
        training(asked),
        processors(hardware),
        reporter(given != nullptr ? *given : quiet) {
    if (ranks) {
      require_one_command(training, *ranks);
      if (hardware.threads == 0) processors.threads = ranks->threads();
      if (!ranks->is_root()) return;
      borrow_idle_cores();
    }
    config = config_of(training);
    check_training(training, config, ranks != nullptr);
    if (config.output.empty()) return;
    check_destination(config.output, model_kind());
    checkpoints.emplace(config.output, training.checkpoint_every, reporter);
  }

  /// While rank 0 reads and finishes, the workers on its machine only wait.
  void borrow_idle_cores() {
    own_threads = processors.threads;
    const int of_the_machine = std::min(own_threads * ranks->neighbours(), ranks->borrow_cores());
    processors.threads = std::max(own_threads, of_the_machine);
  }

  /// With several ranks, a folder beside the model for what they share, and for rank 0's large arrays.
  class SharedFolder {
   public:
    explicit SharedFolder(State& state) {
      if (!state.ranks) return;
      const std::filesystem::path stem = scratch_stem(state.config.output);
      const std::string path = folder_.emplace(stem.parent_path(), stem.filename()).path();
      spill_.emplace(path);
      job_.emplace(Job{state.ranks->size(), state.ranks->neighbours(), path, state.own_threads, [&state] {
                         if (state.checkpoints.value().request_stop()) throw Stopped();
                       }});
    }
    [[nodiscard]] const Job* job() const { return job_ ? &*job_ : nullptr; }

   private:
    std::optional<ScratchFolder> folder_;
    std::optional<Spill> spill_;
    std::optional<Job> job_;
  };

  /// Loads and extends the model to go on from, if there is one, and takes its settings.
  void open_earlier() {
    if (const Engine* engine = training.from_engine) {
      earlier = copy_for_training(*engine->state_, processors);
    } else if (!training.from.empty()) {
      reporter.stage("loading");
      earlier = Engine::State::load(training.from, processors);
    } else {
      return;
    }
    provenance = earlier->source.provenance;
    check_trainable(earlier->model);
    config = config_of(training, &earlier->model);
    add_new_records(training, config, *earlier, reporter);
  }

  bool has_no_steps() {
    const CheckpointFile* const file = checkpoints ? &*checkpoints : nullptr;
    return earlier && has_nothing_to_learn(training, config, *earlier, file, reporter);
  }

  [[nodiscard]] std::unique_ptr<Backend> open_backend() const {
    return open_device(processors.device, backend_options(config, processors.threads),
                       training_workload(config), reporter);
  }

  TrainingData read_data() {
    if (!earlier) return read_training_data(config, processors.threads, reporter);
    const auto taken = std::exchange(earlier, nullptr);
    TrainingData data = further_training_data(std::move(taken->model), config, processors.threads, reporter);
    data.earlier.value().origin = taken->source.origin;
    return data;
  }

  std::unique_ptr<Engine::State> train_in_memory() {
    if (training.resume) throw InputError("--resume needs --out, beside which the checkpoint lies");
    open_earlier();
    if (has_no_steps()) return std::move(earlier);
    const auto backend = open_backend();
    TrainingData data = read_data();
    ModelSource source{.origin = key_text(run_key(data, *backend)), .provenance = provenance};
    Model model = train({*backend, processors.threads, reporter}, std::move(data));
    return std::make_unique<Engine::State>(MappedModel{std::move(model)}, std::move(source), processors);
  }

  std::unique_ptr<Engine::State> train_into_folder(CheckpointFile& file) {
    const int threads = processors.threads;
    const SharedFolder shared(*this);
    open_earlier();
    if (earlier) file.remove_if_finished();
    if (has_no_steps()) {
      if (!training.force) provenance.refuse_losses(config.output, earlier->model);
      earlier->write(config.output);
      reporter.note(fmt::format("Wrote the model to {}", config.output.string()));
      return std::move(earlier);
    }
    const auto backend = open_backend();
    TrainingData data = read_data();
    if (!data.earlier) file.migrate(data, config, *backend, threads);
    if (!file.begin(data, *backend, training.resume)) {
      reporter.note(fmt::format("This run has finished already; its model is {}", config.output.string()));
      data = {};
      return Engine::State::map(config.output, processors);
    }
    if (!training.force) provenance.refuse_losses(config.output, data.model);
    const LearnerMaker split = [&](const RunContext& context, TrainingData& given) {
      return start_split_training(*ranks, context, given);
    };
    Model model = train({*backend, threads, reporter, file, shared.job()}, std::move(data),
                        ranks ? split : local_learner);
    reporter.stage("saving");
    file.end(model, threads);
    reporter.stage("");
    reporter.note(fmt::format("Wrote the model to {}", config.output.string()));
    ModelSource source = ModelSource::of_folder(config.output);
    provenance.remember(config.output);
    source.provenance = provenance;
    return std::make_unique<Engine::State>(MappedModel{std::move(model)}, std::move(source), processors);
  }

  void unlock() {
    const std::scoped_lock one_thread(locking);
    lock.reset();
  }

  std::unique_ptr<Ranks> ranks;  ///< null in a single process
  Training training;
  Config config;
  Processors processors;
  int own_threads = 1;  ///< see Job
  Reporter quiet;
  Reporter& reporter;
  std::unique_ptr<Engine::State> earlier;  ///< until its data is taken
  Provenance provenance;                   ///< of that model
  std::mutex locking;
  std::optional<FolderLock> lock;  ///< outlives the checkpoints, which may remove their file
  std::optional<CheckpointFile> checkpoints;
};

Trainer::Trainer(const Training& training, const Hardware& hardware, Reporter* reporter)
    : state_(std::make_unique<State>(training, hardware, reporter)) {}
Trainer::~Trainer() = default;

bool Trainer::is_worker() const {
  return state_->ranks && !state_->ranks->is_root();
}

void Trainer::work() {
  try {
    serve_as_worker(*state_->ranks, state_->processors.device, state_->processors.threads, state_->reporter);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("rank {}: {}", state_->ranks->rank(), error.what()));
  }
}

std::string Trainer::out() const {
  return state_->config.output;
}

void Trainer::dry_run() {
  const Call call(&state_->reporter);
  const State::SharedFolder shared(*state_);
  state_->open_earlier();
  if (state_->has_no_steps()) return;
  const auto backend = state_->open_backend();
  report_memory({*backend, state_->processors.threads, call.reporter(), no_checkpoints(), shared.job()},
                state_->read_data());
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
  if (!state.checkpoints) {
    Engine engine(state.train_in_memory());
    if (interruption) std::rethrow_exception(interruption);
    return engine;
  }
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
  if (is_worker()) {
    state_->ranks->wants_to_stop = true;
    return false;
  }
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
