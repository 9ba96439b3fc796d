// The nearest nodes by cosine, from the products with every whole vector.
#pragma once

#include "core/ranking/top_k.h"
#include "core/run/context.h"
#include "core/store/search_index.h"
#include "kernels/buffer.h"

namespace carl {

/// For one type of results. On a GPU it keeps their vectors on the card.
class ExactNearest {
 public:
  /// The index and the context's back end must outlive this.
  ExactNearest(const RunContext& context, const SearchIndex& index, TypeId type);

  /// For each row of `queries`, the `count` nearest rows that its mask leaves open.
  std::vector<std::vector<ScoredRow>> find(HostMatrix queries, std::span<const CandidateMask> open,
                                           Index count);

 private:
  using Lists = std::span<std::vector<ScoredRow>>;

  void find_on_host(Input queries, std::span<const CandidateMask> open, Index count, Lists lists);
  void find_on_device(Input queries, std::span<const CandidateMask> open, Index count, Lists lists);

  RunContext context_;
  std::span<const float> inverse_lengths_;
  Input vectors_;
  Buffer<float> unit_vectors_;  ///< on a GPU
  Buffer<float> products_;
};

}  // namespace carl
