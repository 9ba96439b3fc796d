#include "core/store/checksums.h"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <fstream>
#include <numeric>
#include <sstream>
#include <vector>

#include "core/io/output_file.h"
#include "core/io/whole_file.h"
#include "kernels/error.h"
#include "sampler/parallel.h"

namespace carl {
namespace {

namespace fs = std::filesystem;

std::string last_line(std::string_view others) {
  return fmt::format("{:08x} {} {}\n", checksum(std::as_bytes(std::span(others))), others.size(),
                     kChecksumList);
}

void verify(const fs::path& path, std::uintmax_t size, std::uint32_t sum) {
  std::error_code error;
  const std::uintmax_t found = fs::file_size(path, error);
  if (error) throw InputError(fmt::format("{}: {}", path.string(), error.message()));
  if (found != size)
    throw InputError(fmt::format("{} has {} bytes, and was written with {}", path.string(), found, size));
  if (file_checksum(path, size) != sum)
    throw InputError(fmt::format("{} has changed since it was written", path.string()));
}

}  // namespace

std::uint32_t checksum(std::span<const std::byte> bytes, std::uint32_t before) {
  if (bytes.empty()) return before;  // to zlib, a null pointer means "start again"
  return crc32_z(before, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

std::uint32_t checksum(const std::vector<std::string>& strings, std::uint32_t before) {
  for (const std::string& text : strings)
    before = checksum(std::as_bytes(std::span(text.c_str(), text.size() + 1)), before);
  return before;
}

std::uint32_t file_checksum(const fs::path& path, std::uintmax_t bytes) {
  constexpr std::uintmax_t kChunkBytes = 1 << 17;  // stays in the cache
  std::ifstream file(path, std::ios::binary);
  std::vector<char> chunk;
  std::uint32_t sum = 0;
  for (; bytes > 0; bytes -= chunk.size()) {
    chunk.resize(std::min(bytes, kChunkBytes));
    if (!file.read(chunk.data(), std::ssize(chunk))) throw InputError(path.string() + " cannot be read");
    sum = checksum(std::as_bytes(std::span(chunk)), sum);
  }
  return sum;
}

void write_checksums(const fs::path& folder, int threads) {
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) files.push_back(entry);
  }
  std::ranges::sort(files);
  std::vector<std::string> lines(files.size());
  parallel_for(std::ssize(files), 1, threads, [&](Index i, Index) {
    const std::uintmax_t size = fs::file_size(files[i]);
    lines[i] = fmt::format("{:08x} {} {}\n", file_checksum(files[i], size), size,
                           files[i].lexically_relative(folder).string());
  });
  const std::string list = std::accumulate(lines.begin(), lines.end(), std::string());
  write_file(folder / kChecksumList, {list, last_line(list)});
}

void verify_checksums(const fs::path& folder, int threads) {
  const std::string text = read_whole_file(folder / kChecksumList);
  const std::string others = text.substr(0, text.rfind('\n', text.size() - 2) + 1);
  if (text != others + last_line(others))
    throw InputError(fmt::format("{} has changed since it was written", (folder / kChecksumList).string()));
  std::istringstream lines(others);
  struct Listed {
    std::uint32_t sum = 0;
    std::uintmax_t size = 0;
    std::string name;
  };
  std::vector<Listed> files;
  for (Listed file; lines >> std::hex >> file.sum >> std::dec >> file.size >> file.name;)
    files.push_back(file);
  parallel_for(std::ssize(files), 1, threads,
               [&](Index i, Index) { verify(folder / files[i].name, files[i].size, files[i].sum); });
}

}  // namespace carl
