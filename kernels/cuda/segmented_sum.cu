// A segment is the terms of one key. Most are short, and a warp adds one up alone. But a frequent word or a
// hub may have 50,000 terms, so a first launch cuts the list into aligned runs of 32 and of 512 terms, and
// sums those that lie within one segment. A warp then never meets more than 62 terms, 30 short runs and a
// 512th of its segment.
//
// In both launches a lane owns `Width` columns, a warp a slab of 32 times as many, and blockIdx.y names the
// slab.
#include <algorithm>
#include <bit>

#include "kernels/cuda/arithmetic.h"
#include "kernels/cuda/indexing.h"
#include "kernels/cuda/segmented_sum.h"

namespace carl::cuda {
namespace {

constexpr int kShortRun = kWarp;
constexpr int kRunsInLong = 16;
constexpr int kLongRun = kRunsInLong * kShortRun;
constexpr int kLoadsInFlight = 8;

struct Segment {
  int row;
  int begin;
  int end;
};

template <class T>
struct Sum {
  TermList list;
  Matrix<const T> source;
  Output out;
  SumOptions options;
  /// One for each output row or, when `by_term`, one for each term, and then empty unless it starts a key.
  Span<Segment> segments;
  bool by_term;
  Output short_sums;
  Output long_sums;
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

/// Adds term_at(i) for i in [begin, end). Places past the end load the last row again, so that nothing
/// branches between the loads and all are in flight together.
template <int Width, class T, class TermAt>
__device__ void add_rows(Floats<Width>& sum, Matrix<T> rows, Index column, int begin, int end,
                         TermAt term_at) {
  const T* const first = rows.data + column;
  const auto stride = static_cast<int>(rows.cols);  // so that an address is one 32-bit multiplication
#pragma unroll 1
  for (int left = end - begin; left > 0; left -= kLoadsInFlight) {
    float weights[kLoadsInFlight];
    Floats<Width> values[kLoadsInFlight];
#pragma unroll
    for (int i = 0; i < kLoadsInFlight; ++i) {
      const Term term = term_at(end - std::max(left - i, 1));
      weights[i] = term.weight;
      values[i] = load_floats<Width>(first + Index{term.row} * stride);
    }
#pragma unroll
    for (int i = 0; i < kLoadsInFlight; ++i) {
      if (i < left) add_scaled(sum, weights[i], values[i]);
    }
  }
}

template <int Width, class T>
__device__ void add_terms(Floats<Width>& sum, const Sum<T>& task, Index column, int begin, int end) {
  const Term* const terms = task.list.terms;
  add_rows(sum, task.source, column, begin, end, [terms](int i) { return terms[i]; });
}

template <int Width>
__device__ void add_runs(Floats<Width>& sum, Output run_sums, Index column, int begin, int end) {
  add_rows(sum, run_sums, column, begin, end, [](int run) { return Term{run, 1}; });
}

__device__ bool has_one_key(const TermList& list, Index first, int count) {
  return first + count <= list.count && list.keys[first] == list.keys[first + count - 1];
}

template <class T>
__device__ Segment find_segment(const Sum<T>& task, Index slot) {
  const TermList& list = task.list;
  if (task.by_term && slot > 0 && list.keys[slot - 1] == list.keys[slot]) return {};
  const Index key = task.by_term ? list.keys[slot] : task.options.first_key + slot;
  const Index begin = task.by_term ? slot : lower_bound(list.keys, 0, list.count, key);
  const Index end = lower_bound(list.keys, begin, list.count, key + 1);
  return {static_cast<int>(key - task.options.first_key), static_cast<int>(begin), static_cast<int>(end)};
}

template <int Width>
__device__ Index first_column() {
  return (Index{blockIdx.y} * kWarp + lane_index()) * Width;
}

/// A thread finds a segment, a warp sums a short run, and the block a long one.
template <int Width, class T>
__global__ void __launch_bounds__(kLongRun) sum_runs(Sum<T> task) {
  const Index slot = global_thread();
  if (blockIdx.y == 0 && slot < task.segments.size) task.segments.data[slot] = find_segment(task, slot);

  const Index column = first_column<Width>();
  const bool has_column = column < task.out.cols;
  const int run = static_cast<int>(global_warp());
  if (has_column && has_one_key(task.list, Index{run} * kShortRun, kShortRun)) {
    Floats<Width> sum{};
    add_terms(sum, task, column, run * kShortRun, (run + 1) * kShortRun);
    store(row_of(task.short_sums, run) + column, sum);
  }
  if (!has_one_key(task.list, Index{blockIdx.x} * kLongRun, kLongRun)) return;
  __syncthreads();  // the block's short sums are written
  if (has_column && warp_index() == 0) {
    Floats<Width> sum{};
    add_runs(sum, task.short_sums, column, run, run + kRunsInLong);
    store(row_of(task.long_sums, blockIdx.x) + column, sum);
  }
}

/// The whole groups of `size` within [begin, end), by number. With none, both ends are the same.
struct Groups {
  int begin;
  int end;

  __device__ Groups(int first, int last, int size)
      : begin(static_cast<int>(divide_up(first, size))), end(std::max(begin, last / size)) {}
  [[nodiscard]] __device__ bool empty() const { return begin == end; }
};

/// A warp owns a segment: its loose terms at both ends, then the short runs at both ends, then the long runs.
template <int Width, class T>
__global__ void __launch_bounds__(kBlock) sum_segments(Sum<T> task) {
  const Index column = first_column<Width>();
  if (global_warp() >= task.segments.size || column >= task.out.cols) return;
  const Segment segment = task.segments.data[global_warp()];
  const bool adding = task.options.write == Write::add;
  if (adding && segment.begin == segment.end) return;

  float* const out = row_of(task.out, segment.row) + column;
  Floats<Width> result = adding ? load<Floats<Width>>(out) : Floats<Width>{};
  Floats<Width> sum{};
  const Groups runs(segment.begin, segment.end, kShortRun);
  add_terms(sum, task, column, segment.begin, runs.empty() ? segment.end : runs.begin * kShortRun);
  if (!runs.empty()) {
    add_terms(sum, task, column, runs.end * kShortRun, segment.end);
    const Groups longs(runs.begin, runs.end, kRunsInLong);
    add_runs(sum, task.short_sums, column, runs.begin, longs.empty() ? runs.end : longs.begin * kRunsInLong);
    if (!longs.empty()) {
      add_runs(sum, task.short_sums, column, longs.end * kRunsInLong, runs.end);
      add_runs(sum, task.long_sums, column, longs.begin, longs.end);
    }
  }
  const auto count = static_cast<float>(segment.end - segment.begin);
  add_scaled(result, 1 / fmaxf(1, count / task.options.max_terms), sum);
  store(out, result);
}

template <int Width, class T>
void launch_sum(Context& context, const TermList& sorted, Matrix<const T> source, Output out,
                const SumOptions& options) {
  if (out.empty()) return;
  if (sorted.count == 0) {
    if (options.write == Write::overwrite) context.zero(out.flat());
    return;
  }
  const bool by_term = options.write == Write::add && sorted.count < out.rows;
  const Index slots = by_term ? sorted.count : out.rows;
  const Index short_runs = sorted.count / kShortRun;
  const Index all_runs = short_runs + sorted.count / kLongRun;
  const Output run_sums{context.run_sums.reserve<float>(all_runs * out.cols), all_runs, out.cols};
  const Sum<T> task{.list = sorted,
                    .source = source,
                    .out = out,
                    .options = options,
                    .segments = {context.segments.reserve<Segment>(slots), slots},
                    .by_term = by_term,
                    .short_sums = run_sums.slice(0, short_runs),
                    .long_sums = run_sums.slice(short_runs, all_runs - short_runs)};

  Grid runs{"sum_runs", divide_up(std::max(sorted.count, slots), kLongRun), kLongRun};
  Grid segments = warp_each("sum_segments", slots);
  runs.slabs = segments.slabs = divide_up(out.cols, kWarp * Width);
  launch(context.device, runs, sum_runs<Width, T>, task);
  launch(context.device, segments, sum_segments<Width, T>, task);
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
  const auto bytes = static_cast<Index>(context.device.sort_storage_bytes(pairs));
  context.device.sort(pairs, {context.sort_storage.reserve<std::byte>(bytes), bytes});
  return sorted;
}

void sum_terms(Context& context, const TermList& sorted, Input source, Output out,
               const SumOptions& options) {
  with_width([&](auto width) { launch_sum<width>(context, sorted, source, out, options); }, source, out);
}

void sum_terms(Context& context, const TermList& sorted, Matrix<const Half> source, Output out,
               const SumOptions& options) {
  launch_sum<4>(context, sorted, source, out, options);
}

}  // namespace carl::cuda
