// The CPU back end. "Device" memory is the host's, and every operation has finished when it returns.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstring>
#include <string>
#include <vector>

#include "kernels/backend.h"
#include "kernels/cpu/narrow.h"
#include "kernels/cpu/team.h"
#include "kernels/host_limits.h"

namespace carl::cpu {

/// Other operations call this too, with scratch memory of their own in use.
void multiply(Team team, Input left, Input right, Transpose transpose, Output out, Write write);

class CpuBackend final : public Backend {
 public:
  explicit CpuBackend(const BackendOptions& options)
      : own_(std::max(options.threads, 1)), run_in_parallel_(options.run_in_parallel) {}

  [[nodiscard]] std::string description() const override {
    return std::string("CPU (") + kInstructionSet + narrow_name() + ", " + std::to_string(own_.size()) +
           (own_.size() == 1 ? " thread)" : " threads)");
  }
  [[nodiscard]] bool is_host() const override { return true; }
  [[nodiscard]] int host_threads() const override { return static_cast<int>(own_.size()); }

  [[nodiscard]] std::size_t free_bytes() const override { return host_free_bytes(); }
  [[nodiscard]] std::size_t scratch_bytes(const ScratchNeed& need) const override {
    constexpr Index kBytesToSortAnEntry = 32;
    const Index sorted = need.spread_entries + 4 * need.triplets + need.skip_gram_rows;
    const Index floats = need.softmax_queries * need.softmax_keys + need.skip_gram_rows * need.dim +
                         3 * need.transformer_tokens * need.transformer.dim;
    const Index bytes = kBytesToSortAnEntry * sorted + float_bytes(floats);
    return bytes + bytes / 8;  // a Pool grows with that much to spare
  }
  void* allocate(std::size_t bytes, Memory /*kind*/) override { return cpu::allocate(bytes); }
  void release(void* memory, Memory /*kind*/) noexcept override { std::free(memory); }
  void upload(void* device, const void* host, std::size_t bytes) override { copy(device, host, bytes); }
  void download(void* host, const void* device, std::size_t bytes) override { copy(host, device, bytes); }
  void copy(void* to, const void* from, std::size_t bytes) override {
    team().for_ranges(static_cast<Index>(bytes), kBytesPerPiece, [&](Index first, Index last) {
      std::memcpy(static_cast<std::byte*>(to) + first, static_cast<const std::byte*>(from) + first,
                  last - first);
    });
  }
  void zero(void* device, std::size_t bytes) override {
    team().for_ranges(static_cast<Index>(bytes), kBytesPerPiece, [&](Index first, Index last) {
      std::memset(static_cast<std::byte*>(device) + first, 0, last - first);
    });
  }
  /// A mark is the time itself, in nanoseconds.
  Mark mark() override {
    return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
  }
  void wait(Mark /*mark*/) override {}
  double seconds_between(Mark first, Mark second) override {
    return 1e-9 * static_cast<double>(static_cast<std::int64_t>(second - first));
  }

  void fill_uniform(Span<float> out, float bound, RandomKey key) override;
  void multiply(Input left, Input right, Transpose transpose, Output out, Write write) override {
    cpu::multiply(team(), left, right, transpose, out, write);
  }
  void join_rows(const JoinedRows& rows, Output out) override;
  void join_rows_backward(const JoinedRows& rows, Input out_gradient,
                          const JoinedGradients& gradients) override;
  void scatter_rows(Input in, Indices rows, Output table) override;
  void sum_rows(const SparseRows& sparse, Input table, Output out, Write write) override;
  void spread_rows(const SparseRows& sparse, Input in, Output out, Write write) override;
  void top_k(Input scores, Matrix<std::int32_t> columns, Output values) override;
  void scan_codes(const CodeScan& task) const override;

  [[nodiscard]] std::size_t gru_workspace_bytes(const GruShape& shape, GruMode mode) const override;
  void gru_forward(const GruBatch& batch, Output out) override;
  void gru_backward(const GruBatch& batch, Input out_gradient, const GruGradients& gradients) override;
  void transformer_layer(const TransformerLayer& layer, const TokenBatch& batch) override;

  void triplet_loss(const TripletLoss& task) override;
  void gaussian_loss(const GaussianLoss& task) override;
  void softmax_loss(const SoftmaxLoss& task) override;
  void skip_gram(const SkipGramBatch& batch) override;
  void adam(std::span<const AdamUpdate> updates) override;

 private:
  static constexpr Index kBytesPerPiece = Index{1} << 20;

  Team team() { return {own_, shared_, run_in_parallel_}; }

  std::vector<Pool> own_;
  Pool shared_;
  RunInParallel run_in_parallel_;
};

}  // namespace carl::cpu
