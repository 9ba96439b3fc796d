// Synthetic bibliographies of any size, for demos, tests and benchmarks.
//
// Each paper has a topic, which decides its words (Zipf, partly shared and partly the topic's own), and most
// of its authors, its venue and its references. Authors and cited papers are picked by how often they have
// been picked before, so that degrees follow power laws. Lengths of abstracts are log-normal.
#pragma once

#include <functional>

#include "core/read/formats/paper.h"
#include "kernels/view.h"

namespace carl {

/// The counts come out exactly.
struct SyntheticSize {
  Index papers = 2000;
  Index authors = 1500;
  Index venues = 16;
  bool readable = false;  ///< whether the text is English, from a few patterns, in place of Zipf's words

  static SyntheticSize aminer_2() { return {483'449, 571'693, 492}; }
};

/// Calls `visit` with each paper, oldest first, and the number of its topic. Throws InputError for counts
/// that do not fit together.
void synthesise(const SyntheticSize& size, std::uint64_t seed,
                const std::function<void(const Paper&, int topic)>& visit);

}  // namespace carl
