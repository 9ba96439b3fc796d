#include "core/io/output_file.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <memory>

#include "kernels/error.h"

namespace carl {

void write_file(const std::filesystem::path& path, std::initializer_list<std::string_view> parts) {
  const auto check = [&](bool ok) {
    if (!ok) throw std::system_error(errno, std::generic_category(), "cannot write " + path.string());
  };
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "wb"), std::fclose);
  check(file != nullptr);
  for (const std::string_view part : parts) {
    check(part.empty() || std::fwrite(part.data(), part.size(), 1, file.get()) == 1);
  }
  check(std::fflush(file.get()) == 0 && fsync(fileno(file.get())) == 0);
}

void write_lines(const std::filesystem::path& path, std::span<const std::string> lines) {
  std::string text;
  for (const std::string& line : lines) text.append(line).push_back('\n');
  write_file(path, {text});
}

ScratchFolder::ScratchFolder(const std::filesystem::path& parent) {
  std::error_code error;
  std::filesystem::create_directories(parent, error);
  std::string name = parent / ".carl-XXXXXX";
  if (!error && mkdtemp(name.data()) == nullptr) error.assign(errno, std::generic_category());
  if (error) throw InputError(fmt::format("cannot write in {}: {}", parent.string(), error.message()));
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  if (!path_.empty()) std::filesystem::remove_all(path_, ignored);
}

}  // namespace carl
