#include "eval/records.h"

namespace carl::eval {

Network records_of(const Network& network, const std::vector<std::vector<Row>>& described,
                   const std::function<bool(const Relation&, const Edge&)>& keep) {
  Network part;
  part.nodes.resize(network.types.size());
  std::vector<Row> rows(network.types.nodes(), kNoRow);
  const auto row_of = [&](TypeId type, Row theirs) {
    Row& row = rows[network.types.node(type, theirs)];
    if (row < 0) {
      const NodeSet& nodes = network.nodes[type];
      row = static_cast<Row>(part.nodes[type].ids.size());
      part.nodes[type].add(nodes.ids[theirs], nodes.names[theirs], nodes.times[theirs]);
    }
    return row;
  };
  for (TypeId type = 0; type < network.types.size(); ++type) {
    for (const Row row : described[type]) row_of(type, row);
    part.nodes[type].described = std::ssize(described[type]);
  }
  for (const Relation& relation : network.relations) {
    Relation& kept = part.relations.emplace_back(Relation{relation.name, relation.from, relation.to, {}});
    for (const Edge& edge : relation.edges) {
      if (keep(relation, edge))
        kept.edges.push_back(
            {row_of(kept.from, edge.from), row_of(kept.to, edge.to), edge.weight, edge.time});
    }
  }
  part.corpus.words = network.corpus.words;
  TokenLists& texts = part.corpus.texts;
  for (TypeId type = 0; type < network.types.size(); ++type) {
    part.types.add(network.types.name(type), std::ssize(part.nodes[type].ids));
    for (const Row row : described[type]) texts.add(network.corpus.texts[network.types.node(type, row)]);
    texts.offsets.resize(part.types.nodes() + 1, std::ssize(texts.values));
  }
  return part;
}

}  // namespace carl::eval
