#pragma once

#include <filesystem>
#include <string>

#include "kernels/view.h"

namespace carl {

/// Where in the input something stands.
struct Origin {
  [[nodiscard]] std::string text() const { return file.string() + ':' + std::to_string(line); }

  std::filesystem::path file;
  Index line = 0;
};

}  // namespace carl
