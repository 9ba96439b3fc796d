// A segment is the terms of one row of the output. Most are short, and a warp adds one up alone. But a
// frequent word or a hub may have 50,000 terms. So the list is also cut into aligned runs, and each run has a
// warp that sums its part of any segment that is longer than a run. Whichever of those warps finishes last
// adds up the parts, in their order. It is all one launch.
//
// A lane owns `Width` columns, a warp a slab of 32 times as many, and blockIdx.y names the slab.
#include <algorithm>
#include <bit>

#include "kernels/cuda/arithmetic.h"
#include "kernels/cuda/reduce.h"
#include "kernels/cuda/scratch_sizes.h"
#include "kernels/cuda/segmented_sum.h"

namespace carl::cuda {
namespace {

constexpr int kLoadsInFlight = 8;

struct Segment {
  int row;
  int begin;
  int end;

  [[nodiscard]] __device__ bool is_long() const { return end - begin > kRun; }
};

// The two kinds of list. A slot is a segment that may be empty, and around(i) is the segment of term i.

struct ByKeys {
  TermList list;
  Index first_key;
  /// Whether a slot stands for a term, and is empty unless that starts a key. Otherwise it stands for a row.
  bool by_term;

  [[nodiscard]] __device__ Term term(int i) const { return list.terms[i]; }
  [[nodiscard]] __device__ Segment of_key(Index key) const {
    const Index begin = lower_bound(list.keys, 0, list.count, key);
    return {static_cast<int>(key - first_key), static_cast<int>(begin),
            static_cast<int>(lower_bound(list.keys, begin, list.count, key + 1))};
  }
  [[nodiscard]] __device__ Segment around(int i) const { return of_key(list.keys[i]); }
  [[nodiscard]] __device__ Segment slot(int i) const {
    if (!by_term) return of_key(first_key + i);
    return i > 0 && list.keys[i - 1] == list.keys[i] ? Segment{} : around(i);
  }
};

struct ByOffsets {
  GroupedTerms terms;

  [[nodiscard]] __device__ Term term(int i) const {
    return {terms.rows.data[i], terms.weights != nullptr ? terms.weights[i] : 1};
  }
  [[nodiscard]] __device__ Segment around(int i) const {
    return slot(static_cast<int>(lower_bound(terms.offsets.data, 0, terms.offsets.size, Index{i} + 1) - 1));
  }
  [[nodiscard]] __device__ Segment slot(int i) const {
    return i + 1 < terms.offsets.size ? Segment{i, terms.offsets.data[i], terms.offsets.data[i + 1]}
                                      : Segment{i, 0, 0};
  }
};

template <class T>
struct Sum {
  Matrix<const T> source;
  Output out;
  SumOptions options;
  const float* scale;
  int terms;
  int slots;
  int runs;
  /// Two rows for each run: one for a segment that has its first term, and one for a segment that starts
  /// later.
  Output parts;
  /// For each slab and run, how many parts are finished of the long segment that starts in it. Zero between
  /// launches.
  unsigned* finished;
};

template <int Width>
__device__ Floats<Width> load_floats(const float* values) {
  return load<Floats<Width>>(values);
}

template <int Width>
__device__ Floats<4> load_floats(const Half* values) {
  static_assert(Width == 4);
  const auto pairs = load<HalfPairs<2>>(values);
  const Floats<2> low = to_floats(pairs[0]);
  const Floats<2> high = to_floats(pairs[1]);
  return {{low[0], low[1], high[0], high[1]}};
}

/// The sum of the terms [begin, end). Places past the end load the last row again, so that nothing
/// branches between the loads and all are in flight together.
template <int Width, class T, class List>
__device__ Floats<Width> sum_of(const List& list, Matrix<T> rows, Index column, int begin, int end) {
  const T* const first = rows.data + column;
  const auto stride = static_cast<int>(rows.cols);  // so that an address is one 32-bit multiplication
  Floats<Width> sum{};
#pragma unroll 1
  for (int left = end - begin; left > 0; left -= kLoadsInFlight) {
    float weights[kLoadsInFlight];
    Floats<Width> values[kLoadsInFlight];
#pragma unroll
    for (int i = 0; i < kLoadsInFlight; ++i) {
      const Term term = list.term(end - std::max(left - i, 1));
      weights[i] = term.weight;
      values[i] = load_floats<Width>(first + Index{term.row} * stride);
    }
#pragma unroll
    for (int i = 0; i < kLoadsInFlight; ++i) {
      if (i < left) add_scaled(sum, weights[i], values[i]);
    }
  }
  return sum;
}

template <int Width, class T>
__device__ void write_sum(const Sum<T>& task, Segment segment, Index column, const Floats<Width>& sum) {
  float* const out = row_of(task.out, segment.row) + column;
  Floats<Width> result = task.options.write == Write::add ? load<Floats<Width>>(out) : Floats<Width>{};
  const auto count = static_cast<float>(segment.end - segment.begin);
  add_scaled(result, (task.scale != nullptr ? *task.scale : 1) / fmaxf(1, count / task.options.max_terms),
             sum);
  store(out, result);
}

/// Sums one run's part of a long segment and, if that was the last part to finish, the whole.
template <int Width, class T, class List>
__device__ void add_part(const Sum<T>& task, const List& list, Segment segment, int run, Index column) {
  const auto part_in = [&](int number) {
    return row_of(task.parts, Index{2} * number + (segment.begin > number * kRun ? 1 : 0)) + column;
  };
  const bool has_column = column < task.out.cols;
  const int first_run = segment.begin / kRun;
  const int last_run = (segment.end - 1) / kRun;
  if (has_column) {
    store(part_in(run), sum_of<Width>(list, task.source, column, std::max(segment.begin, run * kRun),
                                      run == last_run ? segment.end : (run + 1) * kRun));
  }
  __threadfence();  // the part is visible before the count says so
  __syncwarp();
  // The count wraps to zero at the last part, ready for the next launch.
  const auto others = static_cast<unsigned>(last_run - first_run);
  const bool is_last = lane_index() == 0 &&
                       atomicInc(task.finished + Index{blockIdx.y} * task.runs + first_run, others) == others;
  if (warp_reduce(is_last ? 1 : 0) == 0 || !has_column) return;
  __threadfence();  // and the others' parts are read only after the count

  Floats<Width> sum{};
#pragma unroll kLoadsInFlight
  for (int number = first_run; number <= last_run; ++number) {
    const volatile float* const part = part_in(number);  // volatile reads skip this multiprocessor's cache
#pragma unroll
    for (int i = 0; i < Width; ++i) sum[i] += part[i];
  }
  write_sum(task, segment, column, sum);
}

/// The first warps own the runs, as the long segments take longest, and the others a slot each. Left to
/// choose its own number of resident blocks, the compiler spills.
template <int Width, class T, class List>
__global__ void __launch_bounds__(kBlock, 2) sum_segments(Sum<T> task, List list) {
  const Index column = (Index{blockIdx.y} * kWarp + lane_index()) * Width;
  if (global_warp() < task.runs) {
    const auto run = static_cast<int>(global_warp());
    const int last = run + 1 < task.runs ? (run + 1) * kRun - 1 : task.terms - 1;
    // A long segment has the run's first term or its last.
#pragma unroll 1
    for (int term = run * kRun; term <= last;) {
      const Segment segment = list.around(term);
      if (segment.is_long()) add_part<Width>(task, list, segment, run, column);
      term = std::max(segment.end, std::max(term + 1, last));
    }
    return;
  }
  const Index slot = global_warp() - task.runs;
  if (slot >= task.slots || column >= task.out.cols) return;
  const Segment segment = list.slot(static_cast<int>(slot));
  if (segment.is_long() || (task.options.write == Write::add && segment.begin == segment.end)) return;
  write_sum(task, segment, column, sum_of<Width>(list, task.source, column, segment.begin, segment.end));
}

/// Fills in the task's runs and its scratch memory.
template <int Width, class T, class List>
void launch_sum(Context& context, Sum<T> task, const List& list) {
  if (task.out.empty() || task.slots == 0) return;
  task.runs = static_cast<int>(divide_up(task.terms, kRun));
  Grid grid = warp_each("sum_segments", Index{task.runs} + task.slots);
  grid.slabs = divide_up(task.out.cols, kWarp * Width);
  task.parts = {context.run_sums.reserve<float>(2 * task.out.cols * task.runs), Index{2} * task.runs,
                task.out.cols};
  task.finished = context.finished_runs.reserve<unsigned>(grid.slabs * task.runs);
  launch(context.queue, grid, sum_segments<Width, T, List>, task, list);
}

template <class T>
Sum<T> grouped_sum(const GroupedTerms& terms, Matrix<const T> source, Output out, Write write) {
  return {source, out, {.write = write}, terms.scale, narrow(terms.rows.size), narrow(out.rows)};
}

}  // namespace

TermList reserve_terms(Context& context, Index count) {
  const int size = narrow(count);
  return {context.keys.reserve<std::uint32_t>(size), context.terms.reserve<Term>(size), size};
}

TermList sort_terms(Context& context, const TermList& list, Index key_limit) {
  if (list.count <= 1 || key_limit <= 1) return list;
  const TermList sorted{context.sorted_keys.reserve<std::uint32_t>(list.count),
                        context.sorted_terms.reserve<Term>(list.count), list.count};
  const PairSort pairs{.keys = list.keys,
                       .values = reinterpret_cast<const std::uint64_t*>(list.terms),
                       .sorted_keys = sorted.keys,
                       .sorted_values = reinterpret_cast<std::uint64_t*>(sorted.terms),
                       .count = narrow(list.count),
                       .bits = static_cast<int>(std::bit_width(static_cast<std::uint32_t>(key_limit - 1)))};
  const auto bytes = static_cast<Index>(context.queue.sort_storage_bytes(pairs));
  context.queue.sort(pairs, {context.sort_storage.reserve<std::byte>(bytes), bytes});
  return sorted;
}

void sum_terms(Context& context, const TermList& sorted, Input source, Output out,
               const SumOptions& options) {
  const ByKeys list{sorted, options.first_key, options.write == Write::add && sorted.count < out.rows};
  const Sum<float> task{
      source, out, options, nullptr, narrow(sorted.count), narrow(list.by_term ? sorted.count : out.rows)};
  with_width([&](auto width) { launch_sum<width>(context, task, list); }, source, out);
}

void sum_terms(Context& context, const GroupedTerms& terms, Input source, Output out, Write write) {
  with_width(
      [&](auto width) {
        launch_sum<width>(context, grouped_sum(terms, source, out, write), ByOffsets{terms});
      },
      source, out);
}

void sum_terms(Context& context, const GroupedTerms& terms, Matrix<const Half> source, Output out,
               Write write) {
  launch_sum<4>(context, grouped_sum(terms, source, out, write), ByOffsets{terms});
}

}  // namespace carl::cuda
