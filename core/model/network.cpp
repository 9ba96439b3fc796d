#include "core/model/network.h"
#include "sampler/renumbering.h"

namespace carl {

void NodeSet::add(const NodeSet& from, Row row) {
  if (row < from.sentence_vectors.rows())
    sentence_vectors.own().set_row(std::ssize(ids), from.sentence_vectors.row(row));
  add(from.ids[row], from.names[row], from.times[row]);
  for (const auto [name, column] : kOptionalColumns) {
    const std::string_view entry = entry_of(from.*column, row);
    if (entry.empty() && (this->*column).empty()) continue;
    (this->*column).resize(ids.size());
    (this->*column).back() = entry;
  }
}

void NodeSet::resize(Index rows, std::initializer_list<Column NodeSet::*> optional) {
  const auto resize_column = [&](Column& column) {
    reserve_huge(column.own(), rows);
    column.resize(rows);
  };
  resize_column(ids);
  resize_column(names);
  times.resize(rows, kNoTime);
  for (const auto column : optional) resize_column(this->*column);
}

void NodeSet::complete_columns() {
  for (const auto [name, column] : kOptionalColumns) {
    (this->*column).resize(std::ranges::all_of(this->*column, &std::string::empty) ? 0 : ids.size());
    (this->*column).own().shrink_to_fit();
  }
}

std::optional<TypeId> Topology::type_named(std::string_view name) const {
  for (TypeId type = 0; type < types.size(); ++type) {
    if (same_name(types.name(type), name)) return type;
  }
  return {};
}

std::vector<Row> keep_cited_ends(std::vector<Edge>& edges, Index ends, Index times) {
  std::vector<Index> counts(ends);
  for (const Edge& edge : edges) ++counts[edge.to];
  std::vector<Row> rows(ends, kNoRow);
  Row next{};
  for (Index end = 0; end < ends; ++end) {
    if (counts[end] < times) continue;
    rows[end] = next;
    ++next;
  }
  for (Edge& edge : edges) edge.to = rows[edge.to];
  std::erase_if(edges, [](const Edge& edge) { return edge.to == kNoRow; });
  return rows;
}

void OutsideWorks::keep_cited(Index times) {
  const std::vector<Row> rows = keep_cited_ends(citations.edges.own(), std::ssize(works.ids), times);
  NodeSet kept;
  for (Row row{}; row < std::ssize(rows); ++row) {
    if (rows[row] != kNoRow) kept.add(works, row);
  }
  works = std::move(kept);
}

void Network::set_outside_works_apart() {
  outside = {types.names().back(), std::move(nodes.back()), std::move(relations.back())};

  nodes.pop_back();
  relations.pop_back();
  NodeTypes others;
  for (TypeId type = 0; type < std::ssize(nodes); ++type) others.add(types.name(type), types.count(type));
  types = std::move(others);
  corpus.texts.offsets.resize(types.nodes() + 1);
}

Network records_of(const Topology& network, const Corpus& corpus,
                   const std::vector<std::vector<Row>>& described,
                   const std::function<bool(const Relation&, const Edge&)>& keep) {
  Network part;
  part.nodes.resize(network.types.size());
  std::vector<Row> rows(network.types.nodes(), kNoRow);
  for (TypeId type = 0; type < network.types.size(); ++type) {
    NodeSet& nodes = part.nodes[type];
    for (const Row row : described[type]) {
      rows[network.types.node(type, row)] = static_cast<Row>(nodes.described++);
      nodes.add(network.nodes[type], row);
    }
  }
  const auto row_of = [&](TypeId type, Row theirs) {
    Row& row = rows[network.types.node(type, theirs)];
    if (row < 0) {
      const NodeSet& nodes = network.nodes[type];
      row = static_cast<Row>(part.nodes[type].ids.size());
      part.nodes[type].add(nodes.ids[theirs], nodes.names[theirs], nodes.times[theirs]);
    }
    return row;
  };
  for (const Relation& relation : network.relations) {
    Relation& kept = part.relations.emplace_back(Relation{relation.name, relation.from, relation.to, {}});
    for (const Edge& edge : relation.edges) {
      if (keep(relation, edge))
        kept.edges.push_back(
            {row_of(kept.from, edge.from), row_of(kept.to, edge.to), edge.weight, edge.time});
    }
  }

  TokenLists& texts = part.corpus.texts;
  for (TypeId type = 0; type < network.types.size(); ++type) {
    part.nodes[type].complete_columns();
    part.types.add(network.types.name(type), std::ssize(part.nodes[type].ids));
    for (const Row row : described[type]) {
      const NodeId node = network.types.node(type, row);
      texts.add(node < corpus.texts.size() ? corpus.texts[node] : std::span<const std::int32_t>());
    }
    texts.offsets.resize(part.types.nodes() + 1, std::ssize(texts.values));
  }
  Renumbering<std::int32_t> words;
  for (std::int32_t& word : texts.values) word = words.number(word);
  for (const std::int32_t word : words.ids()) part.corpus.words.push_back(corpus.words[word]);
  return part;
}

}  // namespace carl
