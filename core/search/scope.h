// Narrows a search to topics, venues or institutions.
#pragma once

#include "core/run/reporter.h"
#include "core/search/finder.h"

namespace carl {

/// As the user typed them. A node must be within one entry of each list that has any.
struct Scope {
  [[nodiscard]] bool empty() const { return topics.empty() && venues.empty() && institutions.empty(); }

  std::vector<std::string> topics, venues, institutions;
};

/// Each entry stands for some papers. A node of another type is within it if it is linked to one of those,
/// except that an author must have given the institution as their own. Throws InputError for an entry that
/// fits nothing.
std::vector<NodeId> nodes_within(const ModelIndex& index, const Scope& scope, TypeId type,
                                 Reporter& reporter);

}  // namespace carl
