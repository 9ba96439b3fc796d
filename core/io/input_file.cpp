#include "core/io/input_file.h"

#include <fmt/format.h>
#include <zlib.h>

#include <cstring>
#include <utility>

namespace carl {
namespace {

constexpr std::size_t kChunkBytes = std::size_t{1} << 18;

}  // namespace

InputFile::InputFile(std::filesystem::path path)
    : path_(std::move(path)), file_(gzopen(path_.c_str(), "rb"), gzclose) {
  if (!file_) throw InputError(fmt::format("{}: {}", path_.string(), std::strerror(errno)));
  gzbuffer(file_.get(), kChunkBytes);
}

void InputFile::check() {
  int code = Z_OK;
  const char* message = gzerror(file_.get(), &code);  // starts with the path
  if (code == Z_ERRNO) throw InputError(message);
  if (code != Z_OK) throw InputError(fmt::format("{}; the gzip file is damaged or cut short", message));
}

std::size_t InputFile::read(std::span<char> bytes) {
  const std::size_t count = gzfread(bytes.data(), 1, bytes.size(), file_.get());
  check();
  return count;
}

int InputFile::get() {
  char byte = 0;
  return read({&byte, 1}) == 1 ? static_cast<unsigned char>(byte) : -1;
}

}  // namespace carl
