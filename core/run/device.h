#pragma once

#include <memory>

#include "core/run/context.h"

namespace carl {

/// The emulator runs the GPU's kernels on the CPU, slowly. It is built with the tests.
enum class Device { automatic, cpu, cuda, emulator };

/// auto, cpu, cuda or emulator, in any letter case. Throws InputError for another name.
Device device_named(const std::string& name);

/// The cores that this process may run on.
int available_threads();

/// Lets a child of fork() compute. It would otherwise wait for ever for threads that only its parent has.
void prepare_for_forks();

/// Opens a back end and reports which. `automatic` takes a GPU where there is one, and otherwise says why
/// not; `cuda` without one is an InputError.
std::unique_ptr<Backend> open_device(Device device, const BackendOptions& options, Reporter& reporter);

}  // namespace carl
