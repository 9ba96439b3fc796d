// A network of any node types and relations, as a reader leaves it.
#pragma once

#include <string>
#include <vector>

#include "encoder/tokeniser.h"
#include "sampler/route.h"

namespace carl {

/// The nodes of one type, by row.
struct NodeSet {
  std::vector<std::string> ids;
  std::vector<std::string> names;  ///< for display; may be empty strings
  std::vector<float> times;
  std::vector<std::string> dois;  ///< in lower case; empty for a type that has none, else one a row
  Index described = 0;  ///< the first rows have records of their own; the rest are only named in others'
  Index added = 0;      ///< in a model, the last rows, which were added after training

  void add(std::string id, std::string name, float time) {
    ids.push_back(std::move(id));
    names.push_back(std::move(name));
    times.push_back(time);
  }
};

struct Network {
  NodeTypes types;
  std::vector<NodeSet> nodes;  ///< one a type
  std::vector<Relation> relations;
  Corpus corpus;                    ///< one text a node, empty where it has none
  std::vector<MetaPath> metapaths;  ///< the defaults for this kind of network
};

struct ReadOptions {
  int threads = 1;
  /// When new records are read, the model's nodes. An edge may then name a node that has no record here,
  /// which follows its type's described rows.
  const NodeTypes* known_types = nullptr;
  const std::vector<NodeSet>* known_nodes = nullptr;
};

}  // namespace carl
