// Finds and loads back-end modules, which lie in ../lib/carl beside the running program.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "kernels/backend.h"
#include "kernels/collectives.h"

namespace carl {

/// The CPU modules that this processor can run, fastest first: "cpu_avx512_bf16" if `bf16` allows it,
/// "cpu_avx512", "cpu_avx2" and "cpu".
std::vector<std::string> cpu_modules(bool bf16 = false);

/// False on Intel's processors, whose vector units multiply bf16 more slowly than fp32.
bool bf16_can_be_faster();

/// Throws std::runtime_error, with the reason, if the module, its libraries or its device are missing.
std::unique_ptr<Backend> load_backend(const std::string& module, BackendOptions options);

bool has_module(const std::string& module);
/// Why a module cannot be loaded, in the system's words, which start with the name of any missing library.
/// Empty if it can.
std::string module_error(const std::string& module);
/// Throws std::runtime_error, with the reason, if the module or its libraries are missing.
std::unique_ptr<Collectives> load_collectives(const std::string& module, Collectives* host = nullptr);

/// The program or library that holds the engine, and the module that a back end came from.
std::filesystem::path engine_file();
std::filesystem::path module_file(const Backend& backend);

/// Whether NVIDIA's driver is installed. Loading the module `cuda` maps cuBLAS, which costs 100 ms and 200
/// MB: too much to learn that there is none.
bool has_gpu_driver();

}  // namespace carl
