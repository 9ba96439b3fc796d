#include "core/resume/checkpoint_format.h"

#include <fmt/format.h>

#include <array>
#include <bit>

#include "core/store/checksums.h"
#include "kernels/error.h"

namespace carl {
namespace {

static_assert(std::endian::native == std::endian::little);
constexpr std::string_view kMark = "CARL checkpoint\n";

/// The name follows it, and then the entry's bytes.
struct EntryHeader {
  Index name_bytes = 0;
  Index bytes = 0;
};

template <class T>
std::span<std::byte> bytes_of(T& value) {
  return std::as_writable_bytes(std::span(&value, 1));
}

std::span<std::byte> bytes_of(std::string& text) {
  return std::as_writable_bytes(std::span(text));
}

}  // namespace

bool is_checkpoint(const std::filesystem::path& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return false;
  std::ifstream file(path, std::ios::binary);
  std::array<char, kMark.size()> start{};
  file.read(start.data(), start.size());
  return file.is_open() && kMark.starts_with(std::string_view(start.data(), file.gcount()));
}

CheckpointWriter::CheckpointWriter(const std::filesystem::path& path) : file_(path) {
  std::string mark(kMark);
  std::uint32_t format = kCheckpointFormat;
  for (const auto bytes : {bytes_of(mark), bytes_of(format)}) CheckpointWriter::transfer(bytes);
}

void CheckpointWriter::add_text(const std::string& name, std::string text) {
  prefix_.clear();
  begin(name, std::ssize(text));
  transfer(bytes_of(text));
}

void CheckpointWriter::add_part(const std::string& part, const Checkpoints::State& state) {
  prefix_ = part + '/';
  state(*this);
}

void CheckpointWriter::finish() {
  std::uint32_t sum = checksum_;
  transfer(bytes_of(sum));
  file_.flush();
}

void CheckpointWriter::begin(const std::string& name, Index bytes) {
  std::string whole = prefix_ + name;
  EntryHeader header{std::ssize(whole), bytes};
  transfer(bytes_of(header));
  transfer(bytes_of(whole));
}

void CheckpointWriter::transfer(std::span<std::byte> bytes) {
  checksum_ = checksum(bytes, checksum_);
  file_.write({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

CheckpointReader::CheckpointReader(std::filesystem::path path) : path_(std::move(path)) {
  if (!is_checkpoint(path_)) fail("is not a readable CARL checkpoint");
  file_.open(path_, std::ios::binary);
  file_.seekg(kMark.size());
  CheckpointReader::transfer(bytes_of(format_));
  if (format_ > kCheckpointFormat) {
    fail(fmt::format("needs a newer CARL: it has format {}, and this one reads formats up to {}", format_,
                     kCheckpointFormat));
  }
  std::uint32_t sum = 0;
  const auto end = static_cast<Index>(std::filesystem::file_size(path_) - sizeof(sum));
  const std::streampos first = file_.tellg();
  file_.seekg(end);
  CheckpointReader::transfer(bytes_of(sum));
  if (sum != file_checksum(path_, end)) fail("is damaged: it is cut short or has changed");
  file_.seekg(first);
  list_entries(end);
  if (format_ > 1) return;
  // Format 1 does not say which settings were given, and may hold the state of a rule for stopping that is
  // gone.
  entries_.try_emplace("given");
  std::erase_if(entries_, [](const auto& entry) { return entry.first.starts_with("level score/"); });
}

void CheckpointReader::list_entries(Index end) {
  while (file_.tellg() < end) {
    EntryHeader header;
    CheckpointReader::transfer(bytes_of(header));
    const Index left = end - file_.tellg();
    if (header.name_bytes < 0 || header.name_bytes > left || header.bytes < 0 ||
        header.bytes > left - header.name_bytes)
      fail("is damaged: an entry runs past its end");
    std::string name(header.name_bytes, '\0');
    CheckpointReader::transfer(bytes_of(name));
    entries_[name] = {file_.tellg(), header.bytes};
    file_.seekg(header.bytes, std::ios::cur);
  }
}

std::string CheckpointReader::take_text(const std::string& name) {
  prefix_.clear();
  std::string text(entries_.contains(name) ? entries_[name].bytes : 0, '\0');
  begin(name, std::ssize(text));
  transfer(bytes_of(text));
  return text;
}

void CheckpointReader::take_part(const std::string& part, const Checkpoints::State& state) {
  prefix_ = part + '/';
  state(*this);
}

bool CheckpointReader::holds(const std::string& part) const {
  const auto first = entries_.lower_bound(part + '/');
  return first != entries_.end() && first->first.starts_with(part + '/');
}

void CheckpointReader::begin(const std::string& name, Index bytes) {
  const auto entry = entries_.extract(prefix_ + name);
  if (entry.empty() || entry.mapped().bytes != bytes)
    fail(fmt::format("does not fit this run: it has no '{}{}' of {} bytes", prefix_, name, bytes));
  file_.seekg(entry.mapped().offset);
}

void CheckpointReader::transfer(std::span<std::byte> bytes) {
  if (!file_.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes)))
    fail("is damaged: it is cut short");
}

void CheckpointReader::fail(const std::string& why) const {
  throw InputError(fmt::format("{} {}", path_.string(), why));
}

}  // namespace carl
