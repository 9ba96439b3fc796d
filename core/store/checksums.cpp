#include "core/store/checksums.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <fstream>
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

struct ListedFile {
  std::uint32_t sum = 0;
  Index size = 0;
  std::string name;
};

InputError changed(const fs::path& path) {
  return InputError(fmt::format("{} has changed since it was written", path.string()));
}

std::vector<ListedFile> read_checksum_list(const fs::path& folder) {
  const std::string text = read_whole_file(folder / kChecksumList);
  const std::string others = text.substr(0, text.rfind('\n', text.size() - 2) + 1);
  if (text != others + last_line(others)) throw changed(folder / kChecksumList);
  std::istringstream lines(others);
  std::vector<ListedFile> files;
  for (ListedFile file; lines >> std::hex >> file.sum >> std::dec >> file.size >> file.name;)
    files.push_back(file);
  return files;
}

/// Calls visit(block) for each block of a file's first `bytes` bytes.
void each_block(const fs::path& path, std::uintmax_t bytes,
                const std::function<void(std::span<const std::byte>)>& visit) {
  constexpr std::uintmax_t kChunkBytes = 8 * MappedFile::kBlockBytes;  // stays in the cache
  std::ifstream file(path, std::ios::binary);
  std::vector<char> chunk;
  for (; bytes > 0; bytes -= chunk.size()) {
    chunk.resize(std::min(bytes, kChunkBytes));
    if (!file.read(chunk.data(), std::ssize(chunk))) throw InputError(path.string() + " cannot be read");
    for (Index at = 0; at < std::ssize(chunk); at += MappedFile::kBlockBytes)
      visit(std::as_bytes(
          std::span(chunk).subspan(at, std::min(MappedFile::kBlockBytes, std::ssize(chunk) - at))));
  }
}

}  // namespace

std::uint32_t checksum(const std::vector<std::string>& strings, std::uint32_t before) {
  for (const std::string& text : strings)
    before = checksum(std::as_bytes(std::span(text.c_str(), text.size() + 1)), before);
  return before;
}

std::uint32_t file_checksum(const fs::path& path, std::uintmax_t bytes) {
  std::uint32_t sum = 0;
  each_block(path, bytes, [&](std::span<const std::byte> block) { sum = checksum(block, sum); });
  return sum;
}

void write_checksums(const fs::path& folder, int threads) {
  std::vector<ListedFile> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    const std::string name = entry.path().lexically_relative(folder);
    if (entry.is_regular_file() && name != kBlockChecksums)
      files.push_back({0, static_cast<Index>(entry.file_size()), name});
  }
  std::ranges::sort(files, {}, &ListedFile::name);
  std::vector<std::string> block_sums(files.size());
  parallel_for(std::ssize(files), 1, threads, [&](Index i, Index) {
    each_block(folder / files[i].name, files[i].size, [&](std::span<const std::byte> block) {
      files[i].sum = checksum(block, files[i].sum);
      const std::uint32_t own = checksum(block);
      block_sums[i].append(reinterpret_cast<const char*>(&own), sizeof own);
    });
  });
  const std::string blocks = fmt::to_string(fmt::join(block_sums, ""));
  write_file(folder / kBlockChecksums, {blocks});
  files.push_back({checksum(std::as_bytes(std::span(blocks))), std::ssize(blocks), kBlockChecksums});
  std::string list;
  for (const auto& [sum, size, name] : files) list += fmt::format("{:08x} {} {}\n", sum, size, name);
  write_file(folder / kChecksumList, {list, last_line(list)});
}

MappedFiles map_listed_files(const fs::path& folder, const std::string& verdict, int threads,
                             Mapping mapping) {
  constexpr Index kSmallFile = 4 * MappedFile::kBlockBytes;
  const std::vector<ListedFile> listed = read_checksum_list(folder);
  const bool has_block_sums = !listed.empty() && listed.back().name == kBlockChecksums;
  std::vector<std::shared_ptr<MappedFile>> mapped;
  for (const auto& [sum, size, name] : listed) {
    const MappedFile& file = *mapped.emplace_back(std::make_shared<MappedFile>(folder / name, mapping));
    if (file.size() != size)
      throw InputError(
          fmt::format("{} has {} bytes, and was written with {}", file.path().string(), file.size(), size));
  }
  const auto is_checked_by_blocks = [&](Index i) {
    return has_block_sums && listed[i].size > kSmallFile && listed[i].name != kBlockChecksums;
  };
  parallel_for(std::ssize(listed), 1, has_block_sums ? 1 : threads, [&](Index i, Index) {
    if (!is_checked_by_blocks(i) && checksum(mapped[i]->unchecked_bytes()) != listed[i].sum)
      throw changed(mapped[i]->path());
  });

  const Checked<std::uint32_t> sums =
      has_block_sums ? values_in<std::uint32_t>(mapped.back()) : Checked<std::uint32_t>();
  MappedFiles files;
  for (Index i = 0, first = 0; i < std::ssize(listed); first += mapped[i++]->blocks()) {
    files[listed[i].name] = mapped[i];
    if (!is_checked_by_blocks(i)) continue;
    if (first + mapped[i]->blocks() > sums.size()) throw changed(folder / kBlockChecksums);
    mapped[i]->expect(sums.slice(first, mapped[i]->blocks()), verdict);
  }
  return files;
}

void check_every_block(const MappedFiles& files, int threads) {
  constexpr Index kBytesPerPiece = 256 * MappedFile::kBlockBytes;
  for (const auto& entry : files) {
    const MappedFile& file = *entry.second;
    parallel_for(file.size(), kBytesPerPiece, threads, [&](Index begin, Index end) {
      file.check(file.unchecked_bytes().data() + begin, end - begin);
    });
  }
}

void verify_checksums(const fs::path& folder) {
  check_every_block(map_listed_files(folder), 1);
}

}  // namespace carl
