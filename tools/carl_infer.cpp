#include <fmt/format.h>
#include <fmt/ranges.h>

#include <span>

#include "core/text/strings.h"
#include "tools/console.h"
#include "tools/json_lines.h"
#include "tools/records.h"
#include "tools/requests/answers.h"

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

void print_rows(const Engine::Vectors& vectors, std::size_t dimensions) {
  for (std::size_t row = 0; row < vectors.ids.size(); ++row) {
    const auto vector = std::span(vectors.values).subspan(row * dimensions, dimensions);
    fmt::print("{}\t{}\t{}\n", vectors.type, tsv_cell(vectors.ids[row]), fmt::join(vector, "\t"));
  }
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
    const EmbeddingDefaults defaults{inference.method, arguments.type, records.data};
    return answer_json_lines(
        [&](Request& request, Notes& notes) { return answer_embedding(engine, defaults, request, notes); });
  }
  const auto results =
      arguments.records.given()
          ? engine.embed(records, inference, &console)
          : std::vector{engine.embed_text(arguments.text, arguments.type, inference, &console)};
  if (!inference.out.empty()) return;
  for (const Engine::Vectors& vectors : results) print_rows(vectors, engine.dimensions());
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
