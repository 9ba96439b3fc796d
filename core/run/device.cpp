#include "core/run/device.h"

#include <fmt/format.h>
#include <omp.h>
#include <pthread.h>

#include "kernels/error.h"
#include "kernels/loader.h"
#include "sampler/schema.h"

namespace carl {
namespace {

std::unique_ptr<Backend> open_gpu(const BackendOptions& options) {
  if (!has_gpu_driver()) throw std::runtime_error("no NVIDIA driver is installed");
  return load_backend("cuda", options);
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
  return omp_get_max_threads();
}

void prepare_for_forks() {
  // The forking thread ends its team, and each process starts another when it needs one.
  [[maybe_unused]] static const int once =
      pthread_atfork([] { omp_pause_resource_all(omp_pause_soft); }, nullptr, nullptr);
}

std::unique_ptr<Backend> open_device(Device device, const BackendOptions& options, Reporter& reporter) {
  std::unique_ptr<Backend> backend;
  if (device == Device::emulator) backend = load_backend("cuda_emulated", options);
  std::string why_not;
  try {
    if (device == Device::automatic || device == Device::cuda) backend = open_gpu(options);
  } catch (const std::runtime_error& error) {
    if (device == Device::cuda)
      throw InputError(fmt::format("--device cuda: {}; use --device cpu", error.what()));
    why_not = fmt::format("; no GPU, as {}", error.what());
  }
  if (!backend) backend = load_backend(cpu_modules(options.bf16).front(), options);
  reporter.note(fmt::format("Running on {}{}", backend->description(), why_not));
  return backend;
}

}  // namespace carl
