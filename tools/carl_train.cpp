#include <fmt/format.h>

#include <mutex>

#include "tools/command.h"
#include "tools/console.h"
#include "tools/stop_signals.h"

namespace carl {
namespace {

struct Arguments {
  Training training;
  Hardware hardware;
  std::string seed;
  bool alone = false;
  bool dry_run = false;
  bool list_keys = false;
};

void train_or_stop(Trainer& trainer, const Console& console) {
  std::mutex stopping;
  const auto stop = [&](const StopSignals& signals) {
    const std::scoped_lock only_one_thread(stopping);
    console.last_words(
        fmt::format("Stopped, with {}. Run the same command with --resume to go on", trainer.give_up()));
    signals.end_process();
  };
  const StopSignals signals([&](const StopSignals& self) {
    if (trainer.request_stop()) stop(self);
  });
  try {
    if (trainer.is_worker()) return trainer.work();
    trainer.run();
  } catch (const Stopped&) {
    stop(signals);
  }
}

void run(Arguments arguments) {
  if (arguments.list_keys) return fmt::print("{}", list_keys());
  if (!arguments.seed.empty()) arguments.training.data.settings.push_back("train.seed=" + arguments.seed);
  Console console(stdout);
  arguments.training.together = !arguments.alone;
  Trainer trainer(arguments.training, arguments.hardware, &console);
  if (trainer.is_worker()) return train_or_stop(trainer, console);
  if (arguments.dry_run) return trainer.dry_run();
  if (trainer.out().empty())
    throw InputError("there is nowhere to write the model; give --out FOLDER, or `output` in a config");
  train_or_stop(trainer, console);
}

}  // namespace
}  // namespace carl

int main(int argc, char** argv) {
  carl::Arguments arguments;
  carl::Training& training = arguments.training;
  carl::Command command("carl_train",
                        "Learns a vector for every node of a network, and writes a model folder.");
  command.add("config", "CONFIG.yaml", training.data.config, "Settings; the flags override them");
  command.add(
      "--papers", "FILE", training.data.papers,
      "Papers as a database or a reference manager exports them, or as CSV, .xlsx or JSON; plain or gzip");
  command.add("--edges", "FILE", training.data.edges,
              "Tables or lists of edges, in place of papers or a config");
  command.add("--from", "MODEL", training.from,
              "Goes on from this model, with the nodes that were added to it and any new records");
  command.refuse_empty("--from");
  command.add("--out", "MODEL", training.out, "The folder to write");
  command.add("--preset", "NAME", training.preset,
              "default, fast, paper, deepwalk, node2vec, metapath2vec or line");
  command.add_repeated("--set", "KEY=VALUE", training.data.settings, "Sets a config key; may be repeated");
  command.add("--seed", "N", arguments.seed, "Short for --set train.seed=N");
  command.add("--encoder", "NAME", training.encoder,
              "Adds a pretrained sentence encoder: a folder, or a hub's name such as "
              "sentence-transformers/all-MiniLM-L6-v2");
  command.add_device_flags(arguments.hardware);
  command.add("--alone", arguments.alone,
              "Under mpirun or srun, trains in this process alone, and not with the other ranks");
  command.add("--resume", training.resume,
              "Goes on from MODEL.checkpoint, and refuses other data or settings");
  command.add_seconds("--checkpoint-every", training.checkpoint_every,
                      "The time between checkpoints, or 0 for no periodic ones; about a minute by default");
  command.add("--force", training.force,
              "Replaces a model even if its records, or what was added to it, are lost");
  command.add("--dry-run", arguments.dry_run,
              "Reads and checks the input, prints its summary and the memory needed, and stops");
  command.add("--list-keys", arguments.list_keys, "Prints every config key and preset, and stops");
  return command.run(argc, argv, [&] { carl::run(arguments); });
}
