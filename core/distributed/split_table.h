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

  /// The rows that this rank wants of one table for a step.
  struct Loan {
    SplitTable* table = nullptr;
    const RowRequest* request = nullptr;
    Output out;  ///< has a row for each place of the request
  };
  /// Fills each loan's `out`, in three exchanges for any number of tables.
  static void fetch(Ranks& ranks, std::span<const Loan> loans);
  /// Follows a fetch, and takes for each loan this rank's update of the rows that it asked for; the requests
  /// must have been sent. Leaves in their place the updates of the rows that this rank owns, by the sum of
  /// all gradients in the order of the ranks. That is one exchange.
  static void sum_updates(Ranks& ranks, std::span<const Loan> loans, std::span<AdamUpdate> updates);

  /// Copy `count` rows from `first` on, which is a multiple of the number of ranks, to and from rank 0's
  /// `rows`. A worker gives none.
  void gather(Part part, Index first, Index count, std::span<float> rows);
  void scatter(Part part, Index first, Index count, std::span<const float> rows);

 private:
  /// Finds which ranks ask for each row, and returns the values of the rows in the order of `asked_`.
  Input lend_rows();
  /// A row for each place of the request.
  Input gradient_by_place(const RowRequest& request, const AdamUpdate& update);
  [[nodiscard]] Index row_bytes() const { return cols() * Index{sizeof(float)}; }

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
