#include "core/new_nodes/summary.h"

#include <fmt/format.h>

#include "core/model/vector_math.h"
#include "core/text/strings.h"

namespace carl {
namespace {

void report_edges(const NewRecords& records, Reporter& reporter) {
  for (const Relation& relation : records.fresh.relations) {
    Index old = 0;
    Index absent = 0;
    for (const Edge& edge : relation.edges) {
      const auto [from, to] = records.fresh.types.ends(relation, edge);
      const NodeId least = std::min(records.old[from], records.old[to]);
      old += least >= 0 ? 1 : 0;
      absent += least == NewRecords::kAbsent ? 1 : 0;
    }
    std::string line = fmt::format(
        "  {}: {} a new node", relation.name,
        counted(std::ssize(relation.edges) - old - absent, "edge leads to or from", "edges lead to or from"));
    if (old > 0)
      line += fmt::format("; {} old nodes, whose vectors do not change", counted(old, "joins", "join"));
    if (absent > 0)
      line +=
          fmt::format("; {} not used, for naming a node that has no record", counted(absent, "is", "are"));
    if (!relation.edges.empty()) reporter.note(line);
  }
}

void report_nodes(const Model& model, const NewRecords& records, TypeId type, const NamedVectors& result,
                  Reporter& reporter) {
  const NodeTypes& types = records.fresh.types;
  const auto old = std::span(records.old).subspan(types.first(type), types.count(type));
  const Index added = std::ranges::count(old, NewRecords::kNew);
  const Index known = std::ranges::count_if(old, [](NodeId node) { return node >= 0; });
  if (added + known == 0) return;
  std::string line = fmt::format("  {}: {}", types.name(type), counted(added, "new node"));
  if (known > 0)
    line += fmt::format(", and {} nothing from these records",
                        counted(known, "old one, which learns", "old ones, which learn"));
  reporter.note(line);
  if (const Index again = result.vectors.rows - added; again > 0) {
    reporter.note(fmt::format(
        "  {} of {} {} in the model already; it keeps the old vectors, and any output has fresh ones",
        counted(again, "id"), model.types.name(records.model_types[type]), again == 1 ? "is" : "are"));
  }
}

void warn_of_zeros(const std::string& type, const NamedVectors& result, Reporter& reporter) {
  std::vector<Index> blank;
  for (Index row = 0; row < result.vectors.rows; ++row) {
    if (inverse_length(result.vectors.row(row)) == 0) blank.push_back(row);
  }
  if (blank.empty()) return;
  reporter.warn(
      fmt::format("the vector is zero for {} of type {} (the first is '{}'), with no word, feature or edge "
                  "that the model knows",
                  counted(std::ssize(blank), "new node"), type, result.ids[blank.front()]));
}

}  // namespace

void report_new_nodes(const Model& model, const NewRecords& records, const VectorsByType& vectors,
                      Reporter& reporter) {
  const NamedVectors none;
  for (TypeId type = 0; type < records.fresh.types.size(); ++type) {
    const std::string& name = model.types.name(records.model_types[type]);
    const NamedVectors& found = vectors.contains(name) ? vectors.at(name) : none;
    report_nodes(model, records, type, found, reporter);
    warn_of_zeros(name, found, reporter);
  }
  report_edges(records, reporter);
}

}  // namespace carl
