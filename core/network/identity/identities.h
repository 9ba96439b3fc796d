// The one rule for who is the same person, and which is the same venue. docs/reference/identity.md describes
// it.
#pragma once

#include "core/model/mention.h"
#include "core/read/names/spelling.h"

namespace carl {

/// Mentions are known by their places in `mentions`.
struct IdentityEvidence {
  Spelling (*spelling_of)(std::string_view name) = nullptr;
  bool exact = false;  ///< whether only equal ids are one
  std::vector<const Mention*> mentions;
  std::vector<int> settled;                ///< for each mention, its group in a MentionTable, or -1
  Ragged<int> papers;                      ///< each one's authors, or its venue
  std::vector<std::pair<int, int>> twins;  ///< how two records of one paper name the same
};

/// For each mention, the one that stands for all those of its node. No node has two ids of one source, two
/// ORCIDs, two authors of one paper or two settled groups, unless records give them one id. The result
/// does not depend on the order of the mentions or the papers, or on the number of threads.
std::vector<int> find_identities(const IdentityEvidence& evidence, int threads);

}  // namespace carl
