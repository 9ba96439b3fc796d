#include "core/config/checks.h"

#include <fmt/format.h>

#include <set>

#include "core/io/text_file.h"
#include "kernels/error.h"

namespace carl::config {
namespace {

void check_tables(const Config::Data& data) {
  const auto need = [](bool ok, std::string_view section, const std::string& entry, std::string_view what) {
    if (!ok) throw InputError(fmt::format("data.{}.{} needs {}", section, entry, what));
  };
  std::set<std::string, NameOrder> types;
  for (const auto& [type, table] : data.nodes) {
    need(!table.file.empty(), "nodes", type, "a `file`; a type that only edges name needs no entry");
    types.insert(type);
  }
  for (const auto& [relation, table] : data.edges) {
    need(!table.file.empty(), "edges", relation, "a `file`");
    need(table.from.empty() == table.to.empty(), "edges", relation,
         "`from` and `to`, the types of both ends");
    need(table.columns.empty() || table.columns.size() == 2, "edges", relation,
         "two `columns`, one for each end");
    types.insert({table.from, table.to});
  }
  if (types.size() > kMaxTypes)
    throw InputError(fmt::format("a network may have {} node types at most", kMaxTypes));
}

}  // namespace

void check_combinations(const Config& config) {
  check_tables(config.data);
  if (!Encoding{config.data.encoding}.is_known()) {
    throw InputError(
        fmt::format("data.encoding must name an encoding, such as utf-8, windows-1252 or gbk, not '{:.60}'",
                    config.data.encoding));
  }
  if (config.model.objective == Objective::line && config.model.dim % 2 != 0) {
    throw InputError("model.dim must be even for the objective line, which gives half of it to each order");
  }
  if (config.data.since && config.data.before && *config.data.since >= *config.data.before) {
    throw InputError("data.since must be earlier than data.before");
  }
  if (!config.encodes() && !config.data.features.empty()) {
    throw InputError(
        "data.features needs model.objective se-hsg or hsg-sr; the other objectives have no encoder");
  }
  if (!config.reads_text() && !(config.words.file.empty() && config.text.pretrained.empty())) {
    throw InputError(fmt::format("{} is set, but model.objective or text.encoder uses no text",
                                 config.words.file.empty() ? "text.pretrained (--encoder)" : "words.file"));
  }
}

}  // namespace carl::config
