#include <fmt/format.h>

#include "core/export/staged_files.h"
#include "core/export/vector_files.h"
#include "core/map/map_page.h"
#include "core/store/model_store.h"
#include "kernels/error.h"
#include "tools/command.h"
#include "tools/console.h"
#include "tools/stop_signals.h"

namespace carl {
namespace {

namespace fs = std::filesystem;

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

/// In the model's order, and each once.
std::vector<TypeId> find_types(const Model& model, const std::vector<std::string>& names) {
  const NodeTypes& types = model.types;
  std::vector<bool> wanted(types.size(), names.empty());
  if (model.outside) wanted[*model.outside] = false;  // they may far outnumber the rest
  for (const std::string& name : names) wanted[types.find(name)] = true;
  std::vector<TypeId> found;
  for (TypeId type = 0; type < types.size(); ++type) {
    if (wanted[type]) found.push_back(type);
  }
  return found;
}

/// Writes every output or none. A destination that cannot be written is refused before any work.
void run(const Arguments& arguments) {
  if (arguments.word2vec.empty() && arguments.projector.empty() && arguments.map.empty())
    throw InputError("give at least one of --word2vec, --projector, --map; see --help");
  const StopSignals signals(clean_up_and_stop);
  const auto threads = static_cast<int>(arguments.threads);
  Reporter quiet;
  const auto backend = open_device(arguments.device, {.threads = threads, .half_precision = false}, quiet);
  Console console(stdout);

  StagedFiles files;
  const auto stage = [&](const fs::path& output, const fs::path& name = {}) {
    return output.empty() ? output : files.add(name.empty() ? output : output / name);
  };
  const fs::path word2vec = stage(arguments.word2vec);
  const ProjectorFiles projector{stage(arguments.projector, "vectors.tsv"),
                                 stage(arguments.projector, "metadata.tsv"),
                                 stage(arguments.projector, "projector_config.pbtxt")};
  const fs::path page = stage(arguments.map);

  const Model model = load_model(arguments.model);
  const std::vector<TypeId> types = find_types(model, arguments.types);
  Index count = 0;
  for (const TypeId type : types) count += model.types.count(type);
  const std::string vectors = fmt::format("{} vectors of {} dimensions", count, model.vectors.cols);

  std::vector<std::string> summary;
  if (!word2vec.empty()) {
    write_word2vec(model, types, word2vec);
    summary.push_back(fmt::format("Wrote {}: {}", arguments.word2vec, vectors));
  }
  if (!arguments.projector.empty()) {
    write_projector(model, types, projector);
    summary.push_back(fmt::format("Wrote {}: {}", arguments.projector, vectors));
  }
  if (!page.empty()) {
    const Map map = make_map({*backend, threads, console}, model, types, arguments.map_settings);
    write_file(page, {map_page(model, map, fs::canonical(arguments.model).filename().string())});
    summary.push_back(fmt::format("Wrote {}: {}", arguments.map, describe_points(model, map)));
    for (std::string& remark : remarks_on(model, map)) summary.push_back(std::move(remark));
  }
  files.commit();
  for (const std::string& line : summary) console.note(line);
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
  command.add_repeated("--type", "TYPE", arguments.types,
                       "Only nodes of this type; may be repeated. By default, all but outside references");
  command.add("--max-points", arguments.map_settings.max_points, 1, carl::kMostPoints,
              "A map of more nodes shows a sample of this many; 50000 by default");
  command.add("--seed", arguments.map_settings.seed, 0, std::numeric_limits<carl::Index>::max(),
              "For the map's sample and layout; 0 by default");
  command.add_device_flags(arguments.device, arguments.threads);
  return command.run(argc, argv, [&] { carl::run(arguments); });
}
