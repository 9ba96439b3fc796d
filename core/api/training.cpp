#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "core/api/updating.h"
#include "core/config/backend_options.h"
#include "core/distributed/ranks.h"
#include "core/distributed/spill.h"
#include "core/distributed/split_learner.h"
#include "core/io/output_file.h"
#include "core/model/news.h"
#include "core/resume/checkpoint_file.h"
#include "core/store/folder_lock.h"
#include "core/store/model_store.h"
#include "core/text/json.h"
#include "core/train/further.h"
#include "core/train/memory_need.h"
#include "core/train/train.h"

namespace carl {
namespace {

/// With a model, the settings are over its own.
Config config_of(const Training& training, const Model* earlier = nullptr) {
  ConfigSources sources = sources_of(training.data);
  sources.preset = training.preset;
  if (!training.encoder.empty())
    sources.assignments.push_back("text.pretrained=" + json_text(training.encoder));
  Config config = earlier != nullptr ? load_config_over(earlier->config, sources) : load_config(sources);
  const std::vector<std::string>& papers = training.data.papers;
  if (!papers.empty()) config.data.papers.assign(papers.begin(), papers.end());
  if (!training.out.empty()) config.output = training.out;
  return config;
}

/// A worker reads no settings, so a rank that was started to train something else would silently not do so.
void require_one_command(const Training& training, Ranks& ranks) {
  const Dataset& data = training.data;
  const std::vector<std::size_t> commands = ranks.gather(std::hash<std::string>()(fmt::format(
      "{}\n{}\n{}\n{}\n{}\n{}\n{}\n{}{}", data.config, fmt::join(sources_of(data).assignments, "\t"),
      fmt::join(data.papers, "\t"), training.preset, training.encoder, training.from, training.out,
      training.resume, training.force)));
  if (ranks.is_root() && std::ranges::count(commands, commands.front()) != ranks.size())
    throw InputError(
        "the ranks train one model together, and were given different arguments; for a model from each, give "
        "--alone");
}

/// Extends the model as carl_infer would, which gives the new nodes a place to start from.
void add_records(Dataset data, Engine::State& earlier, Reporter& reporter) {
  std::erase_if(data.settings, [](const std::string& setting) { return !fold(setting).starts_with("data"); });
  Reporter quiet;  // what the model lacks, it is about to learn
  with_update(
      earlier, Call(&reporter), [&](Session&) { return addition_of({data}, earlier.model, reporter); }, {},
      quiet, [&](Update& update) { earlier.model = update.apply(std::move(earlier.model)); });
  earlier.forget_indexes();
}

}  // namespace

struct Trainer::State {
  State(const Training& asked, const Hardware& hardware, Reporter* given)
      : ranks(asked.together ? Ranks::join() : nullptr),
        training(asked),
        processors(hardware),
        reporter(given != nullptr ? *given : quiet) {
    if (ranks) require_one_command(training, *ranks);
    if (ranks && hardware.threads == 0) processors.threads = ranks->threads();
    if (ranks && !ranks->is_root()) return;
    own_threads = processors.threads;
    if (ranks)
      processors.threads =
          std::max(own_threads, std::min(own_threads * ranks->neighbours(), ranks->borrow_cores()));
    config = config_of(training);
    if (ranks && config.uses_skip_gram())
      throw InputError(
          fmt::format("the preset {} trains by skip-gram, which runs in one process; start it without a "
                      "launcher, or with --alone",
                      config.preset));
    if (ranks && config.output.empty())
      throw InputError("several ranks need --out, in a folder that all of them see");
    if (!training.from.empty() && training.from_engine != nullptr)
      throw InputError("give one model to go on from, not two");
    const std::optional<double> every = training.checkpoint_every;
    if (every && !(std::isfinite(*every) && *every >= 0))
      throw InputError("--checkpoint-every must be 0 or more");
    if (config.output.empty()) return;
    check_destination(config.output, model_kind());
    checkpoints.emplace(config.output, every, reporter);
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
      Engine::State& given = *engine->state_;
      given.check_files();
      const std::scoped_lock one_thread(given.stamping);
      earlier = std::make_unique<Engine::State>(
          MappedModel{given.model},
          Lineage{.origin = given.lineage.origin, .provenance = given.lineage.provenance}, processors);
    } else if (!training.from.empty()) {
      reporter.stage("loading");
      earlier = Engine::State::load(training.from, processors);
    } else {
      return;
    }
    provenance = earlier->lineage.provenance;
    check_trainable(earlier->model);
    config = config_of(training, &earlier->model);
    if (config.data.papers.empty() && config.data.nodes.empty() && config.data.edges.empty()) {
      Config plain = config;
      plain.data = load_config({}).data;
      if (to_yaml(plain) == to_yaml(config)) return;
      throw InputError(
          "with --from, the keys of `data` apply to new records, and none are given; to filter the model's "
          "own, train from the start, and to merge them, use carl_edit --aliases");
    }
    reporter.stage("reading");
    add_records(training.data, *earlier, reporter);
  }

  /// Reports it too.
  bool has_nothing_to_learn() {
    if (!earlier) return false;
    if (const News news(earlier->model); news.nodes + news.edges > 0) return false;
    const bool resumes = training.resume && checkpoints && std::filesystem::exists(checkpoints->path());
    if (const std::optional<Index> steps = config.train.max_steps) {
      // A run that wrote over its own start leaves only its key to tell that it has finished.
      const bool in_place = checkpoints && provenance.has_model_of(config.output);
      if (!training.resume || resumes || !in_place ||
          parse_key(earlier->lineage.origin)[kFurtherSteps] != std::to_string(*steps))
        return false;
      reporter.note("This run has finished already");
      return true;
    }
    if (resumes)
      throw InputError(fmt::format(
          "{} is of another run, as this one has nothing new to learn; give the records that it was given",
          checkpoints->path().string()));
    reporter.note(
        "Training has seen all of these nodes and edges, so the vectors stay as they are. For more steps all "
        "the same, give --set train.max_steps=N");
    return true;
  }

  [[nodiscard]] std::unique_ptr<Backend> open_backend() const {
    return open_device(processors.device, backend_options(config, processors.threads),
                       training_workload(config), reporter);
  }

  TrainingData read_data() {
    if (!earlier) return read_training_data(config, processors.threads, reporter);
    const auto taken = std::exchange(earlier, nullptr);
    TrainingData data = further_training_data(std::move(taken->model), config, processors.threads, reporter);
    data.earlier.value().origin = taken->lineage.origin;
    return data;
  }

  std::unique_ptr<Engine::State> train_in_memory() {
    if (training.resume) throw InputError("--resume needs --out, beside which the checkpoint lies");
    open_earlier();
    if (has_nothing_to_learn()) return std::move(earlier);
    const auto backend = open_backend();
    TrainingData data = read_data();
    Lineage lineage{.origin = key_text(run_key(data, *backend)), .provenance = provenance};
    Model model = train({*backend, processors.threads, reporter}, std::move(data));
    return std::make_unique<Engine::State>(MappedModel{std::move(model)}, std::move(lineage), processors);
  }

  std::unique_ptr<Engine::State> train_into_folder(CheckpointFile& file) {
    const int threads = processors.threads;
    const SharedFolder shared(*this);
    open_earlier();
    if (earlier) file.remove_if_finished();
    if (has_nothing_to_learn()) {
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
    Lineage lineage = Lineage::of_folder(config.output);
    provenance.remember(config.output);
    lineage.provenance = provenance;
    return std::make_unique<Engine::State>(MappedModel{std::move(model)}, std::move(lineage), processors);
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

bool Trainer::is_helper() const {
  return state_->ranks && !state_->ranks->is_root();
}

void Trainer::help() {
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
  if (state_->has_nothing_to_learn()) return;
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
  if (is_helper()) {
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
