#include "core/new_nodes/new_records.h"

#include "core/model/vector_math.h"
#include "core/network/identity/same_paper.h"
#include "core/network/node_records.h"
#include "core/network/revision/table_changes.h"

namespace carl {
namespace {

std::vector<NodeId> nodes_by_ids(const ModelIndex& index, const Network& fresh) {
  std::vector<NodeId> found;
  for (TypeId type = 0; type < fresh.types.size(); ++type) {
    const TypeId ours = index.model().types.find(fresh.types.name(type));
    const NodeSet& nodes = fresh.nodes[type];
    for (Row row{}; row < fresh.types.count(type); ++row) {
      const NodeId otherwise = lacks_record(nodes, row) ? NewRecords::kAbsent : NewRecords::kNew;
      found.push_back(index.find(ours, nodes.ids[row]).value_or(otherwise));
    }
  }
  return found;
}

}  // namespace

NewRecords::NewRecords(const ModelIndex& index, const Network& network)
    : NewRecords(index.model(), network, nodes_by_ids(index, network),
                 std::vector<bool>(network.types.nodes())) {
  const Model& model = index.model();
  for (NodeId node{}; node < std::ssize(held); ++node) {
    if (held[node] < 0 || !is_described(node)) continue;
    if (is_retitled(fresh.nodes[fresh.types.type_of(node)], fresh.types.row_of(node),
                    model.nodes[model_type(node)], model.types.row_of(held[node])))
      retitled.push_back(node);
  }
}

NewRecords::NewRecords(const Model& model, const Network& network, std::vector<NodeId> nodes,
                       const std::vector<bool>& renewed)
    : fresh(network),
      old(nodes),
      held(std::move(nodes)),
      graph(fresh.types, fresh.relations),
      trained(HostMatrix::zeros(fresh.types.nodes(), model.vectors.cols())),
      vectors(trained),
      sentence_vectors(fresh.types.size()) {
  for (const std::string& name : fresh.types.names()) model_types.push_back(model.types.find(name));
  for (NodeId node{}; node < std::ssize(held); ++node) {
    if (held[node] < 0) continue;
    const bool is_blank =
        carl::is_new(model, held[node]) && inverse_length(model.vectors.row(held[node])) == 0;
    const bool is_only_named = lacks_record(fresh.nodes[fresh.types.type_of(node)], fresh.types.row_of(node));
    if (renewed[node] || (is_blank && !is_only_named)) {
      old[node] = kNew;
      continue;
    }
    std::ranges::copy(model.trained.row(held[node]), trained.row(node).begin());
    std::ranges::copy(model.vectors.row(held[node]), vectors.row(node).begin());
  }
  for (const Relation& relation : fresh.relations) {
    model_relations.push_back(
        match_relation(model, relation, model_types[relation.from], model_types[relation.to]));
  }
}

bool NewRecords::is_described(NodeId node) const {
  const TypeId type = fresh.types.type_of(node);
  return fresh.types.row_of(node) < fresh.nodes[type].described;
}

const std::string& NewRecords::id(NodeId node) const {
  return fresh.nodes[fresh.types.type_of(node)].ids[fresh.types.row_of(node)];
}

float NewRecords::own_time(NodeId node) const {
  const TypeId type = fresh.types.type_of(node);
  return is_described(node) ? fresh.nodes[type].times[fresh.types.row_of(node)] : kNoTime;
}

std::span<const float> NewRecords::sentence_vector(NodeId node) const {
  const HostMatrix& own = sentence_vectors[fresh.types.type_of(node)];
  const Row row = fresh.types.row_of(node);
  return row < own.rows ? own.row(row) : std::span<const float>();
}

bool NewRecords::has_vector(NodeId node) const {
  return std::ranges::any_of(vectors.row(node), [](float value) { return value != 0; });
}

}  // namespace carl
