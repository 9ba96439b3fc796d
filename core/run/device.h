#pragma once

#include <memory>

#include "core/run/context.h"
#include "core/run/workload.h"

namespace carl {

/// The emulator runs the GPU's kernels on the CPU, slowly. It is built with the tests.
enum class Device { automatic, cpu, cuda, emulator };

/// auto, cpu, cuda or emulator, in any letter case. Throws InputError for another name.
Device device_named(const std::string& name);

inline constexpr int kMostThreads = 1024;
/// The cores that this process may run on, within a container's quota; or else what OMP_NUM_THREADS says.
int available_threads();

/// False where open_device would surely take the CPU.
bool may_be_a_gpu(Device device);

/// The fastest back end for this processor.
std::unique_ptr<Backend> open_cpu(const BackendOptions& options);

/// Opens a back end and reports which. A GPU must first give the CPU's results for the workload's operations.
/// `automatic` takes the CPU where there is no GPU, and says why; it warns of one that fails that check. A
/// GPU that is asked for by name throws instead: InputError if it is absent, and std::runtime_error if it
/// fails.
std::unique_ptr<Backend> open_device(Device device, const BackendOptions& options, const Workload& work,
                                     Reporter& reporter);

}  // namespace carl
