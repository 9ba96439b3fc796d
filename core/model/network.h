// A network of any node types and relations, as a reader leaves it.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/config/config.h"
#include "core/model/lazy_matrix.h"
#include "encoder/tokeniser.h"
#include "kernels/host_matrix.h"
#include "sampler/route.h"

namespace carl {

/// A row of a model's public files whose node has been joined with another, or is no longer one. It stays so
/// that no later row moves. Nothing else sees it, so a Row never counts it.
struct AliasRow {
  Index row = 0;  ///< in TYPE.npy
  std::string id, name;
  std::vector<float> vector;
  TypeId type = 0;         ///< of its successor
  Row successor = kNoRow;  ///< the node that it now stands for, if any
};

/// The nodes of one type, by row.
struct NodeSet {
  using Column = LazyVector<std::string>;

  Column ids;
  Column names;  ///< for display; may be empty strings
  std::vector<float> times;
  // Each of these five is empty for a type that has none, and otherwise has one entry a row.
  Column dois;      ///< in lower case
  Column texts;     ///< whole, as they were read
  Column bylines;   ///< the names that a record lists, in its order and with tabs between them
  Column places;    ///< the first author, year, volume and page by which a record may be cited; see place_key
  Column mentions;  ///< see mention.h
  /// The pretrained encoder's vectors of the texts, and zeros for a row with none. A model has them for every
  /// row of a type with text. Elsewhere they may end early, or be empty.
  LazyMatrix sentence_vectors;
  Index described = 0;  ///< the first rows have records of their own; the rest are only named in others'
  Index added = 0;      ///< in a model, the last rows, which were added after its first training
  Index unlearned = 0;  ///< the last of those, which no training has seen

  std::vector<AliasRow> alias_rows;  ///< in the order of their rows
  std::vector<Row> revised;          ///< rising: those whose text has changed or lost an edge since training
  /// Once a model is trained further, an even sample of its first nodes, and their first vectors.
  std::vector<Row> sampled;
  HostMatrix first_vectors;

  void add(std::string id, std::string name, float time) {
    ids.push_back(std::move(id));
    names.push_back(std::move(name));
    times.push_back(time);
  }
  /// Adds a copy of a row, with all of its columns.
  void add(const NodeSet& from, Row row);
  /// Makes room for so many rows, with no times, in the ids, the names and these optional columns. Threads
  /// may then fill different rows side by side.
  void resize(Index rows, std::initializer_list<Column NodeSet::*> optional);
  /// Gives each optional column an entry for every row, or none if all are empty.
  void complete_columns();
};

struct OptionalColumn {
  const char* name;
  NodeSet::Column NodeSet::* values;
};
inline constexpr auto kOptionalColumns = std::to_array<OptionalColumn>({{"dois", &NodeSet::dois},
                                                                        {"texts", &NodeSet::texts},
                                                                        {"bylines", &NodeSet::bylines},
                                                                        {"places", &NodeSet::places},
                                                                        {"namings", &NodeSet::mentions}});

/// A row's entry in an optional column.
inline std::string_view entry_of(const NodeSet::Column& column, Row row) {
  return column.empty() ? std::string_view() : column[row];
}

/// A row of data.aliases, for one type.
struct Alias {
  std::string type, alias;
  std::string paper;  ///< the only one in which it applies, if any
  std::string id;

  bool operator==(const Alias&) const = default;
};

/// What a network and a model have in common.
struct Topology {
  /// In any letter case.
  [[nodiscard]] std::optional<TypeId> type_named(std::string_view name) const;

  NodeTypes types;
  std::vector<NodeSet> nodes;  ///< one a type
  std::vector<Relation> relations;
  std::vector<Alias> aliases;  ///< with which it was read
  /// See packed_records.h. Absent for tables, and where only the nodes and edges are known.
  std::optional<Checked<char>> records;
};

/// Works that records cite, and that have no record of their own. Training does not see them, and a model
/// gains them afterwards as its last type and its last relation.
struct OutsideWorks {
  std::string type_name;
  NodeSet works;
  Relation citations;  ///< from the rows of the citing type to those of `works`

  /// Keeps the works that at least so many records cite.
  void keep_cited(Index times);
};

/// Keeps the edges whose second ends have at least so many, and numbers those ends afresh. Returns the new
/// row of each of the `ends`, or kNoRow.
std::vector<Row> keep_cited_ends(std::vector<Edge>& edges, Index ends, Index times);

struct Network : Topology {
  Corpus corpus;                    ///< one text a node, empty where it has none
  std::vector<MetaPath> metapaths;  ///< the defaults for this kind of network
  OutsideWorks outside;
  /// By relation, the tables that it was read from, with the types that their headers have told.
  std::map<std::string, EdgeTable, NameOrder> edge_tables;

  /// Moves the last type and relation to `outside`, where a reader would have left them.
  void set_outside_works_apart();
};

/// Calls visit(row) for each node and visit(alias row) for each of those, in the order of the public files.
template <class VisitNode, class VisitAlias>
void each_public_row(const NodeSet& nodes, const VisitNode& visit_node, const VisitAlias& visit_alias) {
  auto alias = nodes.alias_rows.begin();
  Row row{};
  for (Index place = 0; place < std::ssize(nodes.ids) + std::ssize(nodes.alias_rows); ++place) {
    if (alias != nodes.alias_rows.end() && alias->row == place) {
      visit_alias(*alias++);
    } else {
      visit_node(row);
      ++row;
    }
  }
}

/// Part of a network, as a reader of new records would leave it: by type, the `described` rows with their
/// text, then the other ends of the edges that `keep` accepts. The corpus may end before the last nodes.
Network records_of(const Topology& network, const Corpus& corpus,
                   const std::vector<std::vector<Row>>& described,
                   const std::function<bool(const Relation&, const Edge&)>& keep);

}  // namespace carl
