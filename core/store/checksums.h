// Checksums, and the list of a folder's files by which damage to any of them is found.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>
#include "core/io/stored_indexes.h"
#include "sampler/lazy_vector.h"

namespace carl {

/// The CRC-32 of each string with a NUL after it.
std::uint32_t checksum(const std::vector<std::string>& strings, std::uint32_t before);
/// T has no padding.
template <class T>
std::uint32_t checksum(const std::vector<T>& values, std::uint32_t before) {
  return checksum(std::as_bytes(std::span(values)), before);
}

template <class T>
std::uint32_t checksum(const LazyVector<T>& values, std::uint32_t before) {
  return checksum(values.all(), before);
}
/// That of several vectors, one after another, as eight hexadecimal digits.
template <class... Lists>
std::string checksum_of(const Lists&... lists) {
  std::uint32_t sum = 0;
  ((sum = checksum(lists, sum)), ...);
  return fmt::format("{:08x}", sum);
}

/// That of a file's first `bytes` bytes. Throws InputError if they cannot be read.
std::uint32_t file_checksum(const std::filesystem::path& path, std::uintmax_t bytes);

/// Within the folder. Each line has a checksum, a size and a file; the last is for the lines before it.
inline constexpr const char* kChecksumList = "state/checksums.txt";

/// The checksum of each block of each other file of that list, in the list's order. Formats 2 to 5 have none.
inline constexpr const char* kBlockChecksums = "state/block_checksums.bin";

void write_checksums(const std::filesystem::path& folder, int threads = 1);

/// Maps the files of the list. Large ones are checked as they are used, and then an error starts with
/// `verdict`. The others are checked now. This and the next two throw InputError, with the name of the first
/// file that is missing or not as it was written.
MappedFiles map_listed_files(const std::filesystem::path& folder, const std::string& verdict = "",
                             int threads = 1, Mapping mapping = Mapping::shared);
void check_every_block(const MappedFiles& files, int threads);
void verify_checksums(const std::filesystem::path& folder);

}  // namespace carl
