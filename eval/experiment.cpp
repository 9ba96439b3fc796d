#include "eval/experiment.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "core/network/read_network.h"
#include "eval/lists.h"
#include "eval/score.h"
#include "kernels/error.h"

namespace carl::eval {
namespace {

Config config_of(const Setup& setup, const Trial& trial = {}) {
  ConfigSources sources = setup.sources;
  if (!trial.preset.empty()) sources.preset = trial.preset;
  sources.assignments.insert(sources.assignments.end(), trial.assignments.begin(), trial.assignments.end());
  Config config = load_config(sources);
  if (!setup.papers.empty() && trial.key != "data.papers") config.data.papers = setup.papers;
  return config;
}

/// The meta-path of the preset metapath2vec is a bibliography's, so tables take those of their schema.
Trial fitted_to_data(const Setup& setup, Trial trial) {
  const Config config = config_of(setup, trial);
  if (config.data.papers.empty() && config.walks.metapaths &&
      config.walks.metapaths == load_config({"", config.preset}).walks.metapaths)
    trial.assignments.emplace_back("walks.metapaths=auto");
  return trial;
}

/// The same for two configs that read the same network.
std::string network_settings(const Config& config) {
  Config bare = load_config({});
  bare.data = config.data;
  bare.data.features.clear();
  return to_yaml(bare);
}

/// Where a sweep filters the data in several ways, the test is of the smallest past, which the others hold.
Config narrowest(const std::vector<Config>& configs, const TestOptions& options, int threads) {
  std::map<std::string, const Config*> distinct;
  for (const Config& config : configs) distinct.emplace(network_settings(config), &config);
  if (distinct.size() == 1) return configs.front();
  if (!options.time) throw InputError("a sweep that changes the network needs --split");
  Reporter quiet;
  std::map<Index, const Config*> by_size;
  for (const auto& [settings, config] : distinct) {
    if (config->data.before != configs.front().data.before)
      throw InputError("data.before cannot be swept, as --split decides where training ends");
    by_size.emplace(read_network(past_data(config->data, options), {threads}, quiet).types.nodes(), config);
  }
  return *by_size.begin()->second;
}

std::string counts(const std::vector<std::pair<std::string, Index>>& named) {
  std::vector<std::string> parts;
  for (const auto& [name, count] : named) {
    if (count > 0) parts.push_back(fmt::format("{} {}", name, fmt::group_digits(count)));
  }
  return parts.empty() ? "none" : fmt::format("{}", fmt::join(parts, ", "));
}

Results describe(std::string title, const Setup& setup, const TestSet& test) {
  const Split& split = test.split;
  std::vector<std::pair<std::string, Index>> old_nodes, new_nodes, old_edges, new_edges;
  for (TypeId type = 0; type < split.past.types.size(); ++type) {
    old_nodes.emplace_back(split.past.types.name(type), split.past.types.count(type));
    new_nodes.emplace_back(old_nodes.back().first, split.later.types.count(type) - old_nodes.back().second);
  }
  for (const Relation& relation : split.past.relations)
    old_edges.emplace_back(relation.name, relation.edges.size());
  for (const Relation& relation : split.later.relations)
    new_edges.emplace_back(relation.name, relation.edges.size());
  std::vector<std::string> given;
  if (!setup.sources.file.empty()) given.push_back(setup.sources.file);
  for (const std::filesystem::path& file : setup.papers) given.push_back(file);

  Results results{std::move(title), {}, measures_of(test)};
  results.notes = test.notes;
  if (!given.empty()) results.facts.emplace_back("Data", fmt::format("{}", fmt::join(given, ", ")));
  if (!setup.sources.assignments.empty())
    results.facts.emplace_back("Settings", fmt::format("{}", fmt::join(setup.sources.assignments, ", ")));
  results.facts.insert(
      results.facts.end(),
      {{"Split", fmt::format("{}; the queries are drawn with seed {}",
                             split.start ? fmt::format("trained before {0}, tested from {0} on", *split.start)
                                         : fmt::format("{}% of the edges held out", setup.test.held_percent),
                             test.seed)},
       {"Old nodes", counts(old_nodes)},
       {"Training edges", counts(old_edges)},
       {"New nodes", counts(new_nodes)},
       {"Test edges", counts(new_edges)}});
  if (test.first_year.types.nodes() > 0) {
    results.facts.emplace_back("New authors",
                               fmt::format("a model places them by --method {}",
                                           kPlacementNames[static_cast<int>(setup.placement)]));
  }
  return results;
}

Entry popularity(const TestSet& test, int threads) {
  return {"popularity", "", "", {score_popularity(test, threads)}};
}

/// The runs' notes, each once, with the entries that it is about.
void gather_notes(Results& results) {
  std::map<std::string, std::vector<std::string>> labels;
  for (const Entry& entry : results.entries) {
    std::set<std::string> notes;
    for (const Run& run : entry.runs) notes.insert(run.notes.begin(), run.notes.end());
    for (const std::string& note : notes) labels[note].push_back(entry.label);
  }
  for (const auto& [note, about] : labels)
    results.notes.push_back(fmt::format("{}: {}.", fmt::join(about, ", "), note));
}

/// `model` is the one that gave the vectors, if one did.
Results score_beside_popularity(const Machine& machine, const Setup& setup, const TestSet& test,
                                const std::string& name, const Vectors& vectors, const Model* model) {
  Results results = describe("The scores of " + name, setup, test);
  results.entries = {{"vectors", "", "", {score_vectors(vectors, test, machine.threads)}},
                     popularity(test, machine.threads)};
  if (model != nullptr) score_lists(machine, *model, test, results.entries.front().runs.front());
  gather_notes(results);
  return results;
}

}  // namespace

TestSet read_test_set(const Setup& setup, int threads, Reporter& reporter) {
  return make_test_set(read_split(config_of(setup).data, setup.test, threads, reporter), setup.test);
}

Results score_folders(const Machine& machine, const Setup& setup, const VectorFolders& folders) {
  if (!std::filesystem::is_directory(folders.past)) {
    throw InputError(fmt::format(
        "{} is not a folder; give a model, or a folder of TYPE.npy and TYPE.ids, before the config",
        folders.past.string()));
  }
  const TestSet test = read_test_set(setup, machine.threads, machine.reporter);
  const Vectors vectors = read_vectors(machine, folders, test, setup.placement);
  return score_beside_popularity(machine, setup, test, folders.past, vectors,
                                 vectors.model ? &*vectors.model : nullptr);
}

Results score_model(const Machine& machine, const Setup& setup, const Model& model, const std::string& name) {
  const TestSet test = read_test_set(setup, machine.threads, machine.reporter);
  return score_beside_popularity(machine, setup, test, name,
                                 vectors_of(machine, model, name, test, setup.placement), &model);
}

Results run_plan(const Machine& machine, const Setup& setup, const Plan& plan, Index seeds,
                 const std::filesystem::path& folder) {
  std::vector<Trial> trials;
  std::vector<Config> configs;
  for (const Trial& trial : plan.trials) {
    trials.push_back(fitted_to_data(setup, trial));
    configs.push_back(config_of(setup, trials.back()));
  }
  const Config tested = configs.empty() ? config_of(setup) : narrowest(configs, setup.test, machine.threads);
  const TestSet test =
      make_test_set(read_split(tested.data, setup.test, machine.threads, machine.reporter), setup.test);
  Results results = describe(plan.title, setup, test);
  results.claims = plan.claims;
  Runner runner(machine, folder / "runs", test, setup.placement);

  for (std::size_t i = 0; i < configs.size(); ++i) {
    const Trial& trial = trials[i];
    Config& config = configs[i];
    Entry entry{trial.label, trial.key, "--preset " + config.preset};
    for (const std::string& assignment : trial.assignments) entry.flags += " --set " + assignment;
    const bool same_network = network_settings(config) == network_settings(tested);
    config.data = past_data(config.data, setup.test);
    for (; std::ssize(entry.runs) < seeds; ++config.train.seed) {
      Reporter quiet;
      std::optional<TrainingData> data;
      try {
        data = same_network ? make_training_data(config, test.split.past, quiet)
                            : read_training_data(config, machine.threads, quiet);
      } catch (const InputError& error) {
        // Such as a meta-path that this network cannot follow.
        results.notes.push_back(fmt::format("{} is left out: {}.", trial.folder, error.what()));
        machine.reporter.warn(results.notes.back());
        break;
      }
      entry.runs.push_back(
          runner.run(fmt::format("{}-{}", trial.folder, config.train.seed), std::move(*data)));
    }
    if (!entry.runs.empty()) results.entries.push_back(std::move(entry));
  }
  if (!configs.empty() && results.entries.empty())
    throw InputError("no model can be trained, for the reasons above");
  if (plan.popularity) results.entries.push_back(popularity(test, machine.threads));
  gather_notes(results);
  return results;
}

}  // namespace carl::eval
