// The CPU back end. "Device" memory is the host's, and every operation has finished when it returns.
#include <algorithm>
#include <chrono>
#include <cstring>
#include <string>
#include <vector>

#include "kernels/cpu/gru.h"
#include "kernels/cpu/operations.h"

namespace carl::cpu {
namespace {

class CpuBackend final : public Backend {
 public:
  explicit CpuBackend(const BackendOptions& options) : own_(std::max(options.threads, 1)) {}

  [[nodiscard]] std::string description() const override {
    return std::string("CPU (") + kInstructionSet + ", " + std::to_string(own_.size()) +
           (own_.size() == 1 ? " thread)" : " threads)");
  }
  [[nodiscard]] bool is_host() const override { return true; }

  [[nodiscard]] std::size_t free_bytes() const override { return available_bytes(); }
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

  void fill_uniform(Span<float> out, float bound, RandomKey key) override {
    cpu::fill_uniform(team(), out, bound, key);
  }
  void multiply(Input left, Input right, Transpose transpose, Output out, Write write) override {
    cpu::multiply(team(), left, right, transpose, out, write);
  }
  void gather_rows(Input table, Indices rows, Output out) override {
    cpu::gather_rows(team(), table, rows, out);
  }
  void scatter_rows(Input in, Indices rows, Output table) override {
    cpu::scatter_rows(team(), in, rows, table);
  }
  void sum_rows(const SparseRows& sparse, Input table, Output out, Write write) override {
    cpu::sum_rows(team(), sparse, table, out, write);
  }
  void spread_rows(const SparseRows& sparse, Input in, Output out, Write write) override {
    cpu::spread_rows(team(), sparse, in, out, write);
  }
  void normalise_rows(Input in, Output out) override { cpu::normalise_rows(team(), in, out); }
  void normalise_rows_backward(Input in, Input out_gradient, Output in_gradient) override {
    cpu::normalise_rows_backward(team(), in, out_gradient, in_gradient);
  }
  void top_k(Input scores, Matrix<std::int32_t> columns, Output values) override {
    cpu::top_k(team(), scores, columns, values);
  }

  [[nodiscard]] std::size_t gru_workspace_bytes(const GruShape& shape, GruMode mode) const override {
    return GruWorkspace(shape, mode).bytes;
  }
  void gru_forward(const GruBatch& batch, Output out) override { cpu::gru_forward(team(), batch, out); }
  void gru_backward(const GruBatch& batch, Input out_gradient, const GruGradients& gradients) override {
    cpu::gru_backward(team(), batch, out_gradient, gradients);
  }

  void triplet_loss(const TripletLoss& task) override { cpu::triplet_loss(team(), task); }
  void gaussian_loss(const GaussianLoss& task) override { cpu::gaussian_loss(team(), task); }
  void softmax_loss(const SoftmaxLoss& task) override { cpu::softmax_loss(team(), task); }
  void skip_gram(const SkipGramBatch& batch) override { cpu::skip_gram(team(), batch); }
  void adam(const AdamState& state, Input gradient, const AdamSettings& settings) override {
    cpu::adam(team(), state, gradient, settings);
  }
  void lazy_adam(const AdamState& state, Indices rows, Input gradient,
                 const AdamSettings& settings) override {
    cpu::lazy_adam(team(), state, rows, gradient, settings);
  }

 private:
  static constexpr Index kBytesPerPiece = Index{1} << 20;

  Team team() { return {own_, shared_}; }

  std::vector<Pool> own_;
  Pool shared_;
};

}  // namespace
}  // namespace carl::cpu

carl::Backend* carl_create_backend(const carl::BackendOptions& options) {
  return new carl::cpu::CpuBackend(options);
}
