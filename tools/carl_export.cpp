#include <limits>

#include "tools/command.h"
#include "tools/console.h"
#include "tools/stop_signals.h"

int main(int argc, char** argv) {
  std::string model;
  carl::Exports exports;
  carl::Hardware hardware;
  carl::Command command(
      "carl_export",
      "Reports a model's topics, draws a map, or writes its vectors or records for other programs.");
  command.add("model", "MODEL", model, "A folder from carl_train");
  command.require("model");
  command.add("--topics", "DIR", exports.topics,
              "A folder for a report on the topics, and its tables as CSV");
  command.add("--word2vec", "FILE", exports.word2vec, "word2vec text, with keys such as author:E.%20Witten");
  command.add("--projector", "DIR", exports.projector, "A folder for the TensorBoard projector's TSV files");
  command.add("--map", "FILE.html", exports.map,
              "A map to open in a browser: one page, which needs no network");
  command.add("--tables", "DIR", exports.tables, "A folder for the nodes, edges and records, as CSV");
  command.add_repeated("--type", "TYPE", exports.options.types,
                       "Only nodes of this type; may be repeated. By default, all but outside references");
  command.add("--max-points", exports.options.max_points, 1, carl::MapOptions::kMostPoints,
              "A map of more nodes shows a sample of this many; 50000 by default");
  command.add("--seed", exports.options.seed, 0, std::numeric_limits<std::int64_t>::max(),
              "For the map's sample and layout; 0 by default");
  command.add_device_flags(hardware);
  return command.run(argc, argv, [&] {
    const carl::StopSignals signals(carl::clean_up_and_stop);
    carl::Console console(stdout);
    carl::Engine(model, hardware).write(exports, &console);
  });
}
