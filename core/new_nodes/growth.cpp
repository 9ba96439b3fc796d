#include "core/new_nodes/growth.h"

#include <fmt/format.h>

#include <cmath>

#include "core/new_nodes/outside_growth.h"
#include "kernels/error.h"

namespace carl {
namespace {

/// Adds the edges that the relation lacks. Two nodes may be joined again at another time, but not by a record
/// that is merely given again.
void add_edges(const NewRecords& records, const Relation& fresh, const Growth& growth, Relation& relation) {
  const auto ends = [](const Edge& edge) { return std::pair(edge.from, edge.to); };
  std::vector<Edge> held;
  for (const Edge& given : fresh.edges) {
    const auto [from, to] = records.fresh.types.ends(fresh, given);
    if (growth.nodes[from] < 0 || growth.nodes[to] < 0) continue;
    const Edge edge{growth.types.row_of(growth.nodes[from]), growth.types.row_of(growth.nodes[to]),
                    given.weight, given.time};
    if (records.held[from] >= 0 && records.held[to] >= 0) {
      if (held.empty()) {
        held = relation.edges;
        std::ranges::sort(held, {}, ends);
      }
      const bool any_time =
          std::isnan(edge.time) || edge.time == records.own_time(from) || edge.time == records.own_time(to);
      const auto same = [&](const Edge& other) { return any_time || other.time == edge.time; };
      if (std::ranges::any_of(std::ranges::equal_range(held, ends(edge), {}, ends), same)) continue;
    }
    relation.edges.push_back(edge);
  }
}

/// An old node gains the further ways in which the records name it, and a DOI and a place if it has none.
void add_namings(const NodeSet& fresh, Row row, NodeSet& old, Row old_row) {
  for (const auto column : {&NodeSet::dois, &NodeSet::places}) {
    if (entry_of(fresh.*column, row).empty() || !entry_of(old.*column, old_row).empty()) continue;
    (old.*column).resize(old.ids.size());
    (old.*column)[old_row] = (fresh.*column)[row];
  }
  if (entry_of(fresh.namings, row).empty()) return;
  std::vector<Named> namings = namings_of(old, old_row);
  const std::size_t count = namings.size();
  for (Named& named : namings_of(fresh, row)) {
    const auto says_it = [&](const Named& had) {
      return had == named || (named.name.empty() && had.id == named.id);
    };
    if (std::ranges::none_of(namings, says_it)) namings.push_back(std::move(named));
  }
  if (namings.size() == count) return;
  old.namings.resize(old.ids.size());
  set_namings(old, old_row, std::move(namings));
}

/// Adds the new nodes of one of the records' types, with their words.
void add_nodes(const NewRecords& records, TypeId type, Model& model) {
  const Network& fresh = records.fresh;
  const TypeId ours = records.model_types[type];
  NodeSet& nodes = model.nodes[ours];
  const auto first = static_cast<Row>(nodes.ids.size());
  std::vector<NodeId> added;
  for (NodeId node = fresh.types.first(type); node < fresh.types.end(type); ++node) {
    if (records.held[node] >= 0)
      add_namings(fresh.nodes[type], fresh.types.row_of(node), nodes, model.types.row_of(records.held[node]));
    if (records.held[node] != NewRecords::kNew) continue;
    nodes.add(fresh.nodes[type], fresh.types.row_of(node));
    added.push_back(node);
  }
  nodes.added += std::ssize(added);
  nodes.unlearned += std::ssize(added);
  if (added.empty() || !model.has_text(ours)) return;
  if (model.pretrained) {
    const std::vector<float> none(nodes.sentence_vectors.cols);
    for (Index row = first; const NodeId node : added)
      nodes.sentence_vectors.set_row(
          row++, records.sentence_vector(node).empty() ? none : records.sentence_vector(node));
  }
  model.indexes[ours].names.append(WordIndex::of(std::span(nodes.names).subspan(first), 1, first));
  model.indexes[ours].texts.append(WordIndex::of(fresh.corpus, added, 1, first));
}

}  // namespace

Growth::Growth(const Model& model, const NewRecords& records)
    : relations(model.relations), nodes(records.held) {
  check_node_count(model.types.nodes() + std::ranges::count(nodes, NewRecords::kNew));
  for (TypeId type = 0; type < model.types.size(); ++type) {
    Index count = model.types.count(type);
    for (NodeId node{}; node < std::ssize(nodes); ++node) {
      const NodeId old = records.held[node];
      if (old == NewRecords::kAbsent || records.model_type(node) != type) continue;
      nodes[node] = static_cast<NodeId>(types.nodes() +
                                        (old == NewRecords::kNew ? count++ : old - model.types.first(type)));
    }
    types.add(model.types.name(type), count);
  }
  for (std::size_t r = 0; r < records.model_relations.size(); ++r) {
    if (records.model_relations[r] >= 0)
      add_edges(records, records.fresh.relations[r], *this, relations[records.model_relations[r]]);
  }
}

Model extend(Model model, const NewRecords& records, Reporter& reporter) {
  if (!records.retitled.empty()) {
    const NodeId node = records.retitled.front();
    const NodeTypes& types = records.fresh.types;
    throw InputError(fmt::format(
        "the record '{}' is '{:.100}', and the model has '{:.100}' under that id, which would get its "
        "edges{}; give new records ids of their own",
        records.id(node), records.fresh.nodes[types.type_of(node)].names[types.row_of(node)],
        name_of(model, records.held[node]),
        records.retitled.size() > 1 ? fmt::format(", and {} more are like it", records.retitled.size() - 1)
                                    : ""));
  }
  Growth growth(model, records);
  for (const auto& [matrix, fresh] :
       {std::pair(&model.trained, &records.trained), std::pair(&model.vectors, &records.vectors)}) {
    HostMatrix grown = HostMatrix::zeros(growth.types.nodes(), matrix->cols);
    for (TypeId type = 0; type < model.types.size(); ++type) {
      std::ranges::copy(matrix->slice(model.types.first(type), model.types.count(type)),
                        grown.values.begin() + growth.types.first(type) * grown.cols);
    }
    for (NodeId node{}; node < fresh->rows; ++node) {
      if (records.is_new(node)) std::ranges::copy(fresh->row(node), grown.row(growth.nodes[node]).begin());
    }
    *matrix = std::move(grown);
  }
  for (TypeId type = 0; type < records.fresh.types.size(); ++type) add_nodes(records, type, model);

  std::vector<Index> held;
  Index edges = 0;
  for (const Relation& relation : growth.relations) {
    held.push_back(std::ssize(model.relations[held.size()].edges));
    edges += std::ssize(relation.edges) - held.back();
  }
  reporter.note(fmt::format("The model gains {} nodes and {} edges",
                            growth.types.nodes() - model.types.nodes(), edges));
  if (!records.fresh.aliases.empty()) model.aliases = records.fresh.aliases;
  model.types = std::move(growth.types);
  model.relations = std::move(growth.relations);
  if (model.outside && !records.fresh.outside.type_name.empty())
    extend_outside_works(records, growth.nodes, reporter, model);
  for (int r = 0; r < std::ssize(held); ++r) {
    const Index gained = std::ssize(model.relations[r].edges) - held[r];
    if (gained > 0 && model.relations[r].to != model.outside) model.unlearned_edges[r] += gained;
  }
  return model;
}

}  // namespace carl
