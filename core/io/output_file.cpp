#include "core/io/output_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstdlib>
#include <mutex>
#include <set>
#include <utility>

#include "kernels/error.h"

namespace carl {

OutputFile::OutputFile(std::filesystem::path path)
    : path_(std::move(path)), file_(std::fopen(path_.c_str(), "wb"), std::fclose) {
  check(file_ != nullptr);
}

void OutputFile::check(bool ok) const {
  if (!ok) throw std::system_error(errno, std::generic_category(), "cannot write " + path_.string());
}

void OutputFile::write(std::string_view bytes) {
  check(bytes.empty() || std::fwrite(bytes.data(), bytes.size(), 1, file_.get()) == 1);
}

void OutputFile::flush() {
  // A pipe or a terminal has no disk behind it.
  check(std::fflush(file_.get()) == 0 && (fsync(fileno(file_.get())) == 0 || errno == EINVAL));
}

void write_file(const std::filesystem::path& path, std::initializer_list<std::string_view> parts) {
  OutputFile file(path);
  for (const std::string_view part : parts) file.write(part);
  file.flush();
}

void write_lines(const std::filesystem::path& path, std::span<const std::string> lines) {
  std::string text;
  for (const std::string& line : lines) text.append(line).push_back('\n');
  write_file(path, {text});
}

void sync_folder(const std::filesystem::path& folder) {
  const int file = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (file < 0) return;
  fsync(file);
  close(file);
}

namespace {

std::mutex scratch_mutex;
std::set<std::filesystem::path> scratch_folders;

int open_folder(const std::filesystem::path& folder) {
  return open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC | O_NOFOLLOW);
}

void remove_abandoned(const std::filesystem::path& parent) {
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(parent, ignored)) {
    if (!entry.path().filename().native().starts_with(ScratchFolder::kStem)) continue;
    const int folder = open_folder(entry);
    if (folder < 0) continue;
    if (flock(folder, LOCK_EX | LOCK_NB) == 0) std::filesystem::remove_all(entry, ignored);
    close(folder);
  }
}

}  // namespace

ScratchFolder::ScratchFolder(const std::filesystem::path& parent, const std::string& stem) {
  std::error_code error;
  std::filesystem::create_directories(parent, error);
  if (stem == kStem) remove_abandoned(parent);
  const std::scoped_lock lock(scratch_mutex);
  // Until it is locked, another run may take it for abandoned.
  do {
    if (lock_ >= 0) close(lock_);
    std::string name = parent / (stem + std::string(kRandomLetters, 'X'));
    if (!error && mkdtemp(name.data()) == nullptr) error.assign(errno, std::generic_category());
    if (error) throw InputError(fmt::format("cannot write in {}: {}", parent.string(), error.message()));
    path_ = name;
    lock_ = open_folder(path_);
    flock(lock_, LOCK_SH);
  } while (!std::filesystem::exists(path_));
  if (stem == kStem) scratch_folders.insert(path_);
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  if (!path_.empty()) std::filesystem::remove_all(path_, ignored);
  keep();
  close(lock_);
}

void ScratchFolder::keep() {
  const std::scoped_lock lock(scratch_mutex);
  scratch_folders.erase(std::exchange(path_, {}));
}

void ScratchFolder::remove_all() {
  const std::scoped_lock lock(scratch_mutex);
  for (const std::filesystem::path& folder : scratch_folders) {
    // A file that another thread makes meanwhile fails one try.
    std::error_code error;
    for (int tries = 0; tries < 3; ++tries) std::filesystem::remove_all(folder, error);
  }
}

}  // namespace carl
