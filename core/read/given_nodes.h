// New nodes of any type that a program gives directly, and not in a file.
#pragma once

#include <map>

#include "core/model/network.h"

namespace carl {

struct GivenNode {
  std::string type;
  std::string id;  ///< if empty, "new", "new2" and so on
  std::string name;
  std::string text;
  float time = kNoTime;
  /// By relation, the ids of the nodes at the other end. Within one type the edges lead from this node, or to
  /// it where a ~ stands before the relation's name.
  std::map<std::string, std::vector<std::string>> edges;
};

/// As a reader of new records would leave them, with the model's types and relations. Throws InputError for a
/// type or a relation that the model lacks, and for an id that is not allowed or is given twice.
Network network_of(const Topology& model, std::span<const GivenNode> given);

}  // namespace carl
