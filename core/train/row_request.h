// The part of a batch that only a job of several ranks has. Row i of a table belongs to rank i % n.
#pragma once

#include "kernels/batch_upload.h"

namespace carl {

/// The rows that one rank needs for a step. They arrive grouped by their owners, and their gradients leave
/// so.
struct RowRequest {
  /// `rows` may hold -1, which is skipped. The first `with_gradient` have rows in an update's
  /// `gradient`. Returns the place at which each will arrive, or -1.
  std::vector<std::int32_t> fill(std::span<const std::int32_t> rows, Index with_gradient, int ranks);
  void add_to(BatchUpload& upload);

  std::vector<Index> counts;           ///< by owner
  std::vector<std::int32_t> wanted;    ///< for each place, the row among its owner's
  Staged<std::int32_t> sources;        ///< for each place, its place in `rows`
  Staged<std::int32_t> gradient_rows;  ///< the same, or -1 from `with_gradient` on
};

}  // namespace carl
