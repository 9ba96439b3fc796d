// The emulator is evidence only as far as it is strict, so each test here commits a fault and expects it
// seen.
#include <cmath>
#include <numeric>
#include <set>
#include <vector>

#include "kernels/cuda/platform/primitives.h"
#include "test/support/catch.h"

namespace carl::cuda {
namespace {

/// A device with one array on it.
class Bench {
 public:
  static constexpr int kSize = 128;

  Bench() = default;
  Bench(const Bench&) = delete;
  Bench& operator=(const Bench&) = delete;
  ~Bench() { device.release(data, Memory::device); }

  void run(void (*kernel)(float*), int threads = kWarp, Index blocks = 1, std::size_t shared_bytes = 512) {
    launch(device, {"test", blocks, threads, shared_bytes}, kernel, data);
  }
  void fill_with_indices() {
    std::vector<float> values(kSize);
    std::iota(values.begin(), values.end(), 0.0F);
    device.upload(data, values.data(), kSize * sizeof(float));
  }
  std::vector<float> first(int count) {
    std::vector<float> values(count);
    device.download(values.data(), data, count * sizeof(float));
    return values;
  }

  Device device;
  float* const data = static_cast<float*>(device.try_allocate(kSize * sizeof(float), Memory::device));
};

TEST_CASE_METHOD(Bench, "Fresh device memory, and each block's shared memory, is NaN") {
  CHECK(std::isnan(first(1)[0]));
  fill_with_indices();
  run([](float* out) { out[blockIdx.x] = std::exchange(*shared_memory<float>(), 1.0F); }, 1, 2);
  CHECK(std::isnan(first(2)[0]));
  CHECK(std::isnan(first(2)[1]));
}

TEST_CASE_METHOD(Bench, "Writes just outside memory are faults") {
  CHECK_THROWS_WITH(run([](float*) { shared_memory<float>()[128] = 0; }), Contains("outside its shared"));
  CHECK_THROWS_WITH(run([](float*) { shared_memory<float[129]>(); }), Contains("too little shared"));
  const int place = GENERATE(-1, int{kSize});
  const auto write = +[](float* out, int i) { out[i] = 0; };
  CHECK_THROWS_WITH(launch(device, {"test", 1, 1}, write, data, place), Contains("outside an allocation"));
}

TEST_CASE_METHOD(Bench, "Wide accesses must be aligned, in bounds and in the right memory") {
  static Floats<4> host{};
  CHECK_NOTHROW(run([](float* in) { load<Floats<4>>(in + kSize - 4); }));
  CHECK_THROWS_WITH(run([](float* in) { load<Floats<4>>(in + 2); }), Contains("misaligned"));
  CHECK_THROWS_WITH(run([](float* out) { store(out + 1, Floats<2>{}); }), Contains("misaligned"));
  CHECK_THROWS_WITH(run([](float* in) { load<Floats<4>>(in + kSize); }), Contains("out of bounds"));
  CHECK_THROWS_WITH(run([](float*) { load<Floats<4>>(&host); }), Contains("out of bounds"));
  CHECK_THROWS_WITH(run([](float*) { load_matrices(shared_memory<Half>() + 4); }), Contains("misaligned"));
  CHECK_THROWS_WITH(run([](float* in) { start_copy(shared_memory<float>(), in + 2); }),
                    Contains("misaligned"));
  CHECK_THROWS_WITH(run([](float* in) { start_copy(in + 4, in); }), Contains("out of bounds"));
}

TEST_CASE_METHOD(Bench, "Launches must be within the card's limits") {
  const auto nothing = +[](float*) {};
  CHECK_NOTHROW(run(nothing, 1024, 1, device.card().shared_bytes));
  CHECK_THROWS_WITH(run(nothing, kWarp, 0), Contains("empty launch"));
  CHECK_THROWS_WITH(run(nothing, 1025), Contains("too many threads"));
  CHECK_THROWS_WITH(run(nothing, kWarp, Index{1} << 31), Contains("too many blocks"));
  CHECK_THROWS_WITH(launch(device, {"test", 1, 1, 0, 65536}, nothing, data), Contains("too many blocks"));
  CHECK_THROWS_WITH(run(nothing, kWarp, 1, device.card().shared_bytes + 1), Contains("too much shared"));
}

TEST_CASE_METHOD(Bench, "Barriers and warp-wide instructions must not diverge") {
  const auto skips_barrier = +[](float*) {
    if (threadIdx.x > 0) __syncthreads();
  };
  const auto splits_barrier = +[](float*) {
    if (threadIdx.x < kWarp) return __syncthreads();
    __syncthreads();
  };
  const auto skips_shuffle = +[](float*) {
    if (threadIdx.x > 0) shuffle_xor(1, 1);
  };
  const auto splits_warp = +[](float*) {
    if (threadIdx.x > 0) shuffle_xor(1, 1);
    load_matrices(shared_memory<Half>());
  };
  CHECK_THROWS_WITH(run(skips_barrier), Contains("part of a block"));
  CHECK_THROWS_WITH(run(splits_barrier, 2 * kWarp), Contains("different barriers"));
  CHECK_THROWS_WITH(run(skips_shuffle), Contains("part of a warp"));
  CHECK_THROWS_WITH(run(splits_warp), Contains("different instructions"));
}

TEST_CASE_METHOD(Bench, "A missing barrier spoils a result") {
  const auto exchange = +[](float* out, bool with_barrier) {
    shared_memory<float>()[threadIdx.x] = 1;
    if (with_barrier) __syncthreads();
    out[threadIdx.x] = shared_memory<float>()[threadIdx.x ^ kWarp];
  };
  const bool with_barrier = GENERATE(false, true);
  launch(device, {"test", 1, 2 * kWarp, 256}, exchange, data, with_barrier);
  CHECK((first(2 * kWarp) == std::vector<float>(2 * kWarp, 1)) == with_barrier);
}

TEST_CASE_METHOD(Bench, "The order of blocks changes between launches") {
  std::set<float> last_blocks;
  for (int round = 0; round < 3; ++round) {
    run([](float* out) { *out = static_cast<float>(blockIdx.x); }, 1, 2);
    last_blocks.insert(first(1)[0]);
  }
  CHECK(last_blocks.size() == 2);
}

TEST_CASE_METHOD(Bench, "A copy lands only when its group is waited for") {
  fill_with_indices();
  const auto copy_three = +[](float* memory) {
    float* const shared = shared_memory<float>();
    shared[4] = 0;
    for (int group = 0; group < 3; ++group) {
      start_copy(shared + 4 * group, memory + 16 + 4 * group);
      if (group < 2) commit_copies();
    }
    wait_for_copies<1>();
    memory[0] = shared[0];
    memory[1] = shared[4];
    wait_for_copies<0>();
    memory[2] = shared[4];
    memory[3] = shared[8];
    commit_copies();
    wait_for_copies<0>();
  };
  run(copy_three, 1);
  const std::vector<float> seen = first(4);
  CHECK(seen[0] == 16);
  CHECK(std::isnan(seen[1]));
  CHECK(seen[2] == 20);
  CHECK(std::isnan(seen[3]));

  const auto overwrites_source = +[](float* memory) {
    start_copy(shared_memory<float>(), memory);
    commit_copies();
    memory[0] += 1;
    wait_for_copies<0>();
  };
  CHECK_THROWS_WITH(run(overwrites_source, 1), Contains("source changed"));
  CHECK_THROWS_WITH(run([](float* in) { start_copy(shared_memory<float>(), in); }),
                    Contains("ended with copies"));
}

TEST_CASE_METHOD(Bench, "ldmatrix and mma fit together as the PTX manual says") {
  // The usual way to load both operands: A by rows, in the quadrants (0, 0), (8, 0), (0, 8) and (8, 8), and B
  // by columns.
  static constexpr auto kA = [](int row, int k) { return static_cast<float>((3 * row + 5 * k) % 17); };
  static constexpr auto kB = [](int k, int column) { return static_cast<float>((7 * k + column) % 11); };
  const auto product = +[](float* out) {
    auto& rows = *shared_memory<Half[24][16]>();
    const int lane = static_cast<int>(threadIdx.x);
    for (int k = 0; k < 16 && lane < 24; ++k) {
      rows[lane][k] = {emulator::float_to_half(lane < 16 ? kA(lane, k) : kB(k, lane - 16))};
    }
    __syncthreads();
    const HalfPairs<4> a = load_matrices(&rows[lane % 16][lane / 16 * 8]);
    const HalfPairs<4> b = load_matrices(&rows[16 + lane % 8][lane / 8 % 2 * 8]);
    Floats<4> c{{1, 1, 1, 1}};
    multiply_matrices(c, a, {{b[0], b[1]}});
    for (int i = 0; i < 4; ++i) out[(lane / 4 + i / 2 * 8) * 8 + lane % 4 * 2 + i % 2] = c[i];
  };
  run(product, kWarp, 1, sizeof(Half[24][16]));
  std::vector<float> expected(kSize, 1);
  for (int i = 0; i < kSize; ++i) {
    for (int k = 0; k < 16; ++k) expected[i] += kA(i / 8, k) * kB(k, i % 8);
  }
  CHECK(first(kSize) == expected);
}

TEST_CASE("Halves convert exactly, and round to even") {
  using emulator::float_to_half;
  using emulator::half_to_float;
  CHECK(half_to_float(0x3C00) == 1);
  CHECK(half_to_float(0x8001) == -0x1p-24F);
  CHECK(half_to_float(0x7BFF) == 65504);
  CHECK(std::isnan(half_to_float(float_to_half(NAN))));
  CHECK(std::isinf(half_to_float(float_to_half(65520))));
  int wrong = 0;
  for (std::uint16_t half = 0; half < 0x7BFF; ++half) {
    const float tie = (half_to_float(half) + half_to_float(half + 1)) / 2;
    wrong += float_to_half(half_to_float(half)) != half || float_to_half(tie) != half + half % 2 ||
             float_to_half(std::nextafter(tie, 0.0F)) != half ||
             float_to_half(std::nextafter(tie, INFINITY)) != half + 1;
  }
  CHECK(wrong == 0);
}

TEST_CASE_METHOD(Bench, "gemm is column-major, and checks its arguments") {
  fill_with_indices();
  // A = [4 7; 5 8], with a leading dimension of 3, times the transpose of B = [10 12; 11 13].
  Gemm product{GemmKind::fp32, false, true, 2, 2, 2, data + 4, 3, data + 10, 2, 1, data, 2};
  device.gemm(product);
  CHECK(first(4) == std::vector<float>{124 + 0, 146 + 1, 135 + 2, 159 + 3});
  product.lda = 1;
  CHECK_THROWS_WITH(device.gemm(product), Contains("leading dimension"));
  product.lda = kSize;
  CHECK_THROWS_WITH(device.gemm(product), Contains("not device memory"));
}

TEST_CASE_METHOD(Bench, "Transfers must name the right kinds of memory, and leave a pinned source alone") {
  float host = 0;
  CHECK_THROWS_WITH(device.upload(&host, &host, 4), Contains("not device memory"));
  CHECK_THROWS_WITH(device.download(data, data + 1, 4), Contains("is device memory"));
  CHECK_THROWS_WITH(device.copy(data, data + 1, 8), Contains("overlaps"));
  CHECK_THROWS_WITH(device.zero(data + 1, kSize * sizeof(float)), Contains("not device memory"));

  auto* const pinned = static_cast<float*>(device.try_allocate(4, Memory::pinned));
  device.record(0);
  device.upload(data, pinned, 4);
  device.record(1);
  device.wait(0);
  *pinned = 1;
  CHECK_THROWS_WITH(device.wait(1), Contains("pinned memory changed"));
  device.release(pinned, Memory::pinned);
}

}  // namespace
}  // namespace carl::cuda
