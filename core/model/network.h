// A network of any node types and relations, as a reader leaves it.
#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

#include "encoder/tokeniser.h"
#include "kernels/host_matrix.h"
#include "sampler/route.h"

namespace carl {

/// The nodes of one type, by row.
struct NodeSet {
  using Column = std::vector<std::string>;

  Column ids;
  Column names;  ///< for display; may be empty strings
  std::vector<float> times;
  // Each of these five is empty for a type that has none, and otherwise has one entry a row.
  Column dois;     ///< in lower case
  Column texts;    ///< whole, as they were read
  Column bylines;  ///< the names that a record lists, in its order and with tabs between them
  Column places;   ///< the first author, year, volume and page by which a record may be cited; see place_key
  Column namings;  ///< see naming.h
  /// The pretrained encoder's vectors of the texts, and zeros for a row with none. A model has them for every
  /// row of a type with text. Elsewhere they may end early, or be empty.
  HostMatrix sentence_vectors;
  Index described = 0;  ///< the first rows have records of their own; the rest are only named in others'
  Index added = 0;      ///< in a model, the last rows, which were added after its first training
  Index unlearned = 0;  ///< the last of those, which no training has seen

  void add(std::string id, std::string name, float time) {
    ids.push_back(std::move(id));
    names.push_back(std::move(name));
    times.push_back(time);
  }
  /// Adds a copy of a row, with all of its columns.
  void add(const NodeSet& from, Row row);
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
                                                                        {"namings", &NodeSet::namings}});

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
  NodeTypes types;
  std::vector<NodeSet> nodes;  ///< one a type
  std::vector<Relation> relations;
  std::vector<Alias> aliases;  ///< with which it was read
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

struct Network : Topology {
  Corpus corpus;                    ///< one text a node, empty where it has none
  std::vector<MetaPath> metapaths;  ///< the defaults for this kind of network
  OutsideWorks outside;

  /// Moves the last type and relation to `outside`, where a reader would have left them.
  void set_outside_works_apart(Index min_citations);
};

/// Part of a network, as a reader of new records would leave it: by type, the `described` rows with their
/// text, then the other ends of the edges that `keep` accepts. The corpus may end before the last nodes.
Network records_of(const Topology& network, const Corpus& corpus,
                   const std::vector<std::vector<Row>>& described,
                   const std::function<bool(const Relation&, const Edge&)>& keep);

}  // namespace carl
