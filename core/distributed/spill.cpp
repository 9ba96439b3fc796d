#include "core/distributed/spill.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <mutex>
#include <utility>

namespace carl {
namespace {

/// More than the arrays of a batch, which are written at every step.
constexpr std::size_t kLeastSpilled = std::size_t{32} << 20;
constexpr std::uintptr_t kSmallestPage = 4096;

struct Mapping {
  void* start = nullptr;
  std::size_t bytes = 0;
};

/// All of a fixed size, since nothing here may call `new`.
struct Spilled {
  std::mutex mutex;
  std::array<char, 4096> pattern{};  ///< for mkstemp; empty while there is no Spill
  std::array<Mapping, 1024> mappings{};
};
constinit Spilled spilled;

}  // namespace

Spill::Spill(const std::string& folder) {
  const std::string pattern = folder + "/array-XXXXXX";
  const std::scoped_lock lock(spilled.mutex);
  spilled.pattern = {};
  pattern.copy(spilled.pattern.data(), spilled.pattern.size() - 1);
}

Spill::~Spill() {
  const std::scoped_lock lock(spilled.mutex);
  spilled.pattern = {};
}

void* Spill::allocate(std::size_t bytes) {
  if (bytes < kLeastSpilled) return nullptr;
  const std::scoped_lock lock(spilled.mutex);
  const auto unused = std::ranges::find(spilled.mappings, nullptr, &Mapping::start);
  if (spilled.pattern[0] == '\0' || unused == spilled.mappings.end()) return nullptr;
  std::array name = spilled.pattern;
  const int file = mkstemp(name.data());
  if (file < 0) throw NoRoomToSpill();
  unlink(name.data());
  // The room is taken now, as a full disk would later kill the process.
  void* const start = posix_fallocate(file, 0, static_cast<off_t>(bytes)) != 0
                          ? MAP_FAILED
                          : mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
  if (start == MAP_FAILED) throw NoRoomToSpill();
  *unused = {start, bytes};
  return start;
}

bool Spill::release(void* memory) noexcept {
  if (memory == nullptr || reinterpret_cast<std::uintptr_t>(memory) % kSmallestPage != 0) return false;
  const std::scoped_lock lock(spilled.mutex);
  const auto found = std::ranges::find(spilled.mappings, memory, &Mapping::start);
  if (found == spilled.mappings.end()) return false;
  munmap(memory, std::exchange(*found, {}).bytes);
  return true;
}

}  // namespace carl
