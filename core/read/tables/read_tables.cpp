#include "core/read/tables/read_tables.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "core/read/tables/edge_table.h"

namespace carl {
namespace {

using tables::NodeList;

/// One for each type that a table describes or an edge names, spelt as the model or its own table has it.
std::vector<NodeList> lists_of(const Config::Data& data, int threads, const Topology* model) {
  std::set<std::string, NameOrder> types;
  for (const auto& [type, table] : data.nodes) types.insert(type);
  for (const auto& [relation, table] : data.edges) types.insert({table.from, table.to});

  std::vector<NodeList> lists;
  for (const std::string& type : types) {
    if (model == nullptr) {
      lists.emplace_back(type, nullptr, threads);
      continue;
    }
    const std::vector<std::string>& known = model->types.names();
    const auto found = std::ranges::find_if(known, [&](const auto& name) { return same_name(name, type); });
    if (found == known.end()) {
      throw InputError(
          fmt::format("the model has no node type '{}'; its types are {}", type, fmt::join(known, ", ")));
    }
    lists.emplace_back(*found, &model->nodes[found - known.begin()], threads);
  }
  return lists;
}

bool has_times(const Config::Data& data) {
  const auto timed = [](const auto& entry) { return !entry.second.time.empty(); };
  return std::ranges::any_of(data.nodes, timed) || std::ranges::any_of(data.edges, timed);
}

}  // namespace

Network read_tables(const Config::Data& data, int threads, const Topology* model, Reporter& reporter) {
  BadRecords bad(data.skip_bad);
  const tables::Reading reading{tables::TimeSpan(data), bad, reporter};
  if (reading.span.limited() && !has_times(data) && model == nullptr)
    throw InputError("data.since and data.before need times; give a node or an edge table a `time` column");

  std::vector<NodeList> lists = lists_of(data, threads, model);
  const auto type_of = [&](const std::string& name) {
    return static_cast<TypeId>(std::ranges::lower_bound(lists, name, NameOrder(), &NodeList::type) -
                               lists.begin());
  };
  for (const auto& [type, table] : data.nodes) {
    TextFile file = data.open(table.file);
    lists[type_of(type)].read(file, table, reading);
  }
  Network network;
  for (const auto& [name, table] : data.edges) {
    TextFile file = data.open(table.file);
    const TypeId from = type_of(table.from);
    const TypeId to = type_of(table.to);
    network.relations.push_back(
        {name, from, to, tables::read_edges(file, name, table, lists[from], lists[to], reading)});
  }

  TextMap<std::int32_t> words;
  std::vector<std::vector<Row>> final_rows;
  final_rows.reserve(lists.size());
  for (NodeList& list : lists) final_rows.push_back(std::move(list).finish(reading, network, words));
  for (Relation& relation : network.relations) {
    for (Edge& edge : relation.edges) {
      edge.from = final_rows[relation.from][edge.from];
      edge.to = final_rows[relation.to][edge.to];
    }
  }
  bad.report(reporter);
  for (TypeId type = 0; type < network.types.size() && model == nullptr && !data.edges.empty(); ++type) {
    if (std::ranges::none_of(network.relations,
                             [&](const Relation& one) { return one.from == type || one.to == type; }))
      reporter.warn(
          fmt::format("no relation has an end of type {}, so its nodes have no edges; the types are {}",
                      network.types.name(type), fmt::join(network.types.names(), ", ")));
  }
  if (network.types.nodes() == 0) {
    throw InputError(reading.span.limited() ? "the tables have no node within data.since and data.before"
                                            : "the tables have no nodes");
  }
  return network;
}

}  // namespace carl
