#pragma once

#include <memory>

#include "core/run/context.h"

namespace carl {

/// The emulator runs the GPU's kernels on the CPU, slowly. It is built with the tests.
enum class Device { automatic, cpu, cuda, emulator };

/// The cores that this process may run on.
int available_threads();

/// Opens a back end and reports which. `automatic` takes a GPU where there is one, and otherwise says why
/// not; `cuda` without one is an InputError.
std::unique_ptr<Backend> open_device(Device device, const BackendOptions& options, Reporter& reporter);

}  // namespace carl
