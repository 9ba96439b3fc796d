#include "core/text/home.h"

#include <cstdlib>

namespace carl {

std::string with_home(const std::string& path) {
  const char* const home = std::getenv("HOME");
  return home != nullptr && (path == "~" || path.starts_with("~/")) ? home + path.substr(1) : path;
}

}  // namespace carl
