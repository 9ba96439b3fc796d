#include <fmt/format.h>
#include <fmt/ranges.h>

#include <span>

#include "core/io/strings.h"
#include "tools/console.h"
#include "tools/records.h"
#include "tools/serve.h"

namespace carl {
namespace {

struct Arguments {
  std::string model, text, type, extend;
  Inference inference;
  RecordFlags records;
  bool serve = false;
  bool force = false;
  Hardware hardware;
};

template <class Visit>
void each_row(const std::vector<Engine::Vectors>& results, const Visit& visit) {
  for (const auto& [type, ids, values] : results) {
    for (std::size_t row = 0; row < ids.size(); ++row) {
      const std::size_t dim = values.size() / ids.size();
      visit(type, ids[row], std::span(values).subspan(row * dim, dim));
    }
  }
}

Json answer_request(const Arguments& arguments, const Engine& engine, Request& request, Notes& notes) {
  const Inference inference{request.text("method").value_or(arguments.inference.method)};
  const auto text = request.text("text");
  const std::string type = text ? request.text("type").value_or(arguments.type) : "";
  const auto nodes = request.new_nodes();
  const auto papers = request.papers();
  request.check_rest();
  if (text.has_value() + (papers != nullptr) + nodes.has_value() != 1)
    throw InputError(R"(give exactly one of "text", "paper", "papers" and "new")");

  Json rows = Json::array();
  each_row(text ? std::vector{engine.embed_text(*text, type, inference, &notes)}
                : engine.embed(records_of(nodes, papers, arguments.records.data), inference, &notes),
           [&](const std::string& name, const std::string& id, std::span<const float> vector) {
             rows.push_back({{"type", name}, {"id", id}, {"vector", json_array(vector, json_float)}});
           });
  return {{"vectors", std::move(rows)}};
}

void run(const Arguments& arguments) {
  const Engine::Records records{arguments.records.dataset()};
  const Inference& inference = arguments.inference;
  if (!arguments.extend.empty() && !arguments.records.given())
    throw InputError("--extend goes with --papers, --edges or --data, whose nodes have ids");
  if (arguments.serve && !inference.out.empty())
    throw InputError("--serve writes its replies to standard output, and takes no --out");
  Console console(inference.out.empty() && arguments.extend.empty() ? stderr : stdout);
  if (!arguments.extend.empty())
    return extend_folder(arguments.model, arguments.extend, records, inference, arguments.force,
                         arguments.hardware, &console);

  const Engine engine(arguments.model, arguments.hardware);
  if (arguments.serve) {
    engine.prepare_to_embed(records.data, inference, &console);
    Notes notes;
    return serve(notes, [&](Request& request) { return answer_request(arguments, engine, request, notes); });
  }
  const auto results =
      arguments.records.given()
          ? engine.embed(records, inference, &console)
          : std::vector{engine.embed_text(arguments.text, arguments.type, inference, &console)};
  if (!inference.out.empty()) return;
  each_row(results, [](const std::string& type, const std::string& id, std::span<const float> vector) {
    fmt::print("{}\t{}\t{}\n", type, tsv_cell(id), fmt::join(vector, "\t"));
  });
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
  command.require_one_of({"--papers", "--edges", "--data", "--text", "--serve"});
  command.add("--method", "NAME", arguments.inference.method,
              "For nodes without text: peers (the default), walks (the paper's online update) or mean");
  command.add("--out", "DIR", arguments.inference.out,
              "Writes TYPE.npy, TYPE.ids and merges.tsv here; otherwise prints type, id and values");
  command.add("--extend", "NEW_MODEL", arguments.extend,
              "Writes a model that holds the new nodes and edges too; it may be MODEL itself");
  command.add("--force", arguments.force, "Lets --extend replace another model even if its records are lost");
  command.add_device_flags(arguments.hardware);
  return command.run(argc, argv, [&] { carl::run(arguments); });
}
