// What a search asks, and what it answers.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sampler/schema.h"

namespace carl {

struct Query {
  std::string label;  ///< TYPE:ID, or "text"
  TypeId type = 0;
  std::vector<float> vector;  ///< zero for a record of which the model knows nothing
  /// Itself, where the model has it. It is never among its own results.
  std::optional<NodeId> node;
  /// The model's nodes that a new record names.
  std::vector<NodeId> neighbours;
  /// The type and name of each node that it names and that the model lacks, or has in another spelling.
  std::vector<std::pair<TypeId, std::string>> strangers;
};

/// They apply before the best k are taken.
struct Filters {
  std::optional<std::vector<NodeId>> among;
  Index min_links = 0;
  std::optional<double> since;  ///< see NodeHistory::last_time
  bool exclude_linked = false;
};

struct Hit {
  NodeId node{};
  float cosine = 0;
};

struct Answer {
  std::vector<Hit> matches;        ///< best first; the earlier row wins a tie
  std::vector<std::string> notes;  ///< of what exclude_linked left out
};

}  // namespace carl
