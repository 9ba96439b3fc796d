#include "test/emulator/faults.h"

#include <dlfcn.h>

#include <cstdlib>
#include <fstream>
#include <map>
#include <string>

namespace carl::emulator {
namespace {

/// A kernel's place in its module is the same in every process.
std::string full_name(const char* name, const void* kernel) {
  Dl_info module{};
  if (kernel == nullptr || dladdr(kernel, &module) == 0) return name;
  const auto offset = static_cast<const char*>(kernel) - static_cast<const char*>(module.dli_fbase);
  return name + ('+' + std::to_string(offset));
}

}  // namespace

bool has_fault(std::string_view name) {
  const char* const fault = std::getenv("CARL_EMULATED_FAULT");
  return fault != nullptr && name == fault;
}

bool is_working(const char* name, const void* kernel) {
  static std::map<std::pair<std::string, const void*>, std::string> full_names;
  const auto [entry, is_new] = full_names.try_emplace({name, kernel});
  if (is_new) {
    entry->second = full_name(name, kernel);
    if (const char* const log = std::getenv("CARL_EMULATED_LOG"))
      std::ofstream(log, std::ios::app) << entry->second << '\n';
  }
  return !has_fault("all") && !has_fault(name) && !has_fault(entry->second);
}

}  // namespace carl::emulator
