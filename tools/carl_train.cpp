#include <fmt/format.h>

#include "core/config/backend_options.h"
#include "core/io/json.h"
#include "core/resume/checkpoint_file.h"
#include "core/store/destination.h"
#include "core/store/lost_nodes.h"
#include "core/store/model_lock.h"
#include "core/train/memory_need.h"
#include "core/train/train.h"
#include "kernels/error.h"
#include "tools/command.h"
#include "tools/console.h"
#include "tools/stop_signals.h"

namespace carl {
namespace {

struct Arguments {
  std::string config, out, preset, seed, encoder;
  std::vector<std::string> papers, assignments;
  Device device = Device::automatic;
  Index threads = 1;
  std::optional<double> checkpoint_every;
  bool resume = false;
  bool force = false;
  bool dry_run = false;
  bool list_keys = false;
};

std::unique_ptr<Backend> open_backend(const Arguments& arguments, const Config& config, Reporter& reporter) {
  return open_device(arguments.device, backend_options(config, static_cast<int>(arguments.threads)),
                     reporter);
}

void train_model(const Arguments& arguments, const Config& config, CheckpointFile& checkpoints,
                 Console& console) {
  const auto threads = static_cast<int>(arguments.threads);
  const auto backend = open_backend(arguments, config, console);
  TrainingData data = read_training_data(config, threads, console);
  checkpoints.migrate(data, config, *backend, threads);
  if (!checkpoints.begin(data, *backend, arguments.resume))
    return console.note(
        fmt::format("This run has finished already; its model is {}", config.output.string()));
  if (!arguments.force) refuse_to_lose(Guarded::added_nodes, config.output, data.model);
  const Model model = train({*backend, threads, console, checkpoints}, std::move(data));
  console.stage("saving");
  checkpoints.end(model, threads);
  console.report_stages();
  console.note(fmt::format("Wrote the model to {}", config.output.string()));
}

void train_or_stop(const Arguments& arguments, const Config& config, Console& console) {
  std::optional<ModelLock> lock(config.output);
  CheckpointFile checkpoints(config.output, arguments.checkpoint_every, console);
  std::mutex stopping;
  const auto stop = [&](const StopSignals& signals) {
    const std::scoped_lock only_one_thread(stopping);
    lock.reset();
    console.last_words(
        checkpoints.position().empty()
            ? "Stopped, with nothing new saved. Run the same command with --resume to go on"
            : fmt::format("Stopped, with {} saved at {}. Run the same command with --resume to go on",
                          checkpoints.path().string(), checkpoints.position()));
    signals.end_process();
  };
  const StopSignals signals([&](const StopSignals& self) {
    if (checkpoints.request_stop()) stop(self);
  });
  try {
    train_model(arguments, config, checkpoints, console);
  } catch (const Stopped&) {
    stop(signals);
  }
}

void run(Arguments arguments) {
  if (arguments.list_keys) return fmt::print("{}", config_reference());
  if (!arguments.seed.empty()) arguments.assignments.push_back("train.seed=" + arguments.seed);
  if (!arguments.encoder.empty())
    arguments.assignments.push_back("text.pretrained=" + json_text(arguments.encoder));
  Config config = load_config({arguments.config, arguments.preset, arguments.assignments});
  if (!arguments.papers.empty()) config.data.papers.assign(arguments.papers.begin(), arguments.papers.end());
  if (!arguments.out.empty()) config.output = arguments.out;
  if (!config.output.empty()) {
    check_model_destination(config.output);
  } else if (!arguments.dry_run) {
    throw InputError("there is nowhere to write the model; give --out FOLDER, or `output` in a config");
  }

  Console console(stdout);
  if (!arguments.dry_run) return train_or_stop(arguments, config, console);
  const auto backend = open_backend(arguments, config, console);
  report_memory(*backend, read_training_data(config, static_cast<int>(arguments.threads), console), console);
}

}  // namespace
}  // namespace carl

int main(int argc, char** argv) {
  carl::Arguments arguments;
  carl::Command command("carl_train",
                        "Learns a vector for every node of a network, and writes a model folder.");
  command.add("config", "CONFIG.yaml", arguments.config, "Settings; the flags override them");
  command.add(
      "--papers", "FILE", arguments.papers,
      "Papers as a database or a reference manager exports them, or as CSV, .xlsx or JSON; plain or gzip");
  command.add("--out", "MODEL", arguments.out, "The folder to write");
  command.add("--preset", "NAME", arguments.preset,
              "default, fast, paper, deepwalk, node2vec, metapath2vec or line");
  command.add_repeated("--set", "KEY=VALUE", arguments.assignments, "Sets a config key; may be repeated");
  command.add("--seed", "N", arguments.seed, "Short for --set train.seed=N");
  command.add("--encoder", "NAME", arguments.encoder,
              "Adds a pretrained sentence encoder: a folder, or a hub's name such as "
              "sentence-transformers/all-MiniLM-L6-v2");
  command.add_device_flags(arguments.device, arguments.threads);
  command.add("--resume", arguments.resume,
              "Goes on from MODEL.checkpoint, and refuses other data or settings");
  command.add_seconds("--checkpoint-every", arguments.checkpoint_every,
                      "The time between checkpoints, or 0 for no periodic ones; about a minute by default");
  command.add("--force", arguments.force,
              "Replaces an extended model even if nodes that were added to it are lost");
  command.add("--dry-run", arguments.dry_run,
              "Reads and checks the input, prints its summary and the memory needed, and stops");
  command.add("--list-keys", arguments.list_keys, "Prints every config key and preset, and stops");
  return command.run(argc, argv, [&] { carl::run(arguments); });
}
