#include "core/export/export.h"
#include "kernels/error.h"
#include "tools/command.h"
#include "tools/console.h"

namespace carl {
namespace {

/// Finding neighbours takes time in proportion to the square of this, and the page grows by 250 bytes a
/// point.
constexpr Index kMostPoints = 200'000;

struct Arguments {
  std::string model, word2vec, projector, map;
  std::vector<std::string> types;
  MapSettings map_settings;
  Device device = Device::automatic;
  Index threads = 1;
};

void run(const Arguments& arguments) {
  if (arguments.word2vec.empty() && arguments.projector.empty() && arguments.map.empty())
    throw InputError("give at least one of --word2vec, --projector, --map; see --help");
  const auto threads = static_cast<int>(arguments.threads);
  Reporter quiet;
  const auto backend = open_device(arguments.device, {.threads = threads, .half_precision = false}, quiet);
  Console console(stdout);
  export_model({*backend, threads, console}, {arguments.model, arguments.word2vec, arguments.projector,
                                              arguments.map, arguments.types, arguments.map_settings});
}

}  // namespace
}  // namespace carl

int main(int argc, char** argv) {
  carl::Arguments arguments;
  carl::Command command("carl_export",
                        "Writes a model's vectors for other programs, or draws a map of them.");
  command.add("model", "MODEL", arguments.model, "A folder from carl_train");
  command.require("model");
  command.add("--word2vec", "FILE", arguments.word2vec,
              "word2vec text, with keys such as author:E.%20Witten");
  command.add("--projector", "DIR", arguments.projector,
              "A folder for the TensorBoard projector's TSV files");
  command.add("--map", "FILE.html", arguments.map,
              "A map to open in a browser: one page, which needs no network");
  command.add_repeated("--type", "TYPE", arguments.types, "Only nodes of this type; may be repeated");
  command.add("--max-points", arguments.map_settings.max_points, 1, carl::kMostPoints,
              "A map of more nodes shows a sample of this many; 50000 by default");
  command.add("--seed", arguments.map_settings.seed, 0, std::numeric_limits<carl::Index>::max(),
              "For the map's sample and layout; 0 by default");
  command.add_device_flags(arguments.device, arguments.threads);
  return command.run(argc, argv, [&] { carl::run(arguments); });
}
