#pragma once

#include <unistd.h>

#include <atomic>
#include <mutex>
#include <thread>

namespace carl {

/// A mutex for long calls. A wait for it can be interrupted, and one that could never end throws.
class InterruptibleMutex {
 public:
  void lock();
  void unlock();

 private:
  std::timed_mutex mutex_;
  std::atomic<std::thread::id> holder_;
  std::atomic<pid_t> process_ = getpid();  ///< of the last holder
};

}  // namespace carl
