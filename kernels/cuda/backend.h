// The CUDA back end. Memory and marks are here, and each operation is defined beside its kernels.
#pragma once

#include <algorithm>
#include <stdexcept>

#include "kernels/cuda/context.h"

namespace carl::cuda {

class CudaBackend final : public Backend {
 public:
  explicit CudaBackend(const BackendOptions& options) : context_(options), host_threads_(options.threads) {
    context_.queue.in_order().record(event(0));
  }

  [[nodiscard]] std::string description() const override {
    return "CUDA (" + context_.queue.card().name + (context_.tensor_cores ? ", half precision)" : ", fp32)");
  }
  [[nodiscard]] bool is_host() const override { return false; }
  [[nodiscard]] int host_threads() const override { return host_threads_; }

  [[nodiscard]] bool gru_needs_fp32(Index dim) const override;
  [[nodiscard]] std::vector<Index> gru_thresholds(Index dim) const override;

  [[nodiscard]] std::size_t free_bytes() const override { return context_.queue.free_bytes(); }
  [[nodiscard]] std::size_t scratch_bytes(const ScratchNeed& need) const override {
    return context_.scratch_bytes(need);
  }
  void size_scratch(const ScratchNeed& need) override { context_.size_scratch(need); }
  void* allocate(std::size_t bytes, Memory kind) override {
    return cuda::allocate(context_.queue, bytes, kind);
  }
  void release(void* memory, Memory kind) noexcept override {
    if (memory != nullptr) context_.queue.release(memory, kind);
  }
  void upload(void* device, const void* host, std::size_t bytes) override {
    if (bytes > 0) context_.queue.in_order().upload(device, host, bytes);
  }
  void upload_ahead(void* device, const void* pinned, std::size_t bytes) override {
    if (bytes > 0) context_.queue.in_order().upload_ahead(device, pinned, bytes);
  }
  void download(void* host, const void* device, std::size_t bytes) override {
    if (bytes > 0) context_.queue.in_order().download(host, device, bytes);
  }
  void copy(void* to, const void* from, std::size_t bytes) override {
    if (bytes > 0) context_.queue.in_order().copy(to, from, bytes);
  }
  void zero(void* device, std::size_t bytes) override {
    if (bytes > 0) context_.queue.zero(device, bytes);
  }

  Mark mark() override {
    context_.queue.in_order().record(event(next_mark_));
    return next_mark_++;
  }
  void wait(Mark mark) override {
    // Where a mark's event has been used again, the oldest one left is the nearest that follows it.
    context_.queue.in_order().wait(event(std::max(mark, oldest_mark())));
  }
  double seconds_between(Mark first, Mark second) override {
    if (std::min(first, second) < oldest_mark() || std::max(first, second) >= next_mark_) {
      throw std::out_of_range("only the last 64 marks can be timed");
    }
    wait(std::max(first, second));
    return context_.queue.seconds_between(event(first), event(second));
  }

  void run_step(const std::function<void()>& operations) override { context_.queue.run_step(operations); }
  [[nodiscard]] std::string graph_failure() const override { return context_.queue.graph_failure(); }
  void watch(const Watcher& watcher) override { context_.queue.watch(watcher); }

  void fill_uniform(Span<float> out, float bound, RandomKey key) override;
  void multiply(Input left, Input right, Transpose transpose, Output out, Write write) override;
  void join_rows(const JoinedRows& rows, Output out) override;
  void join_rows_backward(const JoinedRows& rows, Input out_gradient,
                          const JoinedGradients& gradients) override;
  void scatter_rows(Input in, Indices rows, Output table) override;
  void sum_rows(const SparseRows& sparse, Input table, Output out, Write write) override;
  void spread_rows(const SparseRows& sparse, Input in, Output out, Write write) override;
  void top_k(Input scores, Matrix<std::int32_t> columns, Output values) override;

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
  static int event(Mark mark) { return static_cast<int>(mark % Device::kEvents); }
  [[nodiscard]] Mark oldest_mark() const { return next_mark_ - std::min<Mark>(next_mark_, Device::kEvents); }

  Context context_;
  int host_threads_;
  Mark next_mark_ = 1;  ///< mark 0 is the start, so that a Mark{} can be waited for
};

}  // namespace carl::cuda
