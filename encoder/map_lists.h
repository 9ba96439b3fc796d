#pragma once

#include <algorithm>

#include "kernels/huge_pages.h"
#include "sampler/parallel.h"
#include "sampler/ragged.h"

namespace carl {

/// A list for each of the texts, with at most `most` values in all. Threads call add(begin, end, lists),
/// which adds those of a range of texts.
template <class T, class Add>
Ragged<T> map_lists(const TokenLists& texts, Index most, int threads, const Add& add) {
  constexpr Index kTextsPerPiece = 512;
  Ragged<T> all;
  reserve_huge(all.values, most);
  // A few pieces at a time, so that their memory is used again.
  std::vector<Ragged<T>> pieces(std::max(32, 4 * threads));
  for (Index first = 0; first < texts.size(); first = all.size()) {
    const Index count = std::min(texts.size() - first, std::ssize(pieces) * kTextsPerPiece);
    parallel_for(count, kTextsPerPiece, threads, [&](Index begin, Index end) {
      // Neighbouring pieces share a cache line, so each is filled apart.
      Ragged<T> own = std::move(pieces[begin / kTextsPerPiece]);
      own.clear();
      add(first + begin, first + end, own);
      pieces[begin / kTextsPerPiece] = std::move(own);
    });
    all.add_all(std::span(pieces).first(divide_up(count, kTextsPerPiece)), threads);
  }
  return all;
}

}  // namespace carl
