// Large arrays in files, in place of the process's own memory. The system caches them as far as it has room,
// and otherwise writes them out. So rank 0 of several ranks can read, finish and save a network that is
// too large for its memory, with the code of a single process.
#pragma once

#include <string>

namespace carl {

/// While this lives, reserve_huge maps each array of 8 MB or more from a nameless file in the folder, and
/// throws std::runtime_error if the disk is full. There may be one at a time.
class Spill {
 public:
  explicit Spill(const std::string& folder);
  Spill(const Spill&) = delete;
  Spill& operator=(const Spill&) = delete;
  ~Spill();
};

}  // namespace carl
