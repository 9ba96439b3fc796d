#include "core/new_nodes/outside_growth.h"

#include <fmt/format.h>

#include <set>
#include <utility>

#include "core/finish/outside_works.h"
#include "core/read/papers/matching.h"
#include "core/read/papers/works.h"

namespace carl {
namespace {

/// For each outside work, the model's row of the new record that describes it, or kNoRow.
std::vector<Row> arrivals(const NewRecords& records, std::span<const NodeId> nodes, const Model& model) {
  const NodeSet& works = model.nodes.back();
  std::vector<std::string_view> references;
  references.reserve(works.ids.size());
  for (Row row{}; row < std::ssize(works.ids); ++row)
    references.emplace_back(works.names[row].empty() ? works.ids[row] : works.names[row]);
  const Network& fresh = records.fresh;
  const TypeId citing = fresh.outside.citations.from;
  std::vector<Row> rows;
  for (const Match& match : match_references(references, fresh.nodes[citing])) {
    const bool has_record = match.row != kNoRow && match.row < fresh.nodes[citing].described;
    rows.push_back(has_record ? model.types.row_of(nodes[fresh.types.node(citing, match.row)]) : kNoRow);
  }
  return rows;
}

/// Hands the citations of works that have arrived to the relation within the citing type.
void redirect(const std::vector<Row>& arrived, Model& model) {
  const Relation& citations = model.relations.back();
  Relation& inside = *std::ranges::find_if(model.relations, [&](const Relation& relation) {
    return relation.from == citations.from && relation.to == citations.from;
  });
  const std::set<Row> papers(arrived.begin(), arrived.end());
  std::set<std::pair<Row, Row>> held;
  for (const Edge& edge : inside.edges) {
    if (papers.contains(edge.to)) held.emplace(edge.from, edge.to);
  }
  for (Edge edge : citations.edges) {
    edge.to = arrived[edge.to];
    if (edge.to != kNoRow && edge.to != edge.from && held.emplace(edge.from, edge.to).second)
      inside.edges.push_back(edge);
  }
}

/// Takes the works that have arrived out of the model's nodes, edges and matrices.
void remove_works(const std::vector<Row>& arrived, Model& model) {
  const NodeId first = model.types.first(*model.outside);
  const NodeSet works = std::exchange(model.nodes.back(), {});
  NodeSet& kept = model.nodes.back();
  std::vector<Row> rows(arrived.size(), kNoRow);
  for (Row row{}; row < std::ssize(rows); ++row) {
    if (arrived[row] != kNoRow) continue;
    rows[row] = static_cast<Row>(kept.ids.size());
    kept.add(works, row);
    kept.added += row >= std::ssize(rows) - works.added ? 1 : 0;
    if (rows[row] == row) continue;
    for (HostMatrix* matrix : {&model.trained, &model.vectors})
      std::ranges::copy(matrix->row(Index{first} + row), matrix->row(Index{first} + rows[row]).begin());
  }
  for (HostMatrix* matrix : {&model.trained, &model.vectors})
    matrix->values.resize((first + kept.ids.size()) * matrix->cols);
  std::vector<Edge>& edges = model.relations.back().edges;
  for (Edge& edge : edges) edge.to = rows[edge.to];
  std::erase_if(edges, [](const Edge& edge) { return edge.to == kNoRow; });
}

/// Adds the records' citations of the model's works, and the other works that enough of them cite. Records
/// that are given again count too, as the model kept nothing of a work that was cited too seldom.
void add_citations(const NewRecords& records, std::span<const NodeId> nodes, Model& model) {
  const OutsideWorks& cited = records.fresh.outside;
  Relation& citations = model.relations.back();
  NodeSet& works = model.nodes.back();
  const Works known(works);
  const auto papers = places_of<Row>(model.nodes[citations.from].ids);

  OutsideWorks unknown{.works = cited.works};
  std::set<std::pair<Row, Row>> linked;
  std::vector<bool> given_again(model.types.count(citations.from));
  for (Row row{}; row < records.fresh.nodes[cited.citations.from].described; ++row) {
    const NodeId node = records.fresh.types.node(cited.citations.from, row);
    if (records.held[node] >= 0) given_again[model.types.row_of(nodes[node])] = true;
  }
  for (const Edge& edge : citations.edges) {
    if (given_again[edge.from]) linked.emplace(edge.from, edge.to);
  }
  for (Edge edge : cited.citations.edges) {
    const NodeId citing = records.fresh.types.node(cited.citations.from, edge.from);
    const std::string& id = cited.works.ids[edge.to];
    if (records.held[citing] == NewRecords::kAbsent || papers.contains(id)) continue;
    edge.from = model.types.row_of(nodes[citing]);
    const Row work = known.find(id, cited.works.names[edge.to]);
    if (work == kNoRow) {
      unknown.citations.edges.push_back(edge);
    } else if (linked.emplace(edge.from, work).second) {
      citations.edges.push_back({edge.from, work, edge.weight, edge.time});
    }
  }
  unknown.keep_cited(std::max<Index>(model.config.ranking.outside_works, 1));
  for (Edge edge : unknown.citations.edges) {
    edge.to = static_cast<Row>(edge.to + works.ids.size());
    citations.edges.push_back(edge);
  }
  for (Row row{}; row < std::ssize(unknown.works.ids); ++row) works.add(unknown.works, row);
  works.added += std::ssize(unknown.works.ids);
}

}  // namespace

void extend_outside_works(const NewRecords& records, std::span<const NodeId> nodes, Reporter& reporter,
                          Model& model) {
  const std::vector<Row> arrived = arrivals(records, nodes, model);
  redirect(arrived, model);
  remove_works(arrived, model);
  const auto kept = static_cast<Row>(model.nodes.back().ids.size());
  const Index old_citations = std::ssize(model.relations.back().edges);
  add_citations(records, nodes, model);

  NodeTypes types;
  for (TypeId type = 0; type < model.types.size(); ++type)
    types.add(model.types.name(type), std::ssize(model.nodes[type].ids));
  model.types = std::move(types);
  place_outside_works(kept, model);
  reporter.note(fmt::format("Outside works: {} are new, and {} now have their records; {} citations are new",
                            std::ssize(model.nodes.back().ids) - kept, std::ssize(arrived) - kept,
                            std::ssize(model.relations.back().edges) - old_citations));
}

}  // namespace carl
