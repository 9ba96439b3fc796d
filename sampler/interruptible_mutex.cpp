#include "sampler/interruptible_mutex.h"

#include <stdexcept>

#include "sampler/interruption.h"

namespace carl {

void InterruptibleMutex::lock() {
  if (holder_ == std::this_thread::get_id() && process_ == getpid())
    throw std::runtime_error("a model cannot be used from within its own call, as by a handler of its notes");
  while (!mutex_.try_lock_for(std::chrono::milliseconds(50))) {
    if (process_ != getpid())
      throw std::runtime_error(
          "another thread was using the model at the fork, so this process must load it again");
    allow_interruption();
  }
  holder_ = std::this_thread::get_id();
  process_ = getpid();
}

void InterruptibleMutex::unlock() {
  holder_ = std::thread::id();
  mutex_.unlock();
}

}  // namespace carl
