#include "core/model/lazy_matrix.h"

#include <algorithm>

namespace carl {

LazyMatrix LazyMatrix::in_files(Index cols, const std::vector<Checked<float>>& pieces) {
  std::vector<Index> first_rows{0};
  for (const Checked<float>& piece : pieces)
    first_rows.push_back(first_rows.back() + (piece.empty() ? 0 : piece.size() / cols));
  const auto join = [pieces, cols, rows = first_rows.back()] {
    HostMatrix whole{rows, cols};
    reserve_huge(whole.values, rows * cols);
    for (const Checked<float>& piece : pieces) {
      const std::span<const float> values = piece.all();
      whole.values.insert(whole.values.end(), values.begin(), values.end());
    }
    return whole;
  };
  LazyMatrix matrix(HostMatrix{0, cols});
  matrix.files_ = std::make_shared<Files>(Files{pieces, std::move(first_rows), Lazy<HostMatrix>(join)});
  return matrix;
}

Index LazyMatrix::Files::piece_of(Index row) const {
  return std::ranges::upper_bound(first_rows, row) - first_rows.begin() - 1;
}

std::span<const float> LazyMatrix::slice_of_files(Index first, Index count) const {
  if (count == 0) return {};
  const Index piece = files_->piece_of(first);
  if (first + count > files_->first_rows[piece + 1]) return files_->copy->slice(first, count);
  return files_->pieces[piece].slice((first - files_->first_rows[piece]) * cols(), count * cols());
}

void LazyMatrix::prefetch(Index i) const {
  if (!files_) return Checked<float>::borrowing(own_.values).prefetch(i * cols(), cols());
  const Index piece = files_->piece_of(i);
  files_->pieces[piece].prefetch((i - files_->first_rows[piece]) * cols(), cols());
}

HostMatrix& LazyMatrix::own() {
  if (files_) {
    own_ = files_->copy.copy();
    files_.reset();
  }
  return own_;
}

}  // namespace carl
