#include "core/distributed/spill.h"

#include <fcntl.h>
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <stdexcept>

#include "kernels/huge_pages.h"

namespace carl {
namespace {

/// More than the arrays of a batch, which are written at every step.
constexpr std::size_t kLeastSpilled = std::size_t{8} << 20;

std::string& spill_folder() {
  static std::string folder;
  return folder;
}

/// glibc gives so large an array a mapping of its own, which starts with a header of two words. It removes
/// that mapping, and the file with it, when the array is freed. Memory from any other allocator is left
/// alone.
void put_file_under(void* memory, std::size_t bytes) {
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  const std::size_t header = reinterpret_cast<std::uintptr_t>(memory) % page;
  if (bytes < kLeastSpilled || header != 2 * sizeof(std::size_t)) return;
  char* const first_page = static_cast<char*>(memory) + (page - header);
  const std::size_t size = (bytes - (page - header)) / page * page;

  std::string name = spill_folder() + "/array-XXXXXX";
  const int file = mkstemp(name.data());
  if (file >= 0) unlink(name.c_str());
  // The room is taken now, as a full disk would later kill the process.
  const bool is_mapped =
      file >= 0 && posix_fallocate(file, 0, static_cast<off_t>(size)) == 0 &&
      mmap(first_page, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file, 0) != MAP_FAILED;
  if (file >= 0) close(file);
  if (!is_mapped)
    throw std::runtime_error(
        "there is no room beside the model for the first rank's arrays; make room on that disk, and give "
        "--resume");
}

}  // namespace

Spill::Spill(const std::string& folder) {
  spill_folder() = folder;
  mallopt(M_MMAP_THRESHOLD, kLeastSpilled);  // or glibc may take up to 32 MB from its heap
  back_with_file = put_file_under;
}

Spill::~Spill() {
  back_with_file = nullptr;
}

}  // namespace carl
