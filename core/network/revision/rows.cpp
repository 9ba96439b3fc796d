#include "core/network/revision/rows.h"

#include <cmath>

#include "core/model/distinct.h"
#include "core/network/node_records.h"

namespace carl {
namespace {

class Arrangement {
 public:
  Arrangement(const NodeSet& old, RowPlan& plan, NodeSet& nodes, std::vector<NodeOrigin>& origins)
      : old_(old), plan_(plan), built_(plan.built), nodes_(nodes), origins_(origins) {
    map_.of_built.assign(built_.ids.size(), kNoRow);
    map_.of_old.assign(old.ids.size(), kNoRow);
  }

  RowMap arrange(TypeId type) && {
    each_public_row(old_, [&](Row row) { place_old(row); }, [&](const AliasRow& alias) { revive(alias); });
    for (Row row{}; row < std::ssize(built_.ids); ++row) {
      if (map_.of_built[row] == kNoRow) add_built(row, new_id(row), {});
    }
    const Succession& succession = plan_.succession;
    for (Row row{}; row < std::ssize(old_.ids); ++row) {
      const Row built = plan_.removed[row] ? kNoRow : succession.successors[row];
      map_.successors.push_back({type, built == kNoRow ? map_.of_old[row] : map_.of_built[built]});
    }
    for (const auto& [row, built] : succession.partings)
      map_.partings.emplace_back(row, map_.of_built[built]);
    map_.removed = std::move(plan_.removed);
    return std::move(map_);
  }

 private:
  [[nodiscard]] Row next_row() const { return static_cast<Row>(nodes_.ids.size()); }

  void place_old(Row row) {
    if (plan_.removed[row]) return;
    const Row heir = plan_.succession.heirs[row];
    if (heir != kNoRow) {
      map_.of_old[row] = next_row();
      add_built(heir, kept_id(row, heir), {row});
      if (plan_.keeps_columns) fill_from_old(row);
    } else if (plan_.succession.successors[row] == kNoRow &&
               (plan_.stands_alone[row] || plan_.is_named_by_tables(old_.ids[row]))) {
      map_.of_old[row] = next_row();
      nodes_.add(old_.ids[row], old_.names[row], old_.times[row]);
      for (const auto [name, column] : kOptionalColumns)
        set_last(column, std::string(entry_of(old_.*column, row)));
      origins_.push_back({row});
    }
  }

  void revive(const AliasRow& alias) {
    if (const Row built = plan_.succession.revivals[&alias - old_.alias_rows.data()]; built != kNoRow) {
      add_built(built, alias.id, {.revived = &alias});
    } else if (alias.successor == kNoRow && plan_.is_named_by_tables(alias.id)) {
      nodes_.add(alias.id, alias.name, kNoTime);
      origins_.push_back({.revived = &alias});
    }
  }

  void set_last(NodeSet::Column NodeSet::* column, std::string entry) {
    if (entry.empty()) return;
    (nodes_.*column).resize(nodes_.ids.size());
    (nodes_.*column).back() = std::move(entry);
  }

  void add_built(Row built, std::string id, NodeOrigin origin) {
    const Row row = map_.of_built[built] = next_row();
    nodes_.add(built_.ids[built], std::move(built_.names[built]), built_.times[built]);
    for (const auto [name, column] : kOptionalColumns) {
      if (!(built_.*column).empty()) set_last(column, std::move((built_.*column)[built]));
    }
    if (id != nodes_.ids[row]) {
      nodes_.mentions.resize(nodes_.ids.size());
      set_id(nodes_, row, std::move(id));
    }
    origins_.push_back(origin);
  }

  void fill_from_old(Row row) {
    if (nodes_.names.back().empty()) nodes_.names.back() = old_.names[row];
    if (std::isnan(nodes_.times.back())) nodes_.times.back() = old_.times[row];
    set_last(&NodeSet::texts, std::string(entry_of(old_.texts, row)));
  }

  /// Whether a row has had the id, or has been given it.
  bool has_row(const std::string& id) {
    if (row_ids_.empty()) {
      row_ids_ = places_of<Row>(old_.ids);
      for (const AliasRow& alias : old_.alias_rows) row_ids_.emplace(alias.id, kNoRow);
    }
    return row_ids_.contains(id) || made_ids_.contains(id);
  }

  std::string new_id(Row built) {
    std::string id = unused_id(built_, built, plan_.is_document, [&](const std::string& wanted) {
      if (wanted == built_.ids[built]) return has_row(wanted);
      if (built_ids_.empty()) built_ids_ = places_of<Row>(built_.ids);
      return has_row(wanted) || built_ids_.contains(wanted);
    });
    if (id != built_.ids[built]) made_ids_.emplace(id, built);
    return id;
  }

  /// The id that users know, unless a table of aliases asks for another.
  std::string kept_id(Row row, Row built) {
    const std::string& id = old_.ids[row];
    if (id == built_.ids[built]) return id;
    const auto asks_for_id = [&](const Mention& mention) {
      return mention.source == kAliasedIds && mention.id == built_.ids[built];
    };
    const bool is_asked =
        std::ranges::any_of(mentions_of(built_, built), asks_for_id) && !has_row(built_.ids[built]);
    return is_asked || plan_.must_be_forgotten(id) ? new_id(built) : id;
  }

  const NodeSet& old_;
  RowPlan& plan_;
  NodeSet& built_;
  NodeSet& nodes_;
  std::vector<NodeOrigin>& origins_;
  RowMap map_;
  TextMap<Row, std::string_view> row_ids_, built_ids_;  ///< made when first needed
  TextMap<Row> made_ids_;
};

/// So that the id finds the node, and merges.tsv lists it.
void add_alias_id(const AliasRow& alias, NodeSet& nodes) {
  std::vector<Mention> mentions = mentions_of(nodes, alias.successor);
  if (std::ranges::count(mentions, alias.id, &Mention::id) > 0) return;
  mentions.push_back({alias.id, "", std::string(kAliasedIds)});
  nodes.mentions.resize(nodes.ids.size());
  set_mentions(nodes, alias.successor, std::move(mentions));
}

void retire_rows_of_type(const Model& model, TypeId type, std::span<const RowMap> maps, bool is_edit,
                         Revision& revision, std::vector<RetiredRow>& retired) {
  const NodeSet& old = model.nodes[type];
  NodeSet& nodes = revision.network.nodes[type];
  std::vector<bool> is_revived(old.alias_rows.size());
  for (const NodeOrigin& origin : revision.origins[type]) {
    if (origin.revived != nullptr) is_revived[origin.revived - old.alias_rows.data()] = true;
  }
  Index old_place = 0;
  Index place = 0;
  const auto retire = [&](AliasRow alias, Place successor, bool is_news) {
    const bool is_dropped = is_edit && successor.row == kNoRow;
    if (is_news || is_dropped)
      retired.push_back({type, old_place, alias.id, alias.name, successor, is_dropped});
    if (is_dropped) return;
    alias.row = place++;
    alias.type = successor.type;
    alias.successor = successor.row;
    if (successor.type == type && successor.row != kNoRow) add_alias_id(alias, nodes);
    nodes.alias_rows.push_back(std::move(alias));
  };
  const auto visit_node = [&](Row row) {
    if (maps[type].of_old[row] != kNoRow) {
      ++place;
    } else {
      const auto vector = model.vectors.row(model.types.node(type, row));
      retire({0, old.ids[row], old.names[row], {vector.begin(), vector.end()}}, maps[type].successors[row],
             true);
    }
    ++old_place;
  };
  const auto visit_alias = [&](const AliasRow& alias) {
    if (is_revived[&alias - old.alias_rows.data()]) {
      ++place;
    } else {
      retire(alias, alias.successor == kNoRow ? Place() : maps[alias.type].successors[alias.successor],
             false);
    }
    ++old_place;
  };
  each_public_row(old, visit_node, visit_alias);
}

}  // namespace

RowMap arrange_rows(const NodeSet& old, RowPlan plan, Revision& revision) {
  const auto type = static_cast<TypeId>(revision.network.nodes.size());
  NodeSet& nodes = revision.network.nodes.emplace_back();
  RowMap map = Arrangement(old, plan, nodes, revision.origins.emplace_back()).arrange(type);
  nodes.complete_columns();
  return map;
}

std::vector<RetiredRow> retire_rows(const Model& model, std::span<const RowMap> maps, bool is_edit,
                                    Revision& revision) {
  std::vector<RetiredRow> retired;
  for (TypeId type = 0; type < model.types.size(); ++type) {
    retire_rows_of_type(model, type, maps, is_edit, revision, retired);
  }
  return retired;
}

void carry_history(const NodeSet& old, const RowMap& map, std::span<const NodeOrigin> origins,
                   NodeSet& nodes) {
  // The last so many rows begin at the first that was among them, or is new.
  const auto carried = [&](Index last_rows) {
    return origins.end() - std::ranges::find_if(origins, [&](const NodeOrigin& origin) {
             return origin.revived == nullptr &&
                    (origin.row == kNoRow || origin.row >= std::ssize(old.ids) - last_rows);
           });
  };
  nodes.added = carried(old.added);
  nodes.unlearned = carried(old.unlearned);
  for (const Row row : old.revised) nodes.revised.push_back(map.of_old[row]);
  for (Row row{}; row < std::ssize(origins); ++row) {
    const NodeOrigin& origin = origins[row];
    if (origin.has_new_text || origin.is_replaced || origin.revived != nullptr) nodes.revised.push_back(row);
  }
  std::erase(nodes.revised, kNoRow);
  sort_distinct(nodes.revised);
  for (Index i = 0; i < std::ssize(old.sampled); ++i) {
    const Row row = map.of_old[old.sampled[i]];
    if (row == kNoRow || origins[row].is_replaced) continue;
    nodes.sampled.push_back(row);
    nodes.first_vectors.add_row(old.first_vectors.row(i));
  }
}

}  // namespace carl
