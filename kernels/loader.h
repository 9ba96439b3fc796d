// Finds and loads back-end modules, which lie in ../lib/carl beside the running program.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "kernels/backend.h"

namespace carl {

/// The CPU modules that this processor can run, fastest first: "cpu_avx512", "cpu_avx2", "cpu".
std::vector<std::string> cpu_modules();

/// Throws std::runtime_error, with the reason, if the module, its libraries or its device are missing.
std::unique_ptr<Backend> load_backend(const std::string& module, const BackendOptions& options);

}  // namespace carl
