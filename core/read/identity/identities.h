// The one rule for who is the same person, and which is the same venue. docs/identity.md describes it.
#pragma once

#include "core/model/naming.h"
#include "core/read/identity/spelling.h"

namespace carl {

/// Namings are known by their places in `namings`.
struct IdentityEvidence {
  Spelling (*spelling_of)(std::string_view name) = nullptr;
  bool exact = false;  ///< whether only equal ids are one
  std::vector<const Named*> namings;
  std::vector<Row> known;                  ///< for each naming, the model's node that has it, or kNoRow
  Ragged<int> papers;                      ///< each one's authors, or its venue
  std::vector<std::pair<int, int>> twins;  ///< how two records of one paper name the same
};

/// For each naming, the one that stands for all those of its node. No node has two ids of one source, two
/// ORCIDs, two authors of one paper or two of the model's nodes, unless records give them one id. The result
/// does not depend on the order of the namings or the papers.
std::vector<int> find_identities(const IdentityEvidence& evidence);

}  // namespace carl
