#include "eval/runner.h"

#include <fmt/format.h>

#include <chrono>

#include "core/export/staged_files.h"
#include "core/store/model_store.h"
#include "core/train/train.h"
#include "eval/lists.h"
#include "eval/samples.h"
#include "eval/score.h"
#include "kernels/error.h"
#include "kernels/loader.h"

namespace carl::eval {
namespace {

namespace fs = std::filesystem;

constexpr const char* kResult = "result.json";

// A model that is trained here has these two in its origin, beside what carl_train would put there.
constexpr const char* kCodeEntry = "the code";
constexpr const char* kSecondsEntry = "seconds of training";

std::string checksum_of_file(const fs::path& path) {
  return fmt::format("{:08x}", file_checksum(path, fs::file_size(path)));
}

/// The data counts by what was read, so the settings of how it was read are left out.
RunKey without_data_settings(RunKey key) {
  std::erase_if(key, [](const auto& entry) { return entry.first.starts_with("data."); });
  return key;
}

/// The questions, and the records that new nodes are embedded from.
RunKey test_key(const TestSet& test, Placement placement) {
  std::vector<std::string> parts;
  for (const Network* network : {&test.split.past, &test.split.later, &test.new_texts, &test.first_year}) {
    const auto& [words, texts] = network->corpus;
    parts.push_back(key_text(network_key(network->types, network->nodes, network->relations)));
    parts.push_back(checksum_of(words, texts.offsets, texts.values));
  }
  parts.push_back(checksum_of(test.list_relations));
  if (test.link) parts.push_back(checksum_of(test.link->train.pairs, test.link->test.pairs));
  for (const Ranking& ranking : test.rankings) {
    parts.push_back(ranking.name + checksum_of(ranking.cutoffs, ranking.queries, ranking.right.offsets,
                                               ranking.right.values, ranking.negatives.offsets,
                                               ranking.negatives.values));
  }
  return {{"the test", checksum_of(parts)},
          {"the placement", std::string(kPlacementNames[static_cast<int>(placement)])}};
}

/// In words, how a model differs from the one that a run with this key would give; empty if it does not.
std::string difference(const Model& model, RunKey origin, RunKey key) {
  if (origin.empty()) return "it does not say how it was trained";
  // An extended model keeps its origin.
  for (const auto& [name, value] : network_key(model.types, model.nodes, model.relations)) {
    if (origin.contains(name)) origin[name] = value;
  }
  origin.erase(kSecondsEntry);
  if (!origin.contains(kCodeEntry)) {  // carl_train made it, perhaps on another machine
    key.erase(kCodeEntry);
    origin[kDeviceEntry] = key[kDeviceEntry];
  }
  return what_changed(without_data_settings(origin), key);
}

}  // namespace

Runner::Runner(const Machine& machine, fs::path folder, const TestSet& test, Placement placement)
    : machine_(machine),
      folder_(std::move(folder)),
      test_(&test),
      placement_(placement),
      test_key_(test_key(test, placement)) {
  const ScratchFolder writable(folder_);
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
    std::optional<Run> run = read_run(entry.path() / kResult);
    if (!run) continue;
    run->name = entry.path().filename();
    finished_.emplace(run->key, *run);
  }
}

std::optional<Model> Runner::reusable_model(const std::string& name, const RunKey& key) const {
  const fs::path path = folder_ / name / "model";
  if (!fs::exists(path)) return {};
  std::string fault;
  try {
    Model model = load_model(path);
    fault = difference(model, parse_key(model_origin(path)), key);
    if (fault.empty()) return model;
    fault = fmt::format("{} is of another run: {}", path.string(), fault);
  } catch (const InputError& error) {
    fault = error.what();
  }
  fs::path aside = folder_ / (name + ".earlier");
  for (int number = 2; fs::exists(aside); ++number)
    aside = folder_ / fmt::format("{}.earlier{}", name, number);
  fs::rename(folder_ / name, aside);
  machine_.reporter.warn(fmt::format("{}; that run is moved to {}", fault, aside.string()));
  return {};
}

Run Runner::run(const std::string& name, TrainingData data) {
  const Config config = data.model.config;
  Notes opening;
  const auto backend = open_device(machine_.device, backend_options(config, machine_.threads),
                                   training_workload(config), opening);
  RunKey model_key = without_data_settings(run_key(data, *backend));
  // The module's name tells the processor's instructions. A CPU's description has its threads, which change
  // nothing.
  model_key[kDeviceEntry] =
      backend->is_host() ? module_file(*backend).stem().string() : backend->description();
  if (code_.empty()) code_ = checksum_of_file(engine_file()) + '-' + checksum_of_file(module_file(*backend));
  model_key[kCodeEntry] = code_;
  RunKey key = model_key;
  key.insert(test_key_.begin(), test_key_.end());
  if (const auto done = finished_.find(key); done != finished_.end()) {
    machine_.reporter.note(
        fmt::format("{}: finished earlier, in {}", name, (folder_ / done->second.name).string()));
    return done->second;
  }

  const fs::path path = folder_ / name / "model";
  std::optional<Model> model = reusable_model(name, model_key);
  machine_.reporter.note(fmt::format("{}: {}", name, model ? "scoring the model that is there" : "training"));
  if (!model) {
    for (const std::string& line : opening.lines) machine_.reporter.note(line);
    const auto start = std::chrono::steady_clock::now();
    model = train({*backend, machine_.threads, machine_.reporter}, std::move(data));
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    model_key[kSecondsEntry] = fmt::to_string(taken.count());
    save_model(*model, path, key_text(model_key));
  }

  const Vectors vectors = vectors_of(machine_, *model, path.string(), *test_, placement_);
  Run run = score_vectors(vectors, *test_, machine_.threads);
  score_lists(machine_, *model, *test_, run);
  run.name = name;
  run.key = key;
  run.seed = config.train.seed;
  if (const RunKey origin = parse_key(model_origin(path)); origin.contains(kSecondsEntry)) {
    run.seconds = std::stod(origin.at(kSecondsEntry));
  } else {
    run.notes.emplace_back(
        "a model was supplied, so it may have been trained by other code or on another device");
  }
  for (Index i = 0; i < model->losses.rows; ++i)
    run.losses.emplace_back(model->losses.row(i)[0], model->losses.row(i)[1]);
  run.samples = sample_searches(vectors, *test_);
  StagedFiles files;
  write_file(files.add(folder_ / name / kResult), {to_json(run)});
  files.commit();
  return finished_[key] = run;
}

}  // namespace carl::eval
