#pragma once

#include "kernels/host_matrix.h"

namespace carl {

/// A trained matrix on the device, with its gradient and Adam's moments. The moments are allocated by the
/// first update, so a frozen matrix costs only its values.
class Parameter {
 public:
  explicit Parameter(Buffer<float> values)
      : values_(std::move(values)), gradient_(backend()), mean_(backend()), variance_(backend()) {}

  [[nodiscard]] bool empty() const { return values().empty(); }
  [[nodiscard]] Output values() const { return values_.matrix(); }
  [[nodiscard]] HostMatrix download() const { return to_host(backend(), values()); }

  [[nodiscard]] Output gradient() const { return gradient_.matrix(); }
  /// Room for the gradient of the whole matrix, or of a batch's rows.
  Output new_gradient() { return new_gradient(values().rows); }
  Output new_gradient(Index rows) { return gradient_.resize(rows, values().cols); }
  void reserve_gradient(Index values) { gradient_.reserve(values); }

  AdamUpdate update(const AdamSettings& settings) { return {state(), settings, gradient()}; }
  AdamUpdate update(Indices rows, const AdamSettings& settings) {
    return {state(), settings, gradient(), true, rows};
  }

  /// Makes it a copy of some rows of a matrix that is trained elsewhere. It then has no moments.
  Output borrow(Index rows, Index cols) {
    borrowed_ = true;
    return values_.resize(rows, cols);
  }

  /// Frees the moments, once no step will follow.
  void end_training() {
    mean_ = Buffer<float>(backend());
    variance_ = Buffer<float>(backend());
  }

  /// All that one step hands to the next.
  AdamState state() {
    if (borrowed_) return {values()};
    for (Buffer<float>* moment : {&mean_, &variance_}) {
      if (moment->span().size == values().size()) continue;
      moment->resize(values().rows, values().cols);
      moment->zero();
    }
    return {values(), mean_.matrix(), variance_.matrix()};
  }

 private:
  [[nodiscard]] Backend& backend() const { return values_.backend(); }

  Buffer<float> values_;
  Buffer<float> gradient_;
  Buffer<float> mean_;
  Buffer<float> variance_;
  bool borrowed_ = false;
};

}  // namespace carl
