#pragma once

#include "sampler/walks.h"
#include "test/support/types.h"

namespace carl::test {

/// Authors 0 to 3, papers 4 to 8 and venues 9 and 10. Author 3 and paper 8 are isolated, paper 6 has no
/// venue, and paper 7 has no author.
struct SmallNetwork {
  SmallNetwork() {
    types.add("author", 4);
    types.add("paper", 5);
    types.add("venue", 2);
  }

  NodeTypes types;
  std::vector<Relation> relations{
      {"writes",
       0,
       1,
       {edge_of(0, 0, 1), edge_of(1, 0, 2), edge_of(1, 1, 1), edge_of(2, 1, 1), edge_of(2, 2, 5)}},
      {"cites", 1, 1, {edge_of(1, 0, 3), edge_of(0, 3, 0.5F)}},
      {"appears_in", 1, 2, {edge_of(0, 0, 4), edge_of(1, 0, 1), edge_of(3, 1, 1)}},
  };
};

inline std::vector<NodeId> walk(const Walks& walks, Index number) {
  WalkList list;
  walks.list(number, 1, list);
  return list.nodes;
}

}  // namespace carl::test
