#include "eval/runner.h"

#include <fmt/format.h>

#include <chrono>
#include <sstream>

#include "core/io/output_file.h"
#include "core/store/model_store.h"
#include "core/train/train.h"
#include "eval/fingerprint.h"
#include "eval/sameness.h"
#include "eval/samples.h"
#include "eval/score.h"
#include "kernels/error.h"

namespace carl::eval {
namespace {

namespace fs = std::filesystem;

constexpr const char* kResult = "result.json";

/// What a model that was trained here keeps as its origin.
struct Origin {
  std::string
      input;  ///< the fingerprint tells apart what the model cannot, such as two files of word vectors
  double seconds = 0;

  [[nodiscard]] std::string text() const { return fmt::format("carl_eval {} {}", input, seconds); }

  static std::optional<Origin> of(const fs::path& model) {
    std::istringstream words(model_origin(model));
    std::string maker;
    Origin origin;
    if (words >> maker >> origin.input >> origin.seconds && maker == "carl_eval") return origin;
    return {};
  }
};

}  // namespace

Runner::Runner(const Machine& machine, fs::path folder, const TestSet& test, Placement placement)
    : machine_(machine),
      folder_(std::move(folder)),
      test_(&test),
      placement_(placement),
      test_fingerprint_(test_fingerprint(test)) {
  const ScratchFolder writable(folder_);
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
    std::optional<Run> run = read_run(entry.path() / kResult);
    if (!run) continue;
    run->name = entry.path().filename();
    finished_.emplace(run->fingerprint, *run);
  }
}

std::optional<Model> Runner::reusable_model(const std::string& name, const TrainingData& data) const {
  const fs::path path = folder_ / name / "model";
  if (!fs::exists(path)) return {};
  std::optional<std::string> fault;
  try {
    Model model = load_model(path);
    fault = difference(model, data);
    const std::optional<Origin> origin = Origin::of(path);
    if (!fault && origin && origin->input != input_fingerprint(data)) fault = "other input";
    if (!fault) return model;
    fault = fmt::format("{} was trained with {}", path.string(), *fault);
  } catch (const InputError& error) {
    fault = error.what();
  }
  fs::path aside = folder_ / (name + ".earlier");
  for (int number = 2; fs::exists(aside); ++number)
    aside = folder_ / fmt::format("{}.earlier{}", name, number);
  fs::rename(folder_ / name, aside);
  machine_.reporter.warn(fmt::format("{}; that run is moved to {}", *fault, aside.string()));
  return {};
}

Run Runner::run(const std::string& name, TrainingData data) {
  const Config config = data.model.config;
  const std::string input = input_fingerprint(data);
  Fingerprint print;
  print.add(CARL_VERSION).add(settings_of(config)).add(input).add(test_fingerprint_);
  print.add(kPlacementNames[static_cast<int>(placement_)]);
  if (const auto done = finished_.find(print.text()); done != finished_.end()) {
    machine_.reporter.note(
        fmt::format("{}: finished earlier, in {}", name, (folder_ / done->second.name).string()));
    return done->second;
  }

  const fs::path path = folder_ / name / "model";
  std::optional<Model> model = reusable_model(name, data);
  machine_.reporter.note(fmt::format("{}: {}", name, model ? "scoring the model that is there" : "training"));
  if (!model) {
    const auto backend = machine_.open(config, machine_.reporter);
    const auto start = std::chrono::steady_clock::now();
    model = train({*backend, machine_.threads, machine_.reporter}, std::move(data));
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    save_model(*model, path, Origin{input, taken.count()}.text());
  }

  const Vectors vectors = vectors_of(machine_, *model, path.string(), *test_, placement_);
  Run run = score_vectors(vectors, *test_, machine_.threads);
  run.name = name;
  run.fingerprint = print.text();
  run.seed = config.train.seed;
  if (const std::optional<Origin> origin = Origin::of(path)) run.seconds = origin->seconds;
  for (Index i = 0; i < model->losses.rows; ++i)
    run.losses.emplace_back(model->losses.row(i)[0], model->losses.row(i)[1]);
  run.samples = sample_searches(vectors, *test_);
  write_whole(folder_ / name / kResult, to_json(run));
  return finished_[run.fingerprint] = run;
}

void write_whole(const fs::path& path, std::string_view text) {
  const ScratchFolder scratch(path.parent_path());
  write_file(scratch.path() / path.filename(), {text});
  fs::rename(scratch.path() / path.filename(), path);
}

}  // namespace carl::eval
