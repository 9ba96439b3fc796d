#include <fmt/format.h>
#include <fmt/ranges.h>

#include "tools/command.h"
#include "tools/console.h"

namespace carl {
namespace {

/// A verb's flags, with those that choose the data and the test.
class Verb : public Command {
 public:
  using Command::Command;

  void add_test_flags(const std::string& seed_flag) {
    add("config", "CONFIG.yaml", test_.data.config, "The data and settings, as for carl_train");
    add("--papers", "FILE", test_.data.papers, "All the papers, before and after the split");
    add_repeated("--set", "KEY=VALUE", test_.data.settings, "Sets a config key; may be repeated");
    add("--split", "YEAR", split_, "Trains before this year or date, and tests from it on");
    add_repeated("--tasks", "NAME,...", test_.tasks,
                 "Of a bibliography: lists, link, cocited, venue, cold, new_author; all by default");
    add_repeated("--relation", "NAME,...", test_.relations,
                 "Ranks the later or held-out edges of these; for tables, every relation by default");
    add("--hold-out", test_.hold_out, 1, 50,
        "With no --split, the percentage of edges to test on; 10 by default");
    add(seed_flag, test_.seed, 0, 1'000'000'000'000,
        "Decides the questions and the held-out edges; 0 by default");
    add_machine_flags();
  }

  void add_machine_flags() { add_device_flags(hardware); }

  void add_method_flag() {
    add("--method", "NAME", test_.method,
        "How a model places new authors: peers, walks or mean; the first by default");
  }

  [[nodiscard]] EdgeTest test() const {
    EdgeTest test = test_;
    if (!split_.empty()) test.split = time_given("--split", split_);
    return test;
  }

  Hardware hardware;
  Console console{stderr};

 private:
  EdgeTest test_;
  std::string split_;
};

int score(Verb& verb, int argc, char** argv) {
  ScoredFolders folders;
  bool json = false;
  verb.add("vectors", "FOLDER", folders.vectors, "A model, or any folder of TYPE.npy and TYPE.ids");
  verb.require("vectors");
  verb.add_test_flags("--seed");
  verb.add("--new", "FOLDER", folders.new_nodes,
           "Vectors of the new nodes, from their text alone; a model makes its own");
  verb.add("--new-authors", "FOLDER", folders.new_authors,
           "Vectors of the new authors; a model makes its own");
  verb.add_method_flag();
  verb.add("--json", json, "Prints JSON rather than a table");
  return verb.run(argc, argv, [&] {
    const ScoreSheet sheet = evaluate_folders(folders, verb.test(), verb.hardware, &verb.console);
    fmt::print("{}", json ? sheet.json : sheet.table);
  });
}

int edges(Verb& verb, int argc, char** argv) {
  std::string model;
  EdgeFileTest test;
  bool json = false;
  verb.add("model", "MODEL", model, "A model that was trained without the test edges");
  verb.require("model");
  verb.add("--test", "FILE", test.file, "The test edges, in the form of the relation's own table");
  verb.require("--test");
  verb.add("--relation", "NAME", test.relation, "Their relation, if the model has several");
  verb.add("-k", test.k, 1, 10'000, "The length of each list; 10 by default");
  verb.add("--json", json, "Prints JSON rather than a table");
  verb.add_threads_flag(verb.hardware);
  return verb.run(argc, argv, [&] {
    const ScoreSheet sheet = Engine(model, {"cpu", verb.hardware.threads}).evaluate(test, &verb.console);
    fmt::print("{}", json ? sheet.json : sheet.table);
  });
}

int split(Verb& verb, int argc, char** argv) {
  std::string out;
  verb.add_test_flags("--seed");
  verb.add("--out", "FOLDER", out, "A new or empty folder");
  verb.require("--out");
  return verb.run(argc, argv, [&] { write_split(verb.test(), out, verb.hardware, &verb.console); });
}

int classes(Verb& verb, int argc, char** argv) {
  std::vector<std::string> folders;
  LabelTest test;
  bool json = false;
  verb.add("vectors", "FOLDER", folders, "Models, or any folders of TYPE.npy and TYPE.ids");
  verb.require("vectors");
  verb.add("--labels", "FILE", test.labels,
           "A table with the columns id and class, and perhaps type and part");
  verb.require("--labels");
  verb.add("--type", "NAME", test.type, "The type of the nodes, if the table has no column for it");
  verb.add("--column", "NAME", test.column, "The column of classes, if it is not called class or label");
  verb.add("--train", test.train, 1, 99,
           "The percentage of each class to train on; by default the table's own parts, or else 10");
  verb.add("--seed", test.seed, 0, 1'000'000'000'000,
           "Decides the parts and the starts of k-means; 0 by default");
  verb.add("--json", json, "Prints JSON rather than a table");
  verb.add_machine_flags();
  return verb.run(argc, argv, [&] {
    const ScoreSheet sheet = evaluate_folders(folders, test, verb.hardware, &verb.console);
    fmt::print("{}", json ? sheet.json : sheet.table);
  });
}

int finish_experiment(Verb& verb, int argc, char** argv, Experiment& experiment) {
  verb.add_method_flag();
  verb.add("--seeds", experiment.seeds, 1, 1000,
           "How many seeds to train each with, from train.seed on; 3 by default");
  verb.add("--out", "FOLDER", experiment.out,
           "For the runs and the results; what is finished there is not done again");
  verb.require("--out");
  return verb.run(argc, argv, [&] {
    fmt::print("{}", run_experiment(experiment, verb.test(), verb.hardware, &verb.console).table);
  });
}

int compare(Verb& verb, int argc, char** argv) {
  Experiment experiment;
  verb.add_test_flags("--test-seed");
  verb.add_repeated("--methods", "NAME,...", experiment.methods,
                    fmt::format("Among {}; all but fast by default", fmt::join(method_names(), ", ")));
  return finish_experiment(verb, argc, argv, experiment);
}

int sweep_keys(Verb& verb, int argc, char** argv) {
  Experiment experiment;
  verb.add_test_flags("--test-seed");
  verb.add_repeated("--vary", "KEY=VALUE,...", experiment.vary,
                    "A config key and its values; may be repeated, for one key at a time");
  verb.require("--vary");
  verb.add("--preset", "NAME", experiment.preset, "The preset that is varied");
  return finish_experiment(verb, argc, argv, experiment);
}

struct Action {
  std::string name;
  std::string description;
  int (*run)(Verb&, int, char**);
};

int dispatch(int argc, char** argv) {
  const std::vector<Action> actions{
      {"score", "Scores a model, or any method's vectors, beside simple baselines.", score},
      {"edges", "Gives a model's Recall@K and nDCG@K on a file of test edges, such as a published split.",
       edges},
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
    throw InputError("the first argument must be score, edges, split, compare, sweep or classes; see --help");
  });
}

}  // namespace
}  // namespace carl

int main(int argc, char** argv) {
  return carl::dispatch(argc, argv);
}
