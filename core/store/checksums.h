// CRC-32, and the list of a folder's files by which damage to any of them is found.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace carl {

/// zlib's CRC-32. `before` is that of the bytes that came before these.
std::uint32_t checksum(std::span<const std::byte> bytes, std::uint32_t before = 0);

/// That of each string with a NUL after it.
std::uint32_t checksum(const std::vector<std::string>& strings, std::uint32_t before);
/// T has no padding.
template <class T>
std::uint32_t checksum(const std::vector<T>& values, std::uint32_t before) {
  return checksum(std::as_bytes(std::span(values)), before);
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

void write_checksums(const std::filesystem::path& folder, int threads = 1);

/// Throws InputError, with the name of the first file that is missing or not as it was written.
void verify_checksums(const std::filesystem::path& folder, int threads = 1);

}  // namespace carl
