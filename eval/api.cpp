// The evaluations of the public interface.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/api/state.h"
#include "core/export/staged_files.h"
#include "eval/classes.h"
#include "eval/experiment.h"
#include "eval/published_split.h"
#include "eval/test_files.h"

namespace carl {
namespace {

constexpr Index kLargestSeed = 1'000'000'000'000;

/// Each name may itself be a list, with commas.
std::vector<std::string> listed_names(const std::vector<std::string>& lists) {
  return eval::split_list(fmt::to_string(fmt::join(lists, ",")));
}

eval::Setup setup_of(const EdgeTest& test) {
  if (test.split && test.hold_out != 0) throw InputError("give --split or --hold-out, not both");
  eval::Setup setup{sources_of(test.data), {test.data.papers.begin(), test.data.papers.end()}};
  setup.test = {.time = test.split,
                .relations = listed_names(test.relations),
                .tasks = listed_names(test.tasks),
                .seed = within("the test's seed", test.seed, 0, kLargestSeed)};
  if (test.hold_out != 0) setup.test.held_percent = within("--hold-out", test.hold_out, 1, 50);
  setup.placement = placement_named(test.method);
  return setup;
}

eval::Machine machine_of(const Processors& processors, const Call& call) {
  return {processors.device, processors.threads, call.reporter()};
}

ScoreSheet sheet_of(const eval::Results& results) {
  return {to_table(results), to_json(results)};
}

ScoreSheet score_labels(std::span<const eval::ClassedVectors> sources, const LabelTest& given, int threads,
                        const Call& call) {
  eval::ClassTest test{.labels = {given.labels, given.type, given.column, given.train == 0},
                       .seed = within("--seed", given.seed, 0, kLargestSeed)};
  if (given.train != 0) test.train_percent = within("--train", given.train, 1, 99);
  const MemoryFiles files = memory_files(given.in_memory, given.frames);
  if (const auto held = files.find(given.labels); held != files.end()) test.labels.held = held->second;
  return sheet_of(score_classes(sources, test, threads, call.reporter()));
}

}  // namespace

ScoreSheet Engine::evaluate(const EdgeTest& test, Reporter* reporter) const {
  const Call call(reporter);
  return sheet_of(
      score_model(machine_of(state_->processors, call), setup_of(test), state_->model, state_->source.name));
}

ScoreSheet Engine::evaluate(const LabelTest& test, Reporter* reporter) const {
  const eval::ClassedVectors own{state_->source.name, &state_->model};
  return score_labels({&own, 1}, test, state_->processors.threads, Call(reporter));
}

ScoreSheet Engine::evaluate(const EdgeFileTest& test, Reporter* reporter) const {
  const Call call(reporter);
  const eval::TestEdges edges{test.file, test.relation, within("-k", test.k, 1, 10'000),
                              memory_files(test.in_memory, test.frames)};
  return sheet_of(score_test_edges(state_->model, edges, state_->processors.threads, call.reporter()));
}

ScoreSheet evaluate_folders(const ScoredFolders& folders, const EdgeTest& test, const Hardware& hardware,
                            Reporter* reporter) {
  const Call call(reporter);
  return sheet_of(score_folders(machine_of(Processors(hardware), call), setup_of(test),
                                {folders.vectors, folders.new_nodes, folders.new_authors}));
}

ScoreSheet evaluate_folders(const std::vector<std::string>& folders, const LabelTest& test,
                            const Hardware& hardware, Reporter* reporter) {
  std::vector<eval::ClassedVectors> sources;
  sources.reserve(folders.size());
  for (const std::string& folder : folders) sources.push_back({folder});
  return score_labels(sources, test, Processors(hardware).threads, Call(reporter));
}

void write_split(const EdgeTest& test, const std::string& out, const Hardware& hardware, Reporter* reporter) {
  const Call call(reporter);
  write_test_set(read_test_set(setup_of(test), Processors(hardware).threads, call.reporter()), out,
                 call.reporter());
}

std::vector<std::string> method_names() {
  return eval::method_names();
}

ScoreSheet run_experiment(const Experiment& experiment, const EdgeTest& test, const Hardware& hardware,
                          Reporter* reporter) {
  const Call call(reporter);
  const bool sweeps = !experiment.vary.empty();
  if (sweeps && !experiment.methods.empty()) throw InputError("give --methods or --vary, not both");
  const eval::Setup setup = setup_of(test);
  const eval::Plan plan = sweeps ? eval::sweep(experiment.preset, experiment.vary)
                                 : eval::comparison(listed_names(experiment.methods));
  const eval::Results results = run_plan(machine_of(Processors(hardware), call), setup, plan,
                                         within("--seeds", experiment.seeds, 1, 1000), experiment.out);
  ScoreSheet sheet = sheet_of(results);
  const std::string stem = std::filesystem::path(experiment.out) / (sweeps ? "sweep" : "compare");
  StagedFiles files;
  write_file(files.add(stem + ".json"), {sheet.json});
  write_file(files.add(stem + ".html"), {to_html(results)});
  files.commit();
  call.reporter().note(fmt::format("Wrote {0}.json and {0}.html", stem));
  return sheet;
}

}  // namespace carl
