#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/export/staged_files.h"
#include "core/io/times.h"
#include "eval/classes.h"
#include "eval/experiment.h"
#include "eval/test_files.h"
#include "kernels/error.h"
#include "tools/command.h"
#include "tools/console.h"

namespace carl::eval {
namespace {

/// A verb's flags, with those that choose the data and the test.
class Verb : public Command {
 public:
  using Command::Command;

  void add_test_flags(const std::string& seed_flag) {
    add("config", "CONFIG.yaml", config_, "The data and settings, as for carl_train");
    add("--papers", "FILE", papers_, "All the papers, before and after the split");
    add_repeated("--set", "KEY=VALUE", assignments_, "Sets a config key; may be repeated");
    add("--split", "YEAR", split_, "Trains before this year or date, and tests from it on");
    add_repeated("--tasks", "NAME,...", tasks_,
                 "Of a bibliography: lists, link, cocited, venue, cold, new_author; all by default");
    add_repeated("--relation", "NAME,...", relations_,
                 "Ranks the later or held-out edges of these; for tables, every relation by default");
    add("--hold-out", held_percent_, 1, 50,
        "With no --split, the percentage of edges to test on; 10 by default");
    add(seed_flag, seed_, 0, 1'000'000'000'000, "Decides the questions and the held-out edges; 0 by default");
    add_machine_flags();
  }

  void add_machine_flags() { add_device_flags(device_, threads_); }

  void add_method_flag() {
    add("--method", "NAME", method_,
        fmt::format("How a model places new authors: {}; the first by default",
                    fmt::join(kPlacementNames, ", ")));
  }

  [[nodiscard]] Setup setup() const {
    Setup setup{{config_, "", assignments_}, {papers_.begin(), papers_.end()}};
    setup.test = {parse_time(split_), held_percent_, items(relations_), items(tasks_), seed_};
    setup.placement = placement_named(method_);
    if (!split_.empty() && !setup.test.time)
      throw InputError(fmt::format("--split must be a year, or a date as YYYY-MM-DD, not '{}'", split_));
    if (held_percent_ == 0) {
      setup.test.held_percent = TestOptions().held_percent;
    } else if (setup.test.time) {
      throw InputError("give --split or --hold-out, not both");
    }
    return setup;
  }

  Machine machine() { return {device_, static_cast<int>(threads_), console_}; }

  static std::vector<std::string> items(const std::vector<std::string>& lists) {
    return split_list(fmt::format("{}", fmt::join(lists, ",")));
  }

 private:
  std::string config_, split_, method_{kPlacementNames.front()};
  std::vector<std::string> papers_, assignments_, tasks_, relations_;
  Index held_percent_ = 0, seed_ = 0, threads_ = 1;
  Device device_ = Device::automatic;
  Console console_{stderr};
};

int score(Verb& verb, int argc, char** argv) {
  std::string vectors, new_texts, new_authors;
  bool json = false;
  verb.add("vectors", "FOLDER", vectors, "A model, or any folder of TYPE.npy and TYPE.ids");
  verb.require("vectors");
  verb.add_test_flags("--seed");
  verb.add("--new", "FOLDER", new_texts,
           "Vectors of the new nodes, from their text alone; a model makes its own");
  verb.add("--new-authors", "FOLDER", new_authors, "Vectors of the new authors; a model makes its own");
  verb.add_method_flag();
  verb.add("--json", json, "Prints JSON rather than a table");
  return verb.run(argc, argv, [&] {
    const Results results = score_folders(verb.machine(), verb.setup(), {vectors, new_texts, new_authors});
    fmt::print("{}", json ? to_json(results) : to_table(results));
  });
}

int split(Verb& verb, int argc, char** argv) {
  std::string out;
  verb.add_test_flags("--seed");
  verb.add("--out", "FOLDER", out, "A new or empty folder");
  verb.require("--out");
  return verb.run(argc, argv, [&] {
    const Machine machine = verb.machine();
    write_test_set(read_test_set(verb.setup(), machine.threads, machine.reporter), out, machine.reporter);
  });
}

int classes(Verb& verb, int argc, char** argv) {
  std::vector<std::string> folders;
  std::string labels;
  ClassTest test;
  Index percent = 0;
  bool json = false;
  verb.add("vectors", "FOLDER", folders, "Models, or any folders of TYPE.npy and TYPE.ids");
  verb.require("vectors");
  verb.add("--labels", "FILE", labels, "A table with the columns id and class, and perhaps type and part");
  verb.require("--labels");
  verb.add("--type", "NAME", test.labels.type, "The type of the nodes, if the table has no column for it");
  verb.add("--column", "NAME", test.labels.column,
           "The column of classes, if it is not called class or label");
  verb.add("--train", percent, 1, 99,
           "The percentage of each class to train on; by default the table's own parts, or else 10");
  verb.add("--seed", test.seed, 0, 1'000'000'000'000,
           "Decides the parts and the starts of k-means; 0 by default");
  verb.add("--json", json, "Prints JSON rather than a table");
  verb.add_machine_flags();
  return verb.run(argc, argv, [&] {
    test.labels.path = labels;
    test.labels.with_parts = percent == 0;
    if (percent > 0) test.train_percent = percent;
    const Machine machine = verb.machine();
    const Results results = score_classes(folders, test, machine.threads, machine.reporter);
    fmt::print("{}", json ? to_json(results) : to_table(results));
  });
}

/// Writes VERB.json and VERB.html.
int experiment(Verb& verb, int argc, char** argv, const std::function<Plan()>& plan) {
  std::string out;
  Index seeds = 3;
  verb.add_method_flag();
  verb.add("--seeds", seeds, 1, 1000, "How many seeds to train each with, from train.seed on; 3 by default");
  verb.add("--out", "FOLDER", out, "For the runs and the results; what is finished there is not done again");
  verb.require("--out");
  return verb.run(argc, argv, [&] {
    const Machine machine = verb.machine();
    const Results results = run_plan(machine, verb.setup(), plan(), seeds, out);
    const std::string stem = std::filesystem::path(out) / argv[0];
    StagedFiles files;
    write_file(files.add(stem + ".json"), {to_json(results)});
    write_file(files.add(stem + ".html"), {to_html(results)});
    files.commit();
    fmt::print("{}", to_table(results));
    machine.reporter.note(fmt::format("Wrote {0}.json and {0}.html", stem));
  });
}

int compare(Verb& verb, int argc, char** argv) {
  std::vector<std::string> methods;
  verb.add_test_flags("--test-seed");
  verb.add_repeated("--methods", "NAME,...", methods,
                    fmt::format("Among {}; all but fast by default", fmt::join(method_names(), ", ")));
  return experiment(verb, argc, argv, [&] { return comparison(Verb::items(methods)); });
}

int sweep_keys(Verb& verb, int argc, char** argv) {
  std::string preset;
  std::vector<std::string> sweeps;
  verb.add_test_flags("--test-seed");
  verb.add_repeated("--vary", "KEY=VALUE,...", sweeps,
                    "A config key and its values; may be repeated, for one key at a time");
  verb.require("--vary");
  verb.add("--preset", "NAME", preset, "The preset that is varied");
  return experiment(verb, argc, argv, [&] { return sweep(preset, sweeps); });
}

struct Action {
  std::string name;
  std::string description;
  int (*run)(Verb&, int, char**);
};

int dispatch(int argc, char** argv) {
  const std::vector<Action> actions{
      {"score", "Scores a model, or any method's vectors, beside simple baselines.", score},
      {"split", "Writes the training data and the questions, so that any method gets the same test.", split},
      {"compare", "Trains and scores several methods over several seeds, and writes a report.", compare},
      {"sweep", "Does the same for the values of a config key.", sweep_keys},
      {"classes", "Classifies and clusters nodes by their vectors, against a table of labels.", classes}};
  std::string help = "Tests vectors on what came after their training, on held-out edges, or on labels.\n\n";
  for (const Action& action : actions) {
    if (argc > 1 && action.name == argv[1]) {
      Verb verb("carl_eval " + action.name, action.description);
      return action.run(verb, argc - 1, argv + 1);
    }
    help += fmt::format("  {:<9}{}\n", action.name, action.description);
  }
  help +=
      "\nFor example: carl_eval score model --papers papers.jsonl --split 2001\n"
      "`carl_eval VERB --help` lists a verb's flags.\n";
  Command command("carl_eval", help);
  std::string verb;
  command.add("verb", "VERB", verb, "One of the above");
  return command.run(std::min(argc, 2), argv, [] {
    throw InputError("the first argument must be score, split, compare, sweep or classes; see --help");
  });
}

}  // namespace
}  // namespace carl::eval

int main(int argc, char** argv) {
  return carl::eval::dispatch(argc, argv);
}
