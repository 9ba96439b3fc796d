#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/config/backend_options.h"
#include "core/io/json.h"
#include "core/io/output_file.h"
#include "core/io/strings.h"
#include "core/new_nodes/growth.h"
#include "core/new_nodes/infer.h"
#include "core/read/read_network.h"
#include "core/store/lost_nodes.h"
#include "core/store/merges.h"
#include "core/store/model_lock.h"
#include "core/store/model_store.h"
#include "kernels/error.h"
#include "tools/console.h"
#include "tools/records.h"
#include "tools/serve.h"

namespace carl {
namespace {

namespace fs = std::filesystem;

struct Arguments {
  std::string model, text, type, out, extend;
  std::string method{kPlacementNames.front()};
  RecordFlags records;
  bool serve = false;
  bool force = false;
  Device device = Device::automatic;
  Index threads = 1;
};

void check_flags(const Arguments& arguments) {
  arguments.records.check();
  if (!arguments.extend.empty() && !arguments.records.given())
    throw InputError("--extend goes with --papers or --data, whose nodes have ids");
  if (arguments.out.empty()) return;
  if (arguments.serve) throw InputError("--serve writes its replies to standard output, and takes no --out");
  if (is_model_folder(arguments.out) ||
      (!arguments.extend.empty() && fs::weakly_canonical(fs::absolute(arguments.out) / "") ==
                                        fs::weakly_canonical(fs::absolute(arguments.extend) / ""))) {
    throw InputError(fmt::format("{} is a model, whose vectors would be overwritten; choose another --out",
                                 arguments.out));
  }
}

void protect_features(const Model& model, const FeatureFiles& features, const fs::path& out) {
  for (const auto& [name, file] : features) {
    for (const std::string& type : model.types.names()) {
      std::error_code absent;
      if (out.empty() || !fs::equivalent(file, out / (type + ".npy"), absent)) continue;
      throw InputError(
          fmt::format("the output would overwrite the features in {}; choose another --out", file.string()));
    }
  }
}

VectorsByType embed_one_text(Embedder& embedder, const Model& model, const std::string& text,
                             const std::string& requested) {
  const TypeId type = text_type(model, requested);
  if (!requested.empty() && type != model.types.find(requested))
    throw InputError(fmt::format("the model has no text on the type {}", requested));
  return {{model.types.name(type), {{"text"}, {1, model.vectors.cols, embedder.embed_text(text, type)}}}};
}

/// Nodes with content come first.
template <class Visit>
void each_row(const Model& model, const VectorsByType& results, const Visit& visit) {
  for (const bool content : {true, false}) {
    for (const auto& [type, result] : results) {
      if (model.has_content(model.types.find(type)) != content) continue;
      for (Index row = 0; row < result.vectors.rows; ++row)
        visit(type, result.ids[row], result.vectors.row(row));
    }
  }
}

/// An earlier run's vectors would otherwise pass for this one's.
void remove_earlier_results(const NodeTypes& types, const VectorsByType& results, const fs::path& folder) {
  for (const std::string& type : types.names()) {
    if (results.contains(type) || !fs::exists(folder / (type + ".ids"))) continue;
    for (const char* extension : {".npy", ".ids"}) fs::remove(folder / (type + extension));
  }
}

void write_results(const NodeTypes& types, const Topology& records, const VectorsByType& results,
                   const fs::path& folder, Reporter& reporter) {
  const ScratchFolder scratch(folder);
  for (const auto& [type, result] : results)
    write_named_vectors(scratch.path(), type, result.ids, result.vectors.values, result.vectors.cols);
  write_merges(records, scratch.path());
  remove_earlier_results(types, results, folder);
  fs::rename(scratch.path() / kMergesFile, folder / kMergesFile);
  for (const auto& [type, result] : results) {
    for (const char* extension : {".ids", ".npy"})
      fs::rename(scratch.path() / (type + extension), folder / (type + extension));
    reporter.note(fmt::format("Wrote {} to {}.npy, and their ids beside it",
                              counted(std::ssize(result.ids), "vector"), (folder / type).string()));
  }
}

void deliver(const Arguments& arguments, const Model& model, const Topology& records,
             const VectorsByType& results, Reporter& reporter) {
  if (!arguments.out.empty()) return write_results(model.types, records, results, arguments.out, reporter);
  if (!arguments.extend.empty()) return;
  each_row(model, results, [](const std::string& type, const std::string& id, std::span<const float> vector) {
    fmt::print("{}\t{}\t{}\n", type, tsv_cell(id), fmt::join(vector, "\t"));
  });
}

Json answer_request(const Arguments& arguments, const Config::Data& data, ModelIndex& index,
                    Embedder& embedder, Request& request) {
  const Model& model = index.model();
  const Placement method = placement_named(request.text("method").value_or(arguments.method));
  const auto text = request.text("text");
  const std::string type = text ? request.text("type").value_or(arguments.type) : "";
  const auto nodes = request.new_nodes();
  const auto papers = request.papers();
  request.check_rest();
  if (text.has_value() + papers.has_value() + nodes.has_value() != 1)
    throw InputError(R"(give exactly one of "text", "paper", "papers" and "new")");

  const VectorsByType results =
      text ? embed_one_text(embedder, model, *text, type)
           : embedder
                 .embed(nodes ? network_of(model, *nodes) : parse_papers(index.known(), data, *papers), {},
                        method)
                 .vectors;
  Json rows = Json::array();
  each_row(model, results,
           [&](const std::string& name, const std::string& id, std::span<const float> vector) {
             rows.push_back({{"type", name}, {"id", id}, {"vector", json_array(vector, json_float)}});
           });
  return {{"vectors", std::move(rows)}};
}

void run(const Arguments& arguments) {
  check_flags(arguments);
  const Placement method = placement_named(arguments.method);
  std::optional<ModelLock> lock;  // before the load, so that two runs on one model lose neither's nodes
  if (!arguments.extend.empty()) {
    check_model_destination(arguments.extend);
    lock.emplace(arguments.extend);
  }
  Model model = load_model(arguments.model);
  Console console(arguments.out.empty() && arguments.extend.empty() ? stderr : stdout);
  const auto threads = static_cast<int>(arguments.threads);
  const auto backend = open_device(arguments.device, backend_options(model.config, threads), console);
  Notes notes;
  const RunContext context{*backend, threads, arguments.serve ? static_cast<Reporter&>(notes) : console};
  ModelIndex index(model);
  Embedder embedder(context, index);
  protect_features(model, model.config.data.features, arguments.out);
  if (!arguments.serve && !arguments.records.given())
    return deliver(arguments, model, {}, embed_one_text(embedder, model, arguments.text, arguments.type),
                   console);

  const Config::Data data = arguments.records.settings(model, console);
  if (arguments.serve)
    return serve(notes,
                 [&](Request& request) { return answer_request(arguments, data, index, embedder, request); });

  protect_features(model, data.features, arguments.out);
  const Network fresh = read_network(data, {context.threads, &index.known()}, context.reporter);
  auto [records, results] = embedder.embed(fresh, data.features, method);
  // Empty files too, so that a script finds each type of the records.
  for (TypeId type = 0; type < fresh.types.size(); ++type) {
    if (fresh.types.count(type) > 0)
      results.try_emplace(model.types.name(records.model_types[type]),
                          NamedVectors{{}, HostMatrix::zeros(0, model.vectors.cols)});
  }
  if (arguments.extend.empty()) return deliver(arguments, model, fresh, results, console);

  // Whatever is refused is refused before anything is written.
  const Model extended = extend(std::move(model), records, console);
  std::error_code absent;
  if (!arguments.force && !fs::equivalent(arguments.model, arguments.extend, absent))
    refuse_to_lose(Guarded::all_nodes, arguments.extend, extended);
  deliver(arguments, extended, fresh, results, console);
  // With its origin, so that a --resume of the training run leaves the new nodes alone.
  save_model(extended, arguments.extend, model_origin(arguments.model));
  console.note(fmt::format("Wrote the extended model to {}", arguments.extend));
}

}  // namespace
}  // namespace carl

int main(int argc, char** argv) {
  carl::Arguments arguments;
  carl::Command command("carl_infer",
                        "Gives vectors to new nodes, such as papers and their authors, without training.");
  command.add("model", "MODEL", arguments.model, "A folder from carl_train");
  command.require("model");
  arguments.records.add_to(command);
  command.add("--text", "TEXT", arguments.text, "The title and abstract of one new paper");
  command.add("--type", "TYPE", arguments.type, "The type of --text, where several types have text");
  command.add("--serve", arguments.serve, "Answers JSON lines on standard input");
  command.require_one_of({"--papers", "--data", "--text", "--serve"});
  command.add("--method", "NAME", arguments.method,
              "For nodes without text: peers (the default), walks (the paper's online update) or mean");
  command.add("--out", "DIR", arguments.out,
              "Writes TYPE.npy, TYPE.ids and merges.tsv here; otherwise prints type, id and values");
  command.add("--extend", "NEW_MODEL", arguments.extend,
              "Writes a model that holds the new nodes and edges too; it may be MODEL itself");
  command.add("--force", arguments.force,
              "Lets --extend replace another model even if some of its nodes are lost");
  command.add_device_flags(arguments.device, arguments.threads);
  return command.run(argc, argv, [&] { carl::run(arguments); });
}
