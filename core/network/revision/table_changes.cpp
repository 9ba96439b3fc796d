#include "core/network/revision/table_changes.h"

#include <fmt/format.h>

#include <cmath>
#include <map>

#include "core/network/identity/same_paper.h"
#include "core/network/node_records.h"
#include "core/network/revision/edges.h"
#include "core/text/strings.h"
#include "kernels/error.h"

namespace carl {
namespace {

bool same_time(float a, float b) {
  return a == b || (std::isnan(a) && std::isnan(b));
}

class TableChanges {
 public:
  TableChanges(const Model& model, const Change& change, Records& records, std::span<DraftEdges> edges,
               Revision& revision)
      : model_(model),
        change_(change),
        records_(records),
        edges_(edges),
        revision_(revision),
        network_(revision.network),
        rows_(network_.nodes.size()),
        redated_(network_.nodes.size()) {}

  void add_nodes(const NodeSet& table, TypeId type) {
    NodeSet& nodes = network_.nodes[type];
    for (Row theirs{}; theirs < std::ssize(table.ids); ++theirs) {
      const bool is_described = theirs < table.described;
      Row row = find(type, table.ids[theirs]);
      if (row != kNoRow) {
        if (is_described) describe(table, theirs, type, row);
      } else if (change_.is_edit && is_described) {
        throw InputError(
            fmt::format("the model has no {} '{:.80}' to replace; carl_infer --extend adds new ones",
                        model_.types.name(type), table.ids[theirs]));
      } else if (!lacks_record(table, theirs)) {
        row = rows_[type][table.ids[theirs]] = static_cast<Row>(nodes.ids.size());
        nodes.add(table, theirs);
        revision_.origins[type].emplace_back();
      }
      if (is_described) revision_.origins[type][row].is_given = true;
    }
    nodes.complete_columns();
  }

  void add_edges(const Network& tables, const Relation& table, int relation) {
    // A column that the config does not name shows only in the values.
    const EdgeTable settings = value_or(tables.edge_tables, table.name, EdgeTable());
    const auto is_named = [](const std::string& column) { return !column.empty() && column != "none"; };
    const auto has_own_time = [&](const Edge& edge) {
      return !same_time(edge.time, std::fmax(tables.nodes[table.from].times[edge.from],
                                             tables.nodes[table.to].times[edge.to]));
    };
    const bool is_listed = tables.edge_tables.contains(table.name);
    const bool has_weights =
        is_named(settings.weight) ||
        std::ranges::any_of(table.edges, [](const Edge& edge) { return edge.weight != 1; });
    const bool has_times =
        is_named(settings.time) || (is_listed && std::ranges::any_of(table.edges, has_own_time));
    const Relation& ours = network_.relations[relation];
    std::vector<Edge> given;
    for (const Edge& edge : table.edges) {
      const std::string& from = tables.nodes[table.from].ids[edge.from];
      const std::string& to = tables.nodes[table.to].ids[edge.to];
      const Edge found{find(ours.from, from), find(ours.to, to), edge.weight, edge.time};
      if (found.from != kNoRow && found.to != kNoRow) {
        given.push_back(found);
      } else if (edge.weight > 0) {
        records_.waiting_edges.push_back({relation, from, to, edge.weight, edge.time});
      }
    }
    if (change_.is_edit) drop_edges_between(given, relation);
    std::erase_if(given, [](const Edge& edge) { return edge.weight == 0; });
    add_missing(given, relation, has_weights, has_times);
  }

  /// Returns how many still wait.
  Index admit_waiting_edges() {
    std::vector<WaitingEdge>& waiting = records_.waiting_edges;
    const auto key_of = [](const WaitingEdge& edge) {
      return std::tuple(edge.relation, std::string_view(edge.from), std::string_view(edge.to), edge.weight,
                        std::isnan(edge.time) ? -1 : edge.time);
    };
    std::ranges::sort(waiting, {}, key_of);
    waiting.erase(std::ranges::unique(waiting, {}, key_of).begin(), waiting.end());
    std::map<int, std::vector<Edge>> arrived;
    std::erase_if(waiting, [&](const WaitingEdge& edge) {
      const Relation& relation = network_.relations[edge.relation];
      Edge found{find(relation.from, edge.from), find(relation.to, edge.to), edge.weight, edge.time};
      if (found.from == kNoRow || found.to == kNoRow) return false;
      date_by_ends(relation, found, network_.nodes[relation.from].times[found.from],
                   network_.nodes[relation.to].times[found.to]);
      arrived[edge.relation].push_back(found);
      return true;
    });
    for (const auto& [relation, edges] : arrived) add_missing(edges, relation, true, true);
    return std::ssize(waiting);
  }

  /// For the edges of nodes whose times have changed.
  void date_edges() {
    for (std::size_t r = 0; r < edges_.size(); ++r) {
      const Relation& relation = network_.relations[r];
      if (redated_[relation.from].empty() && redated_[relation.to].empty()) continue;
      for (Edge& edge : edges_[r].of_tables) {
        if (!redated_[relation.from].contains(edge.from) && !redated_[relation.to].contains(edge.to))
          continue;
        date_by_ends(relation, edge, earlier_time(relation.from, edge.from),
                     earlier_time(relation.to, edge.to));
      }
    }
  }

  [[nodiscard]] const std::vector<std::string>& differing() const { return differing_; }

 private:
  Row find(TypeId type, const std::string& id) {
    TextMap<Row>& rows = rows_[type];
    if (rows.empty()) {
      const NodeSet& nodes = network_.nodes[type];
      rows.reserve(nodes.ids.size());
      for (Row row{}; row < std::ssize(nodes.ids); ++row) rows.emplace(nodes.ids[row], row);
      for (const AliasRow& alias : nodes.alias_rows) {
        if (alias.type == type && alias.successor != kNoRow) rows.emplace(alias.id, alias.successor);
      }
    }
    return value_or(rows, id, kNoRow);
  }

  /// The first row with an id is the one that counts, as in training, until an edit replaces it.
  void describe(const NodeSet& table, Row theirs, TypeId type, Row row) {
    NodeSet& nodes = network_.nodes[type];
    const std::string_view text = entry_of(table.texts, theirs);
    const std::string_view old_text = entry_of(nodes.texts, row);
    const float time = table.times[theirs];
    if (table.names[theirs] == nodes.names[row] && text == old_text && same_time(time, nodes.times[row]))
      return;
    const bool was_bare = is_bare(nodes, row);
    if (!was_bare && !change_.is_edit) {
      if (is_retitled(table, theirs, nodes, row)) {
        throw InputError(fmt::format(
            "the record '{}' is '{:.100}', and the model has '{:.100}' under that id, which would get its "
            "edges; give new records ids of their own, or correct the model's with carl_edit",
            table.ids[theirs], table.names[theirs], nodes.names[row]));
      }
      const bool says_more = (!table.names[theirs].empty() && table.names[theirs] != nodes.names[row]) ||
                             (!text.empty() && text != old_text) ||
                             (!std::isnan(time) && time != nodes.times[row]);
      if (says_more) differing_.push_back(table.ids[theirs]);
      return;
    }
    revision_.origins[type][row].is_replaced = change_.is_edit && text != old_text;
    if (!same_time(time, nodes.times[row])) redated_[type].emplace(row, nodes.times[row]);
    nodes.names[row] = table.names[theirs];
    nodes.times[row] = time;
    nodes.texts.resize(nodes.ids.size());
    nodes.texts[row] = text;
  }

  [[nodiscard]] float earlier_time(TypeId type, Row row) const {
    return value_or(redated_[type], row, network_.nodes[type].times[row]);
  }

  [[nodiscard]] float time_of_ends(const Relation& relation, const Edge& edge) const {
    return std::fmax(network_.nodes[relation.from].times[edge.from],
                     network_.nodes[relation.to].times[edge.to]);
  }

  /// An edge with no time of its own has that of its later end. It shows by having had the time of an end.
  void date_by_ends(const Relation& relation, Edge& edge, float first_was, float second_was) const {
    const std::string column = value_or(model_.config.data.edges, relation.name, EdgeTable()).time;
    const bool has_own_times = !column.empty() && column != "none";
    const bool had_time_of_end = edge.time == first_was || edge.time == second_was;
    if (std::isnan(edge.time) || (had_time_of_end && !has_own_times))
      edge.time = time_of_ends(relation, edge);
  }

  void drop_edges_between(std::span<const Edge> given, int relation) {
    const EdgeIndex index(given);
    std::erase_if(edges_[relation].of_tables,
                  [&](const Edge& edge) { return !index.between(edge.from, edge.to).empty(); });
  }

  /// Two nodes may be joined again with another weight or time, but not by a row that is merely given again.
  void add_missing(std::span<const Edge> given, int relation, bool has_weights, bool has_times) {
    std::vector<Edge>& held = edges_[relation].of_tables;
    const EdgeIndex index(given);
    std::vector<bool> is_held(given.size());
    for (const std::vector<Edge>* list : {&edges_[relation].built, &held}) {
      for (const Edge& edge : *list) {
        for (const auto& [ends, place] : index.between(edge.from, edge.to)) {
          const bool is_dated = has_times && !std::isnan(given[place].time);
          if ((!has_weights || given[place].weight == edge.weight) &&
              (!is_dated || given[place].time == edge.time))
            is_held[place] = true;
        }
      }
    }
    for (std::size_t i = 0; i < given.size(); ++i) {
      if (is_held[i]) continue;
      held.push_back(given[i]);
      if (!has_times && change_.nodes.empty())
        held.back().time = time_of_ends(network_.relations[relation], held.back());
    }
  }

  const Model& model_;
  const Change& change_;
  Records& records_;
  std::span<DraftEdges> edges_;
  Revision& revision_;
  Topology& network_;
  std::vector<TextMap<Row>> rows_;             ///< by type, made when first needed
  std::vector<std::map<Row, float>> redated_;  ///< by type, with the times that they had
  std::vector<std::string> differing_;
};

}  // namespace

bool is_bare(const NodeSet& nodes, Row row) {
  return nodes.names[row].empty() && entry_of(nodes.texts, row).empty() && std::isnan(nodes.times[row]);
}

void apply_tables(const Model& model, const Network& tables, const Change& change, Records& records,
                  std::span<DraftEdges> edges, Revision& revision, Reporter& reporter) {
  TableChanges changes(model, change, records, edges, revision);
  const auto type_of = [&](TypeId theirs) { return model.types.find(tables.types.name(theirs)); };
  for (TypeId type = 0; type < tables.types.size(); ++type)
    changes.add_nodes(tables.nodes[type], type_of(type));
  changes.date_edges();
  for (const Relation& table : tables.relations) {
    const int relation = match_relation(model, table, type_of(table.from), type_of(table.to));
    if (!table.edges.empty()) changes.add_edges(tables, table, relation);
  }
  reporter.note_count(changes.admit_waiting_edges(), "edge waits", "edges wait",
                      "for a node that has no record");
  if (!changes.differing().empty()) {
    const std::string cause =
        fmt::format("the model has other values under {} ({}); carl_edit replaces rows",
                    counted(std::ssize(changes.differing()), "id"), some_of(changes.differing()));
    if (!change.data.skip_bad) throw InputError(cause + ", and --set data.skip_bad=true keeps the model's");
    reporter.warn(cause);
  }
}

}  // namespace carl
