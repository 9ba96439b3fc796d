// The authors or the venues, which exist by being named in records.
#pragma once

#include "core/network/identity/repeats.h"

namespace carl {

struct Directory {
  NodeSet nodes;            ///< in the order of their first papers
  std::vector<int> groups;  ///< by node, its settled group, or -1
  Ragged<Row> of_paper;     ///< in the order of the fullest record
  NodeSet::Column bylines;  ///< the same as names
};

struct DirectoryJob {
  std::string_view type;  ///< kAuthorType or kVenueType
  const MentionTable& table;
  std::span<const RecordView> views;
  bool exact = false;  ///< data.exact_names
  int threads = 1;
  /// The authors of papers that have no record here, as further evidence of who writes with whom.
  const Ragged<int>* teams = nullptr;
};

/// Also enters the node of each of the records' listings. What other papers' records name has no effect.
Directory make_directory(const DirectoryJob& job, std::span<const DistinctPaper> papers);

/// The id with a mark that tells its node from a homonym: an ORCID, or else the database that gave it. Empty
/// if the mentions have neither.
std::string marked_id(std::string_view id, std::span<const Mention> mentions);

}  // namespace carl
