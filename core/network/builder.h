// The one way from records to a network of authors, papers and venues. Training, updates, edits and queries
// all take it. The nodes and edges do not depend on the order of the records; their rows do.
#pragma once

#include <functional>

#include "core/network/citations/citations.h"

namespace carl {

struct BuildOptions {
  bool exact_names = false;
  int threads = 1;
  Index min_citations = 1;  ///< that make an outside work a node; 0 for no outside works
  bool tokenises = true;    ///< whether the network gets its corpus

  /// By Record::paper, the ids that users know. References and aliases may name a paper by those.
  std::span<const std::string> earlier_ids{};

  // For records that are looked up in a model.
  const Ragged<int>* teams = nullptr;  ///< see DirectoryJob
  /// Called once the references are matched within the records. It may match more, to rows that it adds.
  std::function<void(std::span<Citation>, NodeSet& papers)> match_more{};
};

struct Built {
  Network network;
  std::vector<int> author_groups, venue_groups;  ///< see Directory

  Index held = 0;  ///< papers that data.min_venue_papers keeps out
  Index repeated_authors = 0;
  Index no_author = 0;
  Index no_abstract = 0;
  CitationCounts citations;
};

/// Enters in the records which nodes they became. Most of them then lend their texts to the network.
Built build_network(Records& records, Aliases& aliases, const BuildOptions& options);

}  // namespace carl
