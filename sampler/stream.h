// Prepares numbered batches ahead of their use, in a ring of slots that the caller owns.
#pragma once

#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "kernels/view.h"

namespace carl {

struct StreamSettings {
  int threads = 1;
  /// In the background, threads of the stream's own keep the ring full while a GPU works. Otherwise the
  /// caller's helpers refill the whole ring whenever it runs dry, so that sampling and arithmetic never
  /// compete for a core.
  bool background = false;

  static constexpr int kMaxSamplers = 16;
  [[nodiscard]] int samplers() const { return std::min(threads, kMaxSamplers); }
  [[nodiscard]] int slots() const { return 2 * samplers() + 4; }
};

class Stream {
 public:
  using Fill = std::function<void(Index number, int slot)>;

  /// Serves the batches `first` to `end` - 1.
  Stream(const StreamSettings& settings, Index first, Index end, Fill fill);
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream();

  /// The slot of the next batch. In the background, that slot and the one before it stay untouched until the
  /// next call; otherwise only that slot does. Rethrows what `fill` threw.
  int next();
  /// How long next() has kept its caller waiting.
  [[nodiscard]] double waited_seconds() const { return waited_seconds_; }

 private:
  void work();
  [[nodiscard]] int slot_of(Index number) const { return static_cast<int>(number % settings_.slots()); }

  StreamSettings settings_;
  Fill fill_;
  double waited_seconds_ = 0;

  std::mutex mutex_;
  std::condition_variable slot_filled_;
  std::condition_variable slot_freed_;
  Index served_;   ///< the batch that next() returns next
  Index claimed_;  ///< the first batch that no thread has started
  Index end_;
  std::vector<Index> held_;  ///< the batch that is ready in each slot
  std::exception_ptr failure_;
  std::vector<std::jthread> workers_;  ///< last, so that they are joined first
};

}  // namespace carl
