#include "core/read/tables/read_tables.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "core/read/tables/edge_table.h"
#include "core/text/strings.h"

namespace carl {
namespace {

using tables::NodeList;

class TableReader {
 public:
  TableReader(const Config::Data& data, int threads, const Topology* model, tables::Reading& reading)
      : data_(data), threads_(threads), model_(model), reading_(reading) {}

  Network read() && {
    for (const auto& [type, table] : data_.nodes) {
      for (const std::filesystem::path& path : table.file) {
        TextFile file = data_.open(path);
        list_of(type).read(file, table, reading_);
      }
    }
    for (const auto& [entry, table] : data_.edges) {
      for (const std::filesystem::path& path : table.file) add_edges(entry, table, path);
    }
    return finish();
  }

 private:
  struct Gathered {
    EdgeTable table;  ///< with its types, and only the files that have the relation
    std::vector<Edge> edges;
  };

  /// The type is spelt as the model has it, or else as it is first given.
  NodeList& list_of(const std::string& type) {
    if (const auto found = lists_.find(type); found != lists_.end()) return found->second;
    if (lists_.size() == kMaxTypes)
      throw InputError(fmt::format("a network may have {} node types at most", kMaxTypes));
    if (model_ == nullptr) return lists_.try_emplace(type, type, nullptr, threads_).first->second;
    const std::vector<std::string>& known = model_->types.names();
    const auto found = std::ranges::find_if(known, [&](const auto& name) { return same_name(name, type); });
    if (found == known.end()) {
      throw InputError(
          fmt::format("the model has no node type '{}'; its types are {}", type, fmt::join(known, ", ")));
    }
    return lists_.try_emplace(type, *found, &model_->nodes[found - known.begin()], threads_).first->second;
  }

  /// For a table with no types in the config. New edges are of the model's relation, if only one fits.
  std::string name_of_plain_relation(const std::string& entry, tables::EdgeLayout& layout) const {
    std::vector<const Relation*> fitting;
    for (std::size_t r = 0; model_ != nullptr && r < model_->relations.size(); ++r) {
      const Relation& relation = model_->relations[r];
      const bool is_untyped = layout.from == kPlainType && !model_->type_named(kPlainType);
      if (is_untyped || (same_name(model_->types.name(relation.from), layout.from) &&
                         same_name(model_->types.name(relation.to), layout.to)))
        fitting.push_back(&relation);
    }
    if (fitting.size() != 1)
      return layout.from == layout.to ? entry : tables::safe_name(layout.from + '_' + layout.to);
    layout.from = model_->types.name(fitting.front()->from);
    layout.to = model_->types.name(fitting.front()->to);
    return fitting.front()->name;
  }

  void add_edges(const std::string& entry, const EdgeTable& table, const std::filesystem::path& path) {
    TextFile file = data_.open(path);
    tables::EdgeLayout layout = tables::layout_of_edges(file, entry, table);
    const std::string own_name = table.from.empty() ? name_of_plain_relation(entry, layout) : entry;
    NodeList& from = list_of(layout.from);
    NodeList& to = list_of(layout.to);
    for (auto& [cell, edges] : tables::read_edges(file, layout, from, to, reading_)) {
      const std::string name = cell.empty() ? own_name : tables::safe_name(cell);
      const auto [place, is_new] = relations_.try_emplace(name, Gathered{table});
      EdgeTable& gathered = place->second.table;
      if (is_new)
        gathered = {{}, layout.from, layout.to, table.columns, table.weight, table.time, table.relation};
      if (!same_name(gathered.from, layout.from) || !same_name(gathered.to, layout.to)) {
        throw InputError(
            fmt::format("{}: the relation {} joins {} and {} here, and {} and {} in another table; give each "
                        "an entry in data.edges",
                        path.string(), name, layout.from, layout.to, gathered.from, gathered.to));
      }
      if (relations_.size() > kMaxRelations)
        throw InputError(
            fmt::format("{}: a network may have {} relations at most", path.string(), kMaxRelations));
      gathered.file.push_back(path);
      std::ranges::move(edges, std::back_inserter(place->second.edges));
    }
    if (!table.from.empty() || model_ != nullptr) return;
    reading_.reporter.note(
        fmt::format("  its ends are taken to be of the types {0} and {1}; to change that, give --set "
                    "data.edges.{2}.from=TYPE --set data.edges.{2}.to=TYPE",
                    layout.from, layout.to, entry));
  }

  Network finish() {
    Network network;
    const auto type_of = [&](const std::string& name) {
      return static_cast<TypeId>(std::distance(lists_.begin(), lists_.find(name)));
    };
    for (auto& [name, gathered] : relations_) {
      const Index repeats = tables::drop_repeats(gathered.edges);
      reading_.reporter.note(
          fmt::format("Read {} of {}, from {} to {}", counted(std::ssize(gathered.edges), "edge"), name,
                      lists_.at(gathered.table.from).type(), lists_.at(gathered.table.to).type()));
      reading_.reporter.note_count(repeats, "row", "rows",
                                   "left out: another has the same ends, weight and time");
      network.relations.push_back(
          {name, type_of(gathered.table.from), type_of(gathered.table.to), std::move(gathered.edges)});
      network.edge_tables[name] = std::move(gathered.table);
    }
    TextMap<std::int32_t> words;
    std::vector<std::vector<Row>> final_rows;
    final_rows.reserve(lists_.size());
    for (auto& [type, list] : lists_) final_rows.push_back(std::move(list).finish(reading_, network, words));
    for (Relation& relation : network.relations) {
      for (Edge& edge : relation.edges) {
        edge.from = final_rows[relation.from][edge.from];
        edge.to = final_rows[relation.to][edge.to];
      }
    }
    return network;
  }

  const Config::Data& data_;
  int threads_;
  const Topology* model_;
  tables::Reading& reading_;
  std::map<std::string, NodeList, NameOrder> lists_;
  std::map<std::string, Gathered, NameOrder> relations_;
};

}  // namespace

Network read_tables(const Config::Data& data, int threads, const Topology* model, Reporter& reporter,
                    bool is_edit) {
  BadRecords bad(data.skip_bad);
  tables::Reading reading{tables::TimeSpan(data), bad, reporter, data.missing, is_edit};
  Network network = TableReader(data, threads, model, reading).read();
  if (reading.span.limited() && !reading.has_times && model == nullptr)
    throw InputError("data.since and data.before need times; give a node or an edge table a `time` column");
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
