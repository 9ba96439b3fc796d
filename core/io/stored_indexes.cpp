#include "core/io/stored_indexes.h"

#include <fmt/format.h>

#include <array>

#include "kernels/error.h"

namespace carl {
namespace {

using ArrayHeader = std::array<Index, 8>;
constexpr Index kArrayHeaderBytes = sizeof(ArrayHeader);

}  // namespace

void ArrayArchive::write(std::span<const std::byte> bytes) {
  const ArrayHeader header{std::ssize(bytes)};
  output_->write({reinterpret_cast<const char*>(header.data()), sizeof header});
  output_->write({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  output_->write(std::string(-bytes.size() % sizeof header, '\0'));
}

std::pair<Index, Index> ArrayArchive::next_array() {
  const Index first = position_ + kArrayHeaderBytes;
  const Index bytes = first <= input_->size() ? Checked<Index>(input_, position_, 1)[0] : -1;
  if (bytes < 0 || bytes > input_->size() - first)
    throw InputError(fmt::format("{} does not match the rest of the model", input_->path().string()));
  position_ = first + round_up(bytes, kArrayHeaderBytes);
  return {first, bytes};
}

std::vector<std::function<void()>> StoredIndexes::writers(const std::filesystem::path& folder) const {
  std::filesystem::create_directories(folder / kFolder);
  std::vector<std::function<void()>> jobs;
  jobs.reserve(writers_.size());
  for (const auto& writer : writers_) {
    jobs.emplace_back([&writer, folder] {
      OutputFile file(folder / writer.first);
      ArrayArchive archive(file);
      writer.second(archive);
      file.flush();
    });
  }
  return jobs;
}

}  // namespace carl
