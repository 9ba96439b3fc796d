#include "core/io/whole_file.h"

#include <fmt/format.h>
#include <sys/mman.h>

#include <cstring>
#include <fstream>
#include <memory>

#include "kernels/error.h"

namespace carl {

std::string read_whole_file(const std::filesystem::path& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) throw InputError(fmt::format("{}: {}", path.string(), error.message()));
  std::string bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes)))
    throw InputError(fmt::format("{}: {}", path.string(), std::strerror(errno)));
  return bytes;
}

}  // namespace carl
