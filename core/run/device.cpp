#include "core/run/device.h"

#include <fmt/format.h>
#include <sched.h>

#include <charconv>
#include <cstdlib>
#include <cstring>

#include "core/run/device_check.h"
#include "kernels/error.h"
#include "kernels/host_limits.h"
#include "kernels/loader.h"
#include "sampler/schema.h"

namespace carl {
namespace {

/// Throws std::runtime_error, with the reason, where there is none.
std::unique_ptr<Backend> open_gpu(Device device, const BackendOptions& options) {
  if (device == Device::emulator) return load_backend("cuda_emulated", options);
  if (!has_gpu_driver()) throw std::runtime_error("no NVIDIA driver is installed");
  if (const std::string error = module_error("cuda"); error.starts_with("libcublas")) {
    throw std::runtime_error(
        fmt::format("cuBLAS is missing ({}); pip install 'carl-embeddings[cuda]' brings it for the Python "
                    "package, and NVIDIA's CUDA toolkit brings it otherwise",
                    error));
  }
  return load_backend("cuda", options);
}

/// Empty if it passes. An error on the card is a failure like any other.
std::string failure_of_check(Backend& gpu, const Workload& work, bool half_precision) {
  const std::unique_ptr<Backend> cpu = open_cpu({});
  try {
    check_against_cpu(gpu, *cpu, work, half_precision);
    return "";
  } catch (const std::runtime_error& error) {
    return fmt::format("{} failed its check: {}", gpu.description(), error.what());
  }
}

}  // namespace

Device device_named(const std::string& name) {
  for (int device = 0; const char* known : {"auto", "cpu", "cuda", "emulator"}) {
    if (same_name(name, known)) return static_cast<Device>(device);
    ++device;
  }
  throw InputError(fmt::format("--device must be auto, cpu or cuda, not '{:.40}'", name));
}

int available_threads() {
  // Clusters set this variable for every numerical program.
  const char* const asked = std::getenv("OMP_NUM_THREADS");
  int threads = 0;
  if (asked != nullptr) std::from_chars(asked, asked + std::strlen(asked), threads);
  if (threads > 0) return std::min(threads, kMostThreads);

  cpu_set_t allowed;
  const bool is_known = sched_getaffinity(0, sizeof allowed, &allowed) == 0;
  const Index cores = is_known ? CPU_COUNT(&allowed) : kMostThreads;  // there are more than the set can hold
  return static_cast<int>(std::min(cores, cpu_quota().value_or(cores)));
}

bool may_be_a_gpu(Device device) {
  return device == Device::automatic ? has_gpu_driver() : device != Device::cpu;
}

std::unique_ptr<Backend> open_cpu(const BackendOptions& options) {
  return load_backend(cpu_modules(options.bf16).front(), options);
}

std::unique_ptr<Backend> open_device(Device device, const BackendOptions& options, const Workload& work,
                                     Reporter& reporter) {
  const auto take = [&](std::unique_ptr<Backend> backend, const std::string& remark = "") {
    reporter.note(fmt::format("Running on {}{}", backend->description(), remark));
    return backend;
  };
  if (device == Device::cpu) return take(open_cpu(options));

  std::unique_ptr<Backend> gpu;
  try {
    gpu = open_gpu(device, options);
  } catch (const std::runtime_error& error) {
    if (device == Device::automatic)
      return take(open_cpu(options), fmt::format("; no GPU, as {}", error.what()));
    throw InputError(fmt::format("--device {}: {}; use --device cpu",
                                 device == Device::cuda ? "cuda" : "emulator", error.what()));
  }
  const std::string failure = failure_of_check(*gpu, work, options.half_precision);
  if (failure.empty()) return take(std::move(gpu));
  if (device != Device::automatic) throw std::runtime_error(failure + "; use --device cpu");
  reporter.warn(failure + ". The CPU takes its place");
  return take(open_cpu(options));
}

}  // namespace carl
