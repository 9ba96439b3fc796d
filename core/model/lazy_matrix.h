#pragma once

#include <vector>

#include "core/io/mapped_file.h"
#include "kernels/host_matrix.h"
#include "sampler/lazy.h"

namespace carl {

/// A matrix whose rows may still lie in mapped files. A constant one gives rows from where they lie. A change
/// first makes the values its own.
class LazyMatrix {
 public:
  LazyMatrix(HostMatrix values = {}) : own_(std::move(values)) {}
  /// The pieces hold whole rows, and follow each other.
  static LazyMatrix in_files(Index cols, const std::vector<Checked<float>>& pieces);

  [[nodiscard]] Index rows() const { return files_ ? files_->first_rows.back() : own_.rows; }
  [[nodiscard]] Index cols() const { return own_.cols; }
  [[nodiscard]] bool empty() const { return rows() * cols() == 0; }

  [[nodiscard]] std::span<const float> row(Index i) const { return slice(i, 1); }
  /// Rows of several pieces need a copy of the whole matrix, which is then kept.
  [[nodiscard]] std::span<const float> slice(Index first, Index count) const {
    return files_ ? slice_of_files(first, count) : own_.slice(first, count);
  }
  /// Starts to fetch a row that will soon be used.
  void prefetch(Index i) const;

  [[nodiscard]] const HostMatrix& all() const { return files_ ? *files_->copy : own_; }
  HostMatrix& own();
  friend bool operator==(const LazyMatrix& a, const LazyMatrix& b) { return a.all() == b.all(); }

 private:
  struct Files {
    std::vector<Checked<float>> pieces;
    std::vector<Index> first_rows;  ///< of each piece, and then the number of rows
    Lazy<HostMatrix> copy;

    [[nodiscard]] Index piece_of(Index row) const;
  };

  [[nodiscard]] std::span<const float> slice_of_files(Index first, Index count) const;

  HostMatrix own_;
  std::shared_ptr<const Files> files_;
};

}  // namespace carl
