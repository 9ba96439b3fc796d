// What the benchmarks share: a back end, its shapes, the data, the peers and the report.
#pragma once

#include <memory>

#include "bench/check.h"
#include "bench/peers.h"
#include "core/train/training_data.h"

namespace carl::bench {

inline constexpr Index kDim = 128;

struct Shapes {
  Index papers;  ///< of the synthetic bibliography
  Index max_tokens;
  std::vector<Index> gru_texts;
  std::vector<Index> step_walks;
  Index softmax_walks;
  Index rows;  ///< of a large batch, whose arrays together exceed the cache
  Index top_k_queries;
  Index copy_rows;
  Index gemm_side;
  Index max_epochs;  ///< of word2vec
  Index transformer_texts;
  Index sentences;
  Budget budget;

  static Shapes quick() { return {300, 12, {20}, {2}, 4, 200, 4, 256, 64, 10, 2, 8, {0, 1}}; }
  static Shapes cpu() {
    return {10'000, 100, {512}, {32}, 64, 1 << 17, 256, 1 << 19, 1536, 50, 40, 1000, {1, 7}};
  }
  static Shapes gpu() {
    return {20'000, 100,     {1024, 4096, 16'384}, {32, 512}, 256, 1 << 19, 1024, 1 << 21, 8192, 50, 320,
            10'000, {0.5, 7}};
  }
};

class Suite {
 public:
  /// With no `papers`, the data is synthetic.
  Suite(Backend& device, std::string cpu_module, int threads, Shapes sizes, const std::string& papers,
        std::vector<std::string> pythons, double peer_seconds);

  /// The data under a preset, with changes of the form key=value.
  TrainingData training_data(const std::string& preset, std::vector<std::string> changes = {});
  [[nodiscard]] const Network& network() const { return network_; }
  RunContext context() { return {backend, static_cast<int>(report.threads), quiet}; }
  /// Another back end of the same CPU module.
  [[nodiscard]] std::unique_ptr<Backend> cpu(int threads) const;

  [[nodiscard]] bool tensor_cores() const;
  [[nodiscard]] bool bf16() const;
  [[nodiscard]] double product_error() const { return tensor_cores() || bf16() ? kHalfError : kSingleError; }
  /// Fresh values in [-bound, bound).
  Buffer<float> random(Index rows, Index cols, float bound = 1);
  [[nodiscard]] Timing time(const Work& work) const { return time_calls(backend, shapes.budget, work); }
  void add(Result result) { report.results.push_back(std::move(result)); }

  Backend& backend;
  const Shapes shapes;
  Peers peers;
  Reporter quiet;
  Report report;
  std::string encoder;  ///< a pretrained one to time, if any
  std::string onnx;     ///< the same, for its peer

 private:
  std::string cpu_module_;
  Network network_;
  std::uint64_t draws_ = 0;
};

// The benchmarks. Each checks its result, throws if that is wrong, and otherwise adds to the report.

void roofs(Suite& suite);
void gru(Suite& suite);
void triplet_loss(Suite& suite);
void softmax_loss(Suite& suite);
void regulariser(Suite& suite);
void adam(Suite& suite);
void top_k(Suite& suite);
void sampler(Suite& suite);
void word_vectors(Suite& suite);
void walk_vectors(Suite& suite);
void step(Suite& suite);
void transformer(Suite& suite);
void sentences(Suite& suite);
void second_thread(Suite& suite);

}  // namespace carl::bench
