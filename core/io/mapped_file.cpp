#include "core/io/mapped_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <libdeflate.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "kernels/error.h"

namespace carl {
namespace {

/// Like mmap, it gives MAP_FAILED and sets errno. Bytes that the file has lost meanwhile are zero.
void* copy_into_memory(int file, off_t size) {
  void* const start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) return start;
  for (off_t done = 0; done < size;) {
    const ssize_t count = pread(file, static_cast<std::byte*>(start) + done, size - done, done);
    if (count == 0) break;
    if (count < 0) {
      munmap(start, size);
      return MAP_FAILED;
    }
    done += count;
  }
  return start;
}

void* map_open_file(int file, off_t size, Mapping mapping) {
  if (mapping == Mapping::copy) return copy_into_memory(file, size);
  return mmap(nullptr, size, PROT_READ, MAP_SHARED, file, 0);
}

}  // namespace

std::uint32_t checksum(std::span<const std::byte> bytes, std::uint32_t before) {
  if (bytes.empty()) return before;  // to libdeflate, a null pointer means "start again"
  return libdeflate_crc32(before, bytes.data(), bytes.size());
}

MappedFile::MappedFile(const std::filesystem::path& path, Mapping mapping) : path_(path) {
  std::error_code error;
  if (std::filesystem::file_size(path, error) == 0) return;  // which cannot be mapped
  if (error) throw InputError(fmt::format("{}: {}", path.string(), error.message()));
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const off_t size = file < 0 ? -1 : lseek(file, 0, SEEK_END);
  const void* const start = size < 0 ? MAP_FAILED : map_open_file(file, size, mapping);
  const int cause = errno;
  if (file >= 0) close(file);
  if (start == MAP_FAILED && cause == ENOMEM) throw std::bad_alloc();
  if (start == MAP_FAILED) throw InputError(fmt::format("{}: {}", path.string(), std::strerror(cause)));
  bytes_ = {static_cast<const std::byte*>(start), static_cast<std::size_t>(size)};
}

MappedFile::~MappedFile() {
  if (!bytes_.empty()) munmap(const_cast<std::byte*>(bytes_.data()), bytes_.size());
}

std::span<const std::byte> MappedFile::unchecked_block(Index block) const {
  return bytes_.subspan(block * kBlockBytes, std::min(kBlockBytes, size() - block * kBlockBytes));
}

void MappedFile::expect(std::span<const std::uint32_t> sums, std::string verdict) {
  sums_.assign(sums.begin(), sums.end());
  verdict_ = std::move(verdict);
  is_checked_ = std::vector<std::atomic<bool>>(blocks());
  unchecked_ = blocks();
}

void MappedFile::check_blocks(const void* first, Index bytes) const {
  const Index begin = static_cast<const std::byte*>(first) - bytes_.data();
  for (Index block = begin / kBlockBytes; block * kBlockBytes < begin + bytes; ++block) {
    if (is_checked_.at(block).load(std::memory_order_relaxed)) continue;
    if (checksum(unchecked_block(block)) != sums_[block])
      throw DamagedBlock(fmt::format("{}{} has changed since it was written", verdict_, path_.string()));
    if (!is_checked_[block].exchange(true)) --unchecked_;
  }
}

void MappedFile::release_pages() const {
  madvise(const_cast<std::byte*>(bytes_.data()), bytes_.size(), MADV_DONTNEED);
}

}  // namespace carl
