#include "kernels/loader.h"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <filesystem>
#include <stdexcept>
#include <typeinfo>

namespace carl {

namespace {

/// The program or the library that holds an address.
std::filesystem::path file_of(const void* address) {
  Dl_info symbol{};
  link_map* object = nullptr;
  dladdr1(address, &symbol, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP);
  const bool is_program = object == nullptr || *object->l_name == '\0';
  return is_program ? std::filesystem::read_symlink("/proc/self/exe")
                    : std::filesystem::canonical(object->l_name);
}

std::filesystem::path file_of_module(const std::string& module) {
  return engine_file().parent_path().parent_path() / "lib" / "carl" / (module + ".so");
}

/// The module is never closed: its code and its exceptions may be needed until the program ends.
template <class Function>
Function* entry_of(const std::string& module, const char* name, int scope = RTLD_LOCAL) {
  void* const library = dlopen(file_of_module(module).c_str(), RTLD_NOW | scope);
  void* const entry = library != nullptr ? dlsym(library, name) : nullptr;
  if (entry == nullptr) throw std::runtime_error(dlerror());
  return reinterpret_cast<Function*>(entry);
}

}  // namespace

bool has_module(const std::string& module) {
  return std::filesystem::exists(file_of_module(module));
}

std::string module_error(const std::string& module) {
  return dlopen(file_of_module(module).c_str(), RTLD_NOW | RTLD_LOCAL) != nullptr ? "" : dlerror();
}

std::unique_ptr<Collectives> load_collectives(const std::string& module, Collectives* host) {
  // The plug-ins of an MPI library may look for its symbols in the whole process.
  return std::unique_ptr<Collectives>(
      entry_of<decltype(carl_create_collectives)>(module, "carl_create_collectives", RTLD_GLOBAL)(host));
}

std::filesystem::path engine_file() {
  return file_of(reinterpret_cast<const void*>(&file_of));
}

std::filesystem::path module_file(const Backend& backend) {
  return file_of(&typeid(backend));
}

bool has_gpu_driver() {
  return dlopen("libcuda.so.1", RTLD_LAZY) != nullptr;
}

bool bf16_can_be_faster() {
#if defined(__x86_64__)
  return !__builtin_cpu_is("intel");
#else
  return true;
#endif
}

std::vector<std::string> cpu_modules([[maybe_unused]] bool bf16) {
  std::vector<std::string> modules;
#if defined(__x86_64__)
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                    __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
  const bool avx512 = avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
                      __builtin_cpu_supports("avx512cd");
  if (avx512 && bf16 && __builtin_cpu_supports("avx512bf16")) modules.emplace_back("cpu_avx512_bf16");
  if (avx512) modules.emplace_back("cpu_avx512");
  if (avx2) modules.emplace_back("cpu_avx2");
#endif
  modules.emplace_back("cpu");
  return modules;
}

std::unique_ptr<Backend> load_backend(const std::string& module, BackendOptions options) {
  if (!has_module(module)) throw std::runtime_error("this build has no " + module + " back end");
  if (module.starts_with("cpu_avx") && std::ranges::count(cpu_modules(true), module) == 0)
    throw std::runtime_error("this processor lacks the instructions of the " + module + " back end");
  options.run_in_parallel = run_in_parallel;
  return std::unique_ptr<Backend>(
      entry_of<decltype(carl_create_backend)>(module, "carl_create_backend")(options));
}

}  // namespace carl
