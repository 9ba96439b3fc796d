#include "sampler/array_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <system_error>

#include "kernels/view.h"

namespace carl {
namespace {

/// Each array follows a block that holds its size, and is padded to whole blocks.
using Block = std::array<Index, 8>;

}  // namespace

ArrayWriter::ArrayWriter(std::string path)
    : path_(std::move(path)), file_(std::fopen(path_.c_str(), "wbe"), std::fclose) {
  check(file_ != nullptr);
}

void ArrayWriter::check(bool ok) const {
  if (!ok) throw std::system_error(errno, std::generic_category(), "cannot write " + path_);
}

void ArrayWriter::add_bytes(std::span<const std::byte> bytes) {
  const auto write = [&](const void* data, std::size_t size) {
    check(size == 0 || std::fwrite(data, 1, size, file_.get()) == size);
  };
  const Block block{std::ssize(bytes)};
  write(block.data(), sizeof(Block));
  write(bytes.data(), bytes.size());
  write(block.data(), -bytes.size() % sizeof(Block));
}

void ArrayWriter::close() {
  check(std::fclose(file_.release()) == 0);
}

ArrayReader::ArrayReader(const std::string& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const off_t size = file < 0 ? -1 : lseek(file, 0, SEEK_END);
  void* const start = size < 0 ? MAP_FAILED : mmap(nullptr, size, PROT_READ, MAP_SHARED, file, 0);
  const int error = errno;
  if (file >= 0) close(file);
  if (start == MAP_FAILED)
    throw std::system_error(
        error, std::generic_category(),
        "every rank must see the folder that the model is in, and this one cannot map " + path);
  mapping_ = {start, [size](void* mapped) { munmap(mapped, size); }};
  rest_ = {static_cast<const std::byte*>(start), static_cast<std::size_t>(size)};
}

std::span<const std::byte> ArrayReader::take_bytes() {
  Block block{-1};
  if (rest_.size() >= sizeof(Block)) std::memcpy(block.data(), rest_.data(), sizeof(Block));
  const Index end = round_up(Index{sizeof(Block)} + block[0], sizeof(Block));
  if (block[0] < 0 || end > std::ssize(rest_))
    throw std::runtime_error("a file that the ranks share is cut short");
  const std::span<const std::byte> bytes = rest_.subspan(sizeof(Block), block[0]);
  rest_ = rest_.subspan(end);
  return bytes;
}

}  // namespace carl
