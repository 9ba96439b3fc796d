// The threads of one operation.
//
// An operation cuts its work into pieces, and any thread may take any piece. Results repeat for every number
// of threads because no two pieces write the same value, and a sum that spans pieces is cut by shapes alone
// and finished in the order of the pieces.
#pragma once

#include <algorithm>
#include <span>

#include "kernels/cpu/memory.h"
#include "kernels/cpu/simd.h"
#include "kernels/thread_pool.h"

namespace carl::cpu {

/// Passed by value, like the Scratch inside it.
class Team {
 public:
  /// One pool for each thread, and one for the scratch that they share.
  Team(std::span<Pool> own, Pool& shared, RunInParallel run_in_parallel)
      : scratch(shared), own_(own), run_in_parallel_(run_in_parallel) {}

  [[nodiscard]] Index threads() const { return std::ssize(own_); }

  /// Calls body(piece, the thread's own scratch) for each piece, starting them in order, with denormal
  /// numbers flushed to zero. All floating-point work belongs in here. Rethrows what a piece throws.
  template <class Body>
  void for_each(Index pieces, const Body& body) const {
    run(pieces, &body, [](const void* erased, Index piece, Scratch own) {
      (*static_cast<const Body*>(erased))(piece, own);
    });
  }

  /// The same, while one thread first runs `job`: serial work, such as a sort, that a later stage needs.
  template <class Job, class Body>
  void for_each_beside(const Job& job, Index pieces, const Body& body) const {
    for_each(pieces + 1, [&](Index piece, Scratch own) { piece == 0 ? job() : body(piece - 1, own); });
  }

  /// Calls body(first, last) for [0, count) in ranges of `grain`.
  template <class Body>
  void for_ranges(Index count, Index grain, const Body& body) const {
    for_each(divide_up(count, grain),
             [&](Index piece, Scratch) { body(piece * grain, std::min(count, (piece + 1) * grain)); });
  }

  /// Calls body(i) for each row of a matrix `cols` wide.
  template <class Body>
  void for_rows(Index rows, Index cols, const Body& body) const {
    for_ranges(rows, rows_per_piece(cols), [&](Index first, Index last) {
      for (Index i = first; i < last; ++i) body(i);
    });
  }

  /// Calls body(first, last) for ranges of the segments [offsets[i], offsets[i + 1]), each range with about
  /// the same work when an entry, and a segment itself, costs a row `cols` wide.
  template <class Body>
  void for_segments(Indices offsets, Index cols, const Body& body) const {
    if (offsets.size <= 1) return;
    const Index grain = 4 * rows_per_piece(cols);  // rows that are only read are cheap
    const Index work = offsets.data[offsets.size - 1] + offsets.size - 1;
    for_each(divide_up(work, grain), [&](Index piece, Scratch) {
      body(first_segment(offsets, piece * grain), first_segment(offsets, (piece + 1) * grain));
    });
  }

  /// Floats that make a piece of streaming work long enough (microseconds) to be worth handing out.
  static constexpr Index kGrain = 16384;
  static Index rows_per_piece(Index cols) { return divide_up(kGrain, std::max(cols, kLine)); }

  Scratch scratch;

 private:
  using Call = void (*)(const void* body, Index piece, Scratch own);

  void run(Index pieces, const void* body, Call call) const;
  /// The first segment with at least `work` entries and segments before it.
  static Index first_segment(Indices offsets, Index work);

  std::span<Pool> own_;
  RunInParallel run_in_parallel_;
};

/// Adds parts[0], parts[1], ... to *total, in that order.
inline void add_in_order(const double* parts, Index count, double* total) {
  double sum = 0;
  for (Index i = 0; i < count; ++i) sum += parts[i];
  *total += sum;
}

}  // namespace carl::cpu
