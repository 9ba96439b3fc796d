// How a caller stops long work, as Python does at Ctrl-C.
#pragma once

#include <functional>

namespace carl {

/// While this lives, long work on this thread calls `poll` often, and ends with whatever that throws.
class Interruptible {
 public:
  explicit Interruptible(std::function<void()> poll);
  Interruptible(const Interruptible&) = delete;
  Interruptible& operator=(const Interruptible&) = delete;
  ~Interruptible();

 private:
  std::function<void()> poll_;
  const std::function<void()>* outer_;
};

/// Calls the poll of this thread's innermost Interruptible, if it has one.
void allow_interruption();

}  // namespace carl
