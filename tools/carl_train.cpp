#include <fmt/format.h>

#include "core/store/model_store.h"
#include "core/train/train.h"
#include "kernels/error.h"
#include "tools/command.h"
#include "tools/console.h"

namespace carl {
namespace {

struct Arguments {
  std::string config, out, preset, seed;
  std::vector<std::string> papers, assignments;
  Device device = Device::automatic;
  Index threads = 1;
  bool dry_run = false;
  bool list_keys = false;
};

void run(Arguments arguments) {
  if (arguments.list_keys) return fmt::print("{}", config_reference());
  if (!arguments.seed.empty()) arguments.assignments.push_back("train.seed=" + arguments.seed);
  Config config = load_config({arguments.config, arguments.preset, arguments.assignments});
  if (!arguments.papers.empty()) config.data.papers.assign(arguments.papers.begin(), arguments.papers.end());
  if (!arguments.out.empty()) config.output = arguments.out;
  if (!config.output.empty()) {
    check_model_destination(config.output);
  } else if (!arguments.dry_run) {
    throw InputError("there is nowhere to write the model; give --out FOLDER, or `output` in a config");
  }

  Console console(stdout);
  const auto threads = static_cast<int>(arguments.threads);
  const auto backend =
      open_device(arguments.device, {threads, config.train.precision == Precision::half}, console);
  Problem problem = read_problem(config, threads, console);
  if (arguments.dry_run) return;
  save_model(train({*backend, threads, console}, std::move(problem)), config.output);
  console.note(fmt::format("Wrote the model to {}", config.output.string()));
}

}  // namespace
}  // namespace carl

int main(int argc, char** argv) {
  carl::Arguments arguments;
  carl::Command command("carl_train",
                        "Learns a vector for every node of a network, and writes a model folder.");
  command.add("config", "CONFIG.yaml", arguments.config, "Settings; the flags override them");
  command.add("--papers", "FILE", arguments.papers, "Papers as JSON lines, plain or gzip");
  command.add("--out", "MODEL", arguments.out, "The folder to write");
  command.add("--preset", "NAME", arguments.preset,
              "default, fast, paper, deepwalk, node2vec, metapath2vec or line");
  command.add_repeated("--set", "KEY=VALUE", arguments.assignments, "Sets a config key; may be repeated");
  command.add("--seed", "N", arguments.seed, "Short for --set train.seed=N");
  command.add_device_flags(arguments.device, arguments.threads);
  command.add("--dry-run", arguments.dry_run, "Reads and checks the input, prints its summary, and stops");
  command.add("--list-keys", arguments.list_keys, "Prints every config key and preset, and stops");
  return command.run(argc, argv, [&] { carl::run(arguments); });
}
