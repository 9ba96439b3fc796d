// Large arrays in files, in place of the process's own memory. The system caches them as far as it has room,
// and otherwise writes them out. So rank 0 of several ranks can read, finish and save a network that is
// too large for its memory, with the code of a single process. It takes effect in a program whose `new` and
// `delete` ask here.
#pragma once

#include <cstddef>
#include <new>
#include <string>

namespace carl {

/// While this lives, large allocations go to nameless files in the folder. There may be one at a time.
class Spill {
 public:
  explicit Spill(const std::string& folder);
  Spill(const Spill&) = delete;
  Spill& operator=(const Spill&) = delete;
  ~Spill();

  /// Null for memory that is to come from the heap. Throws std::bad_alloc, with the reason, if the disk is
  /// full.
  static void* allocate(std::size_t bytes);
  /// False for memory that is not from `allocate`.
  static bool release(void* memory) noexcept;
};

/// Unlike its base, it has a message for the user.
class NoRoomToSpill : public std::bad_alloc {
 public:
  [[nodiscard]] const char* what() const noexcept override {
    return "there is no room beside the model for the first rank's arrays; make room on that disk, and give "
           "--resume";
  }
};

}  // namespace carl
