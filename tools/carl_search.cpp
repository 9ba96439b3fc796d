#include <fmt/format.h>

#include "core/infer.h"
#include "core/search.h"
#include "core/store/model_store.h"
#include "tools/command.h"

namespace carl {
namespace {

struct Arguments {
  std::string model, node, text, type;
  Index k = 10;
};

void run(const Arguments& arguments) {
  const Model model = load_model(arguments.model);
  // One query is done before a GPU would have started.
  Reporter quiet;
  const auto backend = open_device(Device::cpu, {available_threads()}, quiet);

  std::optional<NodeId> node;
  if (!arguments.node.empty()) node = find_node(model, arguments.node);
  const std::vector<float> query =
      node ? std::vector(model.vectors.row(*node).begin(), model.vectors.row(*node).end())
           : embed_text({*backend, 1, quiet}, model, arguments.text);
  const TypeId own_type = node ? model.types.type_of(*node) : text_type(model);
  const TypeId type = arguments.type.empty() ? own_type : model.types.find(arguments.type);
  const NodeSet& nodes = model.nodes[type];
  for (const auto [row, cosine] : nearest(*backend, model, query, type, arguments.k, node)) {
    fmt::print("{:.4f}\t{}:{}\t{}\n", cosine, model.types.name(type), nodes.ids[row], nodes.names[row]);
  }
}

}  // namespace
}  // namespace carl

int main(int argc, char** argv) {
  carl::Arguments arguments;
  carl::Command command("carl_search",
                        "Prints the nodes that are nearest to a node or a text: cosine, node and name.");
  command.add("model", "MODEL", arguments.model, "A folder from carl_train");
  command.require("model");
  command.add("--node", "TYPE:ID", arguments.node, "A node of the model");
  command.add("--text", "TEXT", arguments.text, "The title and abstract of a new paper, or any words");
  command.require_one_of({"--node", "--text"});
  command.add("--type", "TYPE", arguments.type, "The type of the results; by default, that of the query");
  command.add("-k", arguments.k, 1, 1'000'000'000, "How many results; 10 by default");
  return command.run(argc, argv, [&] { carl::run(arguments); });
}
