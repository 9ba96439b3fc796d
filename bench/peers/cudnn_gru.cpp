// The cuDNN peer: its GRU forward, backward and weight gradients in half precision, under every algorithm
// that it accepts. Its input is already gathered and its output is not pooled, both of which favour it.
//
//   carl_peer_cudnn FOLDER SECONDS      FOLDER holds offsets.npy and words.npy; see bench/peers.h
#include <cuda_fp16.h>
#include <cuda_runtime_api.h>
#include <cudnn.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <memory>
#include <numeric>
#include <source_location>

#include "bench/timing.h"
#include "core/io/npy.h"

namespace carl::bench {
namespace {

void check(cudaError_t error, std::source_location at = std::source_location::current()) {
  if (error != cudaSuccess)
    throw std::runtime_error(fmt::format("line {}: {}", at.line(), cudaGetErrorString(error)));
}

void check(cudnnStatus_t status, std::source_location at = std::source_location::current()) {
  if (status != CUDNN_STATUS_SUCCESS)
    throw std::runtime_error(fmt::format("line {}: {}", at.line(), cudnnGetErrorString(status)));
}

template <class T, class Status>
std::shared_ptr<T> own(Status (*create)(T**), Status (*destroy)(T*)) {
  T* object = nullptr;
  check(create(&object));
  return {object, destroy};
}

using Allocation = std::shared_ptr<void>;

Allocation allocate(std::size_t bytes) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, std::max<std::size_t>(bytes, 1)));
  return {memory, cudaFree};
}

/// One random block, repeated.
Allocation random_halves(std::size_t count, float bound, std::uint64_t seed) {
  Random random(RandomKey{seed});
  std::vector<__half> block(std::min<std::size_t>(count, 1'000'003));
  for (__half& value : block) value = __float2half(bound * (2 * random.uniform() - 1));
  Allocation memory = allocate(count * sizeof(__half));
  for (std::size_t first = 0; first < count; first += block.size()) {
    check(cudaMemcpy(static_cast<__half*>(memory.get()) + first, block.data(),
                     std::min(block.size(), count - first) * sizeof(__half), cudaMemcpyHostToDevice));
  }
  return memory;
}

void require_sound(const Allocation& memory, std::size_t first, std::size_t count, const std::string& name) {
  std::vector<__half> values(count);
  check(cudaMemcpy(values.data(), static_cast<__half*>(memory.get()) + first, count * sizeof(__half),
                   cudaMemcpyDeviceToHost));
  double sum = 0;
  for (const __half value : values) sum += std::abs(__half2float(value));
  if (!std::isfinite(sum) || sum == 0) throw std::runtime_error(name + " is all zero or not finite");
}

/// Sized for the padded batch, and shared by all settings.
struct Activations {
  explicit Activations(std::size_t count)
      : x(random_halves(count, 1, 1)),
        dy(random_halves(count, 1e-3F, 2)),
        y(allocate(count * sizeof(__half))),
        dx(allocate(count * sizeof(__half))) {}

  Allocation x, dy, y, dx;
};

struct Setting {
  cudnnRNNAlgo_t algorithm;
  cudnnDataType_t sums;
  const std::vector<std::int32_t>& lengths;  ///< falling
};

/// A setting that is far slower than `best` gets a single sample.
std::vector<double> time_setting(cudnnHandle_t handle, const Activations& arrays, int dim,
                                 const Setting& setting, Budget budget, double best) {
  const auto texts = static_cast<int>(setting.lengths.size());
  const auto dropout = own(cudnnCreateDropoutDescriptor, cudnnDestroyDropoutDescriptor);
  check(cudnnSetDropoutDescriptor(dropout.get(), handle, 0, nullptr, 0, 0));
  const auto gru = own(cudnnCreateRNNDescriptor, cudnnDestroyRNNDescriptor);
  check(cudnnSetRNNDescriptor_v8(gru.get(), setting.algorithm, CUDNN_GRU, CUDNN_RNN_DOUBLE_BIAS,
                                 CUDNN_UNIDIRECTIONAL, CUDNN_LINEAR_INPUT, CUDNN_DATA_HALF, setting.sums,
                                 CUDNN_TENSOR_OP_MATH, dim, dim, dim, 1, dropout.get(),
                                 CUDNN_RNN_PADDED_IO_DISABLED));
  if (setting.algorithm == CUDNN_RNN_ALGO_PERSIST_DYNAMIC)
    check(cudnnBuildRNNDynamic(handle, gru.get(), texts));

  // Inputs and outputs have one shape, and so one descriptor.
  const auto data = own(cudnnCreateRNNDataDescriptor, cudnnDestroyRNNDataDescriptor);
  check(cudnnSetRNNDataDescriptor(data.get(), CUDNN_DATA_HALF, CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_PACKED,
                                  setting.lengths.front(), texts, dim, setting.lengths.data(), nullptr));
  const auto state = own(cudnnCreateTensorDescriptor, cudnnDestroyTensorDescriptor);
  check(cudnnSetTensorNdDescriptor(state.get(), CUDNN_DATA_HALF, 3, std::array{1, texts, dim}.data(),
                                   std::array{texts * dim, dim, 1}.data()));

  std::size_t weight_bytes = 0;
  std::size_t work_bytes = 0;
  std::size_t reserve_bytes = 0;
  check(cudnnGetRNNWeightSpaceSize(handle, gru.get(), &weight_bytes));
  check(cudnnGetRNNTempSpaceSizes(handle, gru.get(), CUDNN_FWD_MODE_TRAINING, data.get(), &work_bytes,
                                  &reserve_bytes));
  const Allocation weights =
      random_halves(weight_bytes / sizeof(__half), 1 / std::sqrt(static_cast<float>(dim)), 3);
  const Allocation gradients = allocate(weight_bytes);
  const Allocation work = allocate(work_bytes);
  const Allocation reserve = allocate(reserve_bytes);
  const Allocation length_memory = allocate(texts * sizeof(std::int32_t));
  auto* const lengths = static_cast<std::int32_t*>(length_memory.get());
  check(cudaMemcpy(lengths, setting.lengths.data(), texts * sizeof(std::int32_t), cudaMemcpyHostToDevice));

  const auto start = own(cudaEventCreate, cudaEventDestroy);
  const auto end = own(cudaEventCreate, cudaEventDestroy);
  const auto sample = [&] {
    // Calls are queued back to back, as carl_bench queues its own.
    constexpr int kCalls = 4;
    check(cudaEventRecord(start.get()));
    for (int call = 0; call < kCalls; ++call) {
      check(cudnnRNNForward(handle, gru.get(), CUDNN_FWD_MODE_TRAINING, lengths, data.get(), arrays.x.get(),
                            data.get(), arrays.y.get(), state.get(), nullptr, nullptr, state.get(), nullptr,
                            nullptr, weight_bytes, weights.get(), work_bytes, work.get(), reserve_bytes,
                            reserve.get()));
      check(cudnnRNNBackwardData_v8(handle, gru.get(), lengths, data.get(), arrays.y.get(), arrays.dy.get(),
                                    data.get(), arrays.dx.get(), state.get(), nullptr, nullptr, nullptr,
                                    state.get(), nullptr, nullptr, nullptr, weight_bytes, weights.get(),
                                    work_bytes, work.get(), reserve_bytes, reserve.get()));
      // cuDNN can only add to the weight gradients.
      check(cudaMemsetAsync(gradients.get(), 0, weight_bytes));
      check(cudnnRNNBackwardWeights_v8(handle, gru.get(), CUDNN_WGRAD_MODE_ADD, lengths, data.get(),
                                       arrays.x.get(), state.get(), nullptr, data.get(), arrays.y.get(),
                                       weight_bytes, gradients.get(), work_bytes, work.get(), reserve_bytes,
                                       reserve.get()));
    }
    check(cudaEventRecord(end.get()));
    check(cudaEventSynchronize(end.get()));
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start.get(), end.get()));
    return 1e-3 * milliseconds / kCalls;
  };

  const std::size_t values =
      dim * std::reduce(setting.lengths.begin(), setting.lengths.end(), std::size_t{0});
  check(cudaMemset(arrays.y.get(), 0xFF, values * sizeof(__half)));
  sample();
  require_sound(arrays.y, values - dim, dim, "the last output");
  require_sound(gradients, 0, weight_bytes / sizeof(__half), "the weight gradient");
  const double trial = sample();
  return trial > 2 * best ? std::vector{trial} : take_samples(budget, sample);
}

void run(const std::filesystem::path& folder, double seconds) {
  const std::vector<std::int32_t> offsets = read_npy_integers(folder / "offsets.npy");
  const auto dim = static_cast<int>(read_npy(folder / "words.npy").cols);
  std::vector<std::int32_t> real(offsets.size() - 1);
  std::transform(offsets.begin() + 1, offsets.end(), offsets.begin(), real.begin(), std::minus{});
  // The persistent algorithms may refuse unequal lengths, and yet win on a padded batch.
  std::vector<std::pair<std::string, std::vector<std::int32_t>>> layouts{{"packed", real}};
  if (real.front() != real.back()) layouts.emplace_back("padded", std::vector(real.size(), real.front()));

  const auto handle = own(cudnnCreate, cudnnDestroy);
  const Activations arrays(real.size() * real.front() * dim);
  double best = HUGE_VAL;
  for (const auto& [algorithm_name, algorithm] : {std::pair{"standard", CUDNN_RNN_ALGO_STANDARD},
                                                  {"static", CUDNN_RNN_ALGO_PERSIST_STATIC},
                                                  {"small-h", CUDNN_RNN_ALGO_PERSIST_STATIC_SMALL_H},
                                                  {"dynamic", CUDNN_RNN_ALGO_PERSIST_DYNAMIC}}) {
    for (const cudnnDataType_t sums : {CUDNN_DATA_FLOAT, CUDNN_DATA_HALF}) {
      for (const auto& [layout_name, lengths] : layouts) {
        const std::string name = fmt::format("{}, {}, {}, {} sums", cudnnGetVersion(), algorithm_name,
                                             layout_name, sums == CUDNN_DATA_HALF ? "fp16" : "fp32");
        try {
          const std::vector<double> samples =
              time_setting(handle.get(), arrays, dim, {algorithm, sums, lengths}, {seconds / 2, 5}, best);
          fmt::print("{}\t{}\n", name, fmt::join(samples, " "));
          best = std::min(best, Timing::of(samples).median);
        } catch (const std::runtime_error& error) {
          fmt::print(stderr, "{}: {}\n", name, error.what());
          // A refusal leaves the card usable. A fault does not, and the settings after it would go untried.
          cudaGetLastError();
          check(cudaDeviceSynchronize());
        }
      }
    }
  }
  if (std::isinf(best)) throw std::runtime_error("cuDNN accepted no setting");
}

}  // namespace
}  // namespace carl::bench

int main(int argc, char** argv) {
  try {
    if (argc != 3) throw std::runtime_error("usage: carl_peer_cudnn FOLDER SECONDS");
    carl::bench::run(argv[1], std::stod(argv[2]));
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
