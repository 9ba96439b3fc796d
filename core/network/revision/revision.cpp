#include "core/network/revision/revision.h"

#include <fmt/format.h>

#include <cmath>

#include "core/model/packed_records.h"
#include "core/network/builder.h"
#include "core/network/lookup.h"
#include "core/network/node_records.h"
#include "core/network/read_network.h"
#include "core/network/revision/edges.h"
#include "core/network/revision/record_changes.h"
#include "core/network/revision/remaining_names.h"
#include "core/network/revision/revision_summary.h"
#include "core/network/revision/table_changes.h"
#include "core/network/schema.h"
#include "core/read/tables/read_tables.h"

namespace carl {
namespace {

/// Visits each place in the records that holds a node of one of the builder's types.
template <class Visit>
void each_node_in(Records& records, TypeId type, const Visit& visit) {
  if (type == bibliography::kWorks) {
    records.cited.resize(records.references.size());
    for (CitedNode& cited : records.cited) visit(cited.work);
    return;
  }
  for (Record& record : records.papers) {
    if (type == bibliography::kPapers) {
      visit(record.paper);
      continue;
    }
    for (Listing& listing : type == bibliography::kAuthors ? record.authors : record.venue)
      visit(listing.node);
  }
}

std::vector<Row> nodes_in(Records& records, TypeId type) {
  std::vector<Row> rows;
  each_node_in(records, type, [&](Row row) { rows.push_back(row); });
  return rows;
}

Network tables_of(const Model& model, const Change& change, int threads, Reporter& reporter) {
  if (!change.nodes.empty()) return network_of(model, change.nodes);
  const bool names_nothing =
      change.data.papers.empty() && change.data.nodes.empty() && change.data.edges.empty();
  if (change.is_edit && names_nothing) return {};
  if (names_tables(change.data)) return read_tables(change.data, threads, &model, reporter, change.is_edit);
  require_bibliography(model);
  return {};
}

class Reviser {
 public:
  Reviser(const Model& model, const KnownNodes& known, const Change& change, int threads, Reporter& reporter)
      : model_(model),
        known_(known),
        change_(change),
        threads_(threads),
        reporter_(reporter),
        tables_(tables_of(model, change, threads, reporter)),
        records_(records_of_model(model, !change.data.papers.empty())),
        has_papers_(!records_.papers.empty() || !change.data.papers.empty()),
        removed_names_(model, change.removed) {
    if (!has_papers_ && !change.data.aliases.empty())
      throw InputError("aliases are for papers, and this model is of tables, whose ids are always exact");
    if (has_papers_ && change.is_edit && tables_.types.size() > 0)
      throw InputError("this model is of papers, so give its corrections as papers, and not as tables");
    revision_.outside = model.outside;
    for (const Relation& relation : model.relations)
      revision_.network.relations.push_back({relation.name, relation.from, relation.to, {}});
    edges_.resize(model.relations.size());
    records_.table_edges.resize(model.relations.size());
  }

  Revision revise() && {
    plan_rows();
    const std::vector<Alias> kept_aliases = strike_nodes(model_, change_, records_);
    if (has_papers_) rebuild(kept_aliases);
    for (TypeId type = 0; type < std::ssize(plans_); ++type)
      maps_.push_back(arrange_rows(old_nodes(type), std::move(plans_[type]), revision_));
    if (has_papers_) take_from_build();
    const std::vector<RetiredRow> retired = retire_rows(model_, maps_, change_.is_edit, revision_);

    for (int r = 0; r < std::ssize(model_.relations); ++r) {
      const Relation& relation = model_.relations[r];
      edges_[r].of_tables =
          moved_edges(is_built(r) ? records_.table_edges[r] : relation.edges.all(), relation, maps_);
    }
    apply_tables(model_, tables_, change_, records_, edges_, revision_, reporter_);
    finish_network();

    report_revision(model_, revision_, maps_, retired, reporter_);
    removed_names_.report(revision_.network, records_, threads_, reporter_);
    if (has_papers_ || !records_.waiting_edges.empty()) revision_.network.records = pack(std::move(records_));
    return std::move(revision_);
  }

 private:
  [[nodiscard]] const NodeSet& old_nodes(TypeId type) const {
    static const NodeSet none;
    return type < model_.types.size() ? model_.nodes[type] : none;
  }

  /// The revision's type for one of the builder's. Only outside works may have none.
  [[nodiscard]] std::optional<TypeId> type_of(TypeId built) const {
    return built == bibliography::kWorks ? revision_.outside
                                         : model_.type_named(bibliography::kTypeNames[built]);
  }

  [[nodiscard]] bool is_built(int relation) const {
    return std::ranges::count(built_relations_, relation) > 0;
  }

  /// Before any record changes: a node that no record names came from a table, and stays.
  void plan_rows() {
    for (TypeId type = 0; type < model_.types.size(); ++type) add_plan(type);
    for (const NodeId node : change_.removed)
      plans_[model_.types.type_of(node)].removed[model_.types.row_of(node)] = true;
    if (has_papers_) plan_built_rows();
    if (!change_.removed.empty()) release_bare_ends();
  }

  void plan_built_rows() {
    for (TypeId built = 0; built <= bibliography::kWorks; ++built) {
      const std::optional<TypeId> type = type_of(built);
      each_node_in(records_, built, [&](Row row) {
        if (type && row != kNoRow) plans_[*type].stands_alone[row] = false;
      });
    }
    for (const Relation& wanted : bibliography::relations()) {
      const std::optional<TypeId> to = type_of(wanted.to);
      const std::optional<int> found =
          to ? find_relation(model_, wanted.name, *type_of(wanted.from), *to) : std::nullopt;
      built_relations_.push_back(found.value_or(-1));
    }
    for (int r = 0; r < std::ssize(model_.relations); ++r) {
      const Relation& relation = model_.relations[r];
      for (const Edge& edge : is_built(r) ? records_.table_edges[r] : relation.edges.all())
        plans_[relation.from].stands_alone[edge.from] = plans_[relation.to].stands_alone[edge.to] = true;
    }
  }

  /// A node that only the edges of tables name goes with the last of those edges.
  void release_bare_ends() {
    std::vector<bool> loses_edge(model_.types.nodes());
    std::vector<bool> keeps_edge(model_.types.nodes());
    for (int r = 0; r < std::ssize(model_.relations); ++r) {
      const Relation& relation = model_.relations[r];
      for (const Edge& edge : is_built(r) ? records_.table_edges[r] : relation.edges.all()) {
        const bool is_lost = plans_[relation.from].removed[edge.from] || plans_[relation.to].removed[edge.to];
        const auto [from, to] = model_.types.ends(relation, edge);
        std::vector<bool>& marks = is_lost ? loses_edge : keeps_edge;
        marks[from] = marks[to] = true;
      }
    }
    for (const WaitingEdge& edge : records_.waiting_edges) {
      const Relation& relation = model_.relations[edge.relation];
      for (const auto& [type, id] : {std::tie(relation.from, edge.from), std::tie(relation.to, edge.to)}) {
        if (const Row row = known_.find(type, id); row != kNoRow)
          keeps_edge[model_.types.node(type, row)] = true;
      }
    }
    for (NodeId node{}; node < model_.types.nodes(); ++node) {
      const TypeId type = model_.types.type_of(node);
      const Row row = model_.types.row_of(node);
      if (!loses_edge[node] || keeps_edge[node]) continue;
      const bool has_table = model_.config.data.nodes.contains(model_.types.name(type));
      if (!has_table && is_bare(model_.nodes[type], row)) plans_[type].stands_alone[row] = false;
    }
  }

  void add_plan(TypeId type) {
    const NodeSet& old = old_nodes(type);
    const std::vector<Row> none(old.ids.size(), kNoRow);
    RowPlan plan{.succession = {none, none, std::vector<Row>(old.alias_rows.size(), kNoRow)},
                 .removed = std::vector<bool>(old.ids.size()),
                 .stands_alone = std::vector<bool>(old.ids.size(), true)};
    const std::optional<TypeId> table =
        type < model_.types.size() ? tables_.type_named(model_.types.name(type)) : std::nullopt;
    plan.is_named_by_tables = [ids = table ? places_of<Row>(tables_.nodes[*table].ids)
                                           : TextMap<Row, std::string_view>()](const std::string& id) {
      return ids.contains(id);
    };
    plan.must_be_forgotten = [this](const std::string& id) { return removed_names_.are_in(id); };
    plans_.push_back(std::move(plan));
  }

  /// Changes the records of papers, builds their network, and tells which old node each of its nodes is.
  void rebuild(std::span<const Alias> kept_aliases) {
    Aliases aliases(change_.data, kept_aliases);
    const PaperChanges papers(known_, change_, aliases, records_, reporter_);
    given_ = papers.given();
    add_papers_of_tables(tables_, known_, records_);
    if (records_.papers.empty())
      throw InputError("no paper would be left; to be rid of the model, delete its folder");
    for (TypeId type = 0; type <= bibliography::kWorks; ++type) were_.push_back(nodes_in(records_, type));

    // Tables may have a type of their own under the name of outside works.
    const bool may_have_works = model_.outside || !model_.type_named(kWorkType);
    Built built = build_network(records_, aliases,
                                {.exact_names = model_.config.data.exact_names,
                                 .threads = threads_,
                                 .min_citations = may_have_works ? model_.config.ranking.outside_works : 0,
                                 .tokenises = false,
                                 .earlier_ids = known_.nodes(kPaperType).ids});
    papers.report(records_, reporter_);
    if (built.held > 0)
      reporter_.note(fmt::format("Waiting for their venues to reach data.min_venue_papers: {}",
                                 counted(built.held, "paper")));
    aliases.report(reporter_);
    built_ = std::move(built.network);
    built_.nodes.push_back(std::move(built_.outside.works));
    built_.relations.push_back(std::move(built_.outside.citations));
    if (!revision_.outside && !built_.nodes.back().ids.empty()) add_outside_type();

    for (TypeId type = 0; type <= bibliography::kWorks; ++type) {
      const std::optional<TypeId> ours = type_of(type);
      if (!ours) continue;
      RowPlan& plan = plans_[*ours];
      plan.built = std::move(built_.nodes[type]);
      plan.succession = succession(old_nodes(*ours), plan.built, were_[type], nodes_in(records_, type));
      plan.is_document = type == bibliography::kPapers || type == bibliography::kWorks;
      plan.keeps_columns = type != bibliography::kPapers;
    }
  }

  void add_outside_type() {
    const TypeId type = model_.types.size();
    revision_.outside = type;
    add_plan(type);
    built_relations_.back() = static_cast<int>(model_.relations.size());
    revision_.network.relations.push_back(
        {built_.relations.back().name, *type_of(bibliography::kPapers), type, {}});
    edges_.emplace_back();
    records_.table_edges.emplace_back();
  }

  /// Puts the records and the built edges in the revision's rows.
  void take_from_build() {
    const auto row_of = [&](TypeId built, Row row) {
      return row == kNoRow ? row : maps_[*type_of(built)].of_built[row];
    };
    for (TypeId type = 0; type <= bibliography::kWorks; ++type)
      each_node_in(records_, type, [&](Row& row) { row = row_of(type, row); });
    const TypeId papers = *type_of(bibliography::kPapers);
    for (std::size_t i = 0; i < records_.cited.size(); ++i) {
      const Row paper = records_.cited[i].paper = row_of(bibliography::kPapers, records_.cited[i].paper);
      // An outside work whose record has come is that paper now.
      const Row work = were_[bibliography::kWorks][i];
      if (paper == kNoRow || work == kNoRow) continue;
      if (Place& successor = maps_.back().successors[work]; successor.row == kNoRow)
        successor = {papers, paper};
    }
    for (std::size_t r = 0; r < built_.relations.size(); ++r) {
      Relation& relation = built_.relations[r];
      if (relation.edges.empty()) continue;
      for (Edge& edge : relation.edges) {
        edge.from = row_of(relation.from, edge.from);
        edge.to = row_of(relation.to, edge.to);
      }
      int ours = built_relations_[r];
      if (ours < 0) ours = match_relation(model_, relation, *type_of(relation.from), *type_of(relation.to));
      edges_[ours].built = std::move(relation.edges);
    }
    for (const auto& [numbers, mark] : {std::pair(&given_.all, &NodeOrigin::is_given),
                                        std::pair(&given_.replacing, &NodeOrigin::is_replaced)}) {
      for (const int number : *numbers) {
        if (const Row row = records_.papers[number].paper; row != kNoRow)
          revision_.origins[papers][row].*mark = true;
      }
    }
  }

  /// An edge that both a table and a record give is the record's.
  void merge_edges(int relation) {
    auto& [built, of_tables] = edges_[relation];
    if (!built.empty() && !of_tables.empty()) {
      const EdgeIndex index(built);
      std::erase_if(of_tables, [&, &built = built](const Edge& edge) {
        const auto same = index.between(edge.from, edge.to);
        return !same.empty() && edge.weight == 1 &&
               (std::isnan(edge.time) || edge.time == built[same.front().second].time);
      });
    }
    built.insert(built.end(), of_tables.begin(), of_tables.end());
    arrange_edges(model_, relation, built, maps_, revision_);
    if (is_built(relation)) records_.table_edges[relation] = std::move(of_tables);
  }

  void finish_network() {
    Topology& network = revision_.network;
    network.aliases = has_papers_ ? built_.aliases : model_.aliases;
    for (int r = 0; r < std::ssize(edges_); ++r) merge_edges(r);
    for (TypeId type = 0; type < std::ssize(network.nodes); ++type) {
      NodeSet& nodes = network.nodes[type];
      const NodeSet& old = old_nodes(type);
      check_node_count(network.types.nodes() + std::ssize(nodes.ids));
      network.types.add(type < model_.types.size() ? model_.types.name(type) : std::string(kWorkType),
                        std::ssize(nodes.ids));
      for (Row row{}; row < std::ssize(nodes.ids) && model_.has_text(type); ++row) {
        NodeOrigin& origin = revision_.origins[type][row];
        origin.has_new_text =
            origin.row != kNoRow && (nodes.names[row] != old.names[origin.row] ||
                                     entry_of(nodes.texts, row) != entry_of(old.texts, origin.row));
      }
      carry_history(old, maps_[type], revision_.origins[type], nodes);
    }
    if (network.types.nodes() == 0)
      throw InputError("no node would be left; to be rid of the model, delete its folder");
  }

  const Model& model_;
  const KnownNodes& known_;
  const Change& change_;
  int threads_;
  Reporter& reporter_;
  Network tables_;
  Records records_;
  bool has_papers_;
  RemovedNames removed_names_;

  std::vector<RowPlan> plans_;        ///< by type
  std::vector<int> built_relations_;  ///< for each of the builder's, the revision's or -1
  GivenRecords given_;
  std::vector<std::vector<Row>> were_;  ///< by the builder's type, see nodes_in, before the build
  Network built_;
  std::vector<RowMap> maps_;       ///< by type
  std::vector<DraftEdges> edges_;  ///< by relation
  Revision revision_;
};

}  // namespace

Revision revise(const Model& model, const KnownNodes& known, const Change& change, int threads,
                Reporter& reporter) {
  return Reviser(model, known, change, threads, reporter).revise();
}

}  // namespace carl
