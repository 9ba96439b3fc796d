#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/infer.h"
#include "core/io/output_file.h"
#include "core/read_network.h"
#include "core/store/model_store.h"
#include "kernels/error.h"
#include "tools/command.h"
#include "tools/console.h"

namespace carl {
namespace {

namespace fs = std::filesystem;
using Results = std::map<std::string, NamedVectors>;

struct Arguments {
  std::string model, data, text, out;
  std::vector<std::string> papers, features;
  Device device = Device::automatic;
  Index threads = 1;
};

Results embed_records(const Workplace& place, const Model& model, const Arguments& arguments) {
  ConfigSources sources{arguments.data};
  for (const std::string& features : arguments.features) {
    if (features.find('=') == std::string::npos)
      throw InputError(fmt::format("--features needs TYPE=FILE.npy, not '{}'", features));
    sources.assignments.push_back("data.features." + features);
  }
  Config::Data data = load_config(sources).data;
  if (!arguments.papers.empty()) data.papers.assign(arguments.papers.begin(), arguments.papers.end());
  if (data.papers.empty()) throw InputError(fmt::format("{} names no data.papers", arguments.data));
  for (const auto& [type, features] : data.features) {
    std::error_code absent;
    if (arguments.out.empty() || !fs::equivalent(features, fs::path(arguments.out) / "paper.npy", absent))
      continue;
    throw InputError(fmt::format("the output would overwrite the features in {}; choose another --out",
                                 features.string()));
  }
  const Network fresh = read_network(data, {place.threads, &model.types, &model.nodes}, place.reporter);
  return embed(place, model, fresh, data.features);
}

Results embed_one_text(const Workplace& place, const Model& model, const Arguments& arguments) {
  if (!arguments.features.empty())
    throw InputError("--features goes with --papers or --data, whose ids it matches");
  return {{model.types.name(text_type(model)),
           {{"text"}, {1, model.vectors.cols, embed_text(place, model, arguments.text)}}}};
}

void write_results(const Results& results, const fs::path& folder, Reporter& reporter) {
  const ScratchFolder scratch(folder);
  for (const auto& [type, result] : results)
    write_named_vectors(scratch.path(), type, result.ids, result.vectors.values, result.vectors.cols);
  for (const auto& [type, result] : results) {
    for (const char* extension : {".ids", ".npy"})
      fs::rename(scratch.path() / (type + extension), folder / (type + extension));
    reporter.note(fmt::format("Wrote {} vectors to {}.npy, and their ids beside it", result.ids.size(),
                              (folder / type).string()));
  }
}

void run(const Arguments& arguments) {
  if (!arguments.out.empty() && is_model_folder(arguments.out)) {
    throw InputError(fmt::format("{} is a model, whose vectors would be overwritten; choose another --out",
                                 arguments.out));
  }
  const Model model = load_model(arguments.model);
  Console console(arguments.out.empty() ? stderr : stdout);
  const auto threads = static_cast<int>(arguments.threads);
  const auto backend =
      open_device(arguments.device, {threads, model.config.train.precision == Precision::half}, console);
  const Workplace place{*backend, threads, console};
  const bool records = !arguments.papers.empty() || !arguments.data.empty();
  const Results results =
      records ? embed_records(place, model, arguments) : embed_one_text(place, model, arguments);

  if (!arguments.out.empty()) return write_results(results, arguments.out, console);
  for (const auto& [type, result] : results) {
    for (Index row = 0; row < result.vectors.rows; ++row)
      fmt::print("{}\t{}\t{}\n", type, result.ids[row], fmt::join(result.vectors.row(row), "\t"));
  }
}

}  // namespace
}  // namespace carl

int main(int argc, char** argv) {
  carl::Arguments arguments;
  carl::Command command("carl_infer", "Gives vectors to new papers, without training.");
  command.add("model", "MODEL", arguments.model, "A folder from carl_train");
  command.require("model");
  command.add("--papers", "FILE", arguments.papers, "New papers as JSON lines, plain or gzip");
  command.add("--data", "NEW.yaml", arguments.data, "A config whose `data` section names the new papers");
  command.add("--text", "TEXT", arguments.text, "The title and abstract of one new paper");
  command.require_one_of({"--papers", "--data", "--text"});
  command.add_repeated("--features", "TYPE=FILE.npy", arguments.features,
                       "Features of the new nodes, as in training");
  command.add("--out", "DIR", arguments.out,
              "Writes TYPE.npy and TYPE.ids here; otherwise prints type, id and values");
  command.add_device_flags(arguments.device, arguments.threads);
  return command.run(argc, argv, [&] { carl::run(arguments); });
}
