// From the records' references to edges, which lead to papers or to outside works.
#pragma once

#include <array>

#include "core/network/citations/matching.h"
#include "core/network/identity/repeats.h"

namespace carl {

/// One of Records::references.
struct Citation {
  std::string_view text;
  Index uses = 0;         ///< by the papers' records
  bool in_words = false;  ///< whether it is surely no id
  bool plain_id = false;  ///< whether it can be nothing else
  Match match;
};

struct CitationCounts {
  std::array<Index, 5> resolved{};  ///< by Means
  Index unresolved = 0;
  Index of_itself = 0;
  Index repeated = 0;
  Index too_rare = 0;  ///< to works that too few papers cite
};

/// Finds the references among the papers, whose records must know their rows. `earlier_ids` has for each
/// record the id that its paper had before, or nothing.
std::vector<Citation> match_citations(const Records& records, std::span<const DistinctPaper> papers,
                                      const Network& network, std::span<const std::string_view> earlier_ids,
                                      int threads);

/// Adds the edges within the papers, and the outside works that at least `min_citations` papers cite, or none
/// for 0. Enters in the records what each reference was taken for.
CitationCounts add_citations(std::span<const Citation> citations, std::span<const DistinctPaper> papers,
                             Index min_citations, int threads, Records& records, Network& network);

}  // namespace carl
