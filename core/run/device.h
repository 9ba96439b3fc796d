#pragma once

#include <memory>

#include "core/run/context.h"

namespace carl {

enum class Device { automatic, cpu, cuda };

/// The cores that this process may run on.
int available_threads();

/// Opens a back end and reports which. `automatic` takes a GPU where there is one, and otherwise says why
/// not; `cuda` without one is an InputError.
std::unique_ptr<Backend> open_device(Device device, const BackendOptions& options, Reporter& reporter);

}  // namespace carl
