// A trained matrix that is split among the ranks, with Adam's moments. Row i is row i / n of rank i % n, so
// that each type's nodes, and the commonest words, are spread evenly.
#pragma once

#include "core/distributed/ranks.h"
#include "core/train/row_request.h"
#include "kernels/parameter.h"

namespace carl {

/// All ranks call each method together.
class SplitTable {
 public:
  /// The matrices of an AdamState, in its order.
  enum class Part { values, mean, variance };

  SplitTable(Ranks& ranks, Backend& backend, Index rows, Index cols);

  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Index cols() const { return own_.values().cols; }

  /// Starts from a matrix that every rank holds whole.
  void take_own_rows(Input whole);

  /// Fills `out`, which has a row for each place of the request.
  void fetch(const RowRequest& request, Output out);
  /// Follows a fetch, and takes this rank's update of the rows that it asked for; the request must have been
  /// sent. Returns the update of the rows that this rank owns, by the sum of all gradients in the order of
  /// the ranks.
  AdamUpdate sum_updates(const RowRequest& request, const AdamUpdate& update);

  /// Copy `count` rows from `first` on, which is a multiple of the number of ranks, to and from rank 0's
  /// `rows`. A worker gives none.
  void gather(Part part, Index first, Index count, std::span<float> rows);
  void scatter(Part part, Index first, Index count, std::span<const float> rows);

 private:
  /// By rank, the floats of so many rows that rank 0 exchanges with it; zeros for a worker.
  [[nodiscard]] std::vector<Index> shares(Index count) const;
  /// So many for rank 0, and none for the others.
  [[nodiscard]] std::vector<Index> with_root(Index count) const;
  Span<float> own_part(Part part, Index first, Index count);

  Ranks* ranks_;
  Backend* backend_;
  Index rows_;
  Parameter own_;

  // Of the last fetch.
  std::vector<Index> asked_counts_;  ///< by rank
  Staged<std::int32_t> asked_;       ///< rank after rank
  Staged<std::int32_t> distinct_;
  StagedSparse askers_;  ///< for each of distinct_, its places in asked_
  BatchUpload upload_;

  Buffer<float> spread_;
  Buffer<float> outgoing_;
  Buffer<float> asked_rows_;  ///< their values, and later their gradients
};

}  // namespace carl
