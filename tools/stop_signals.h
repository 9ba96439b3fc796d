#pragma once

#include <atomic>
#include <functional>
#include <thread>

namespace carl {

/// Takes Ctrl-C and SIGTERM in hand. The first calls `on_stop` on another thread, and the second ends the
/// process. Make it before any other thread, as each inherits the blocking of the signals.
class StopSignals {
 public:
  explicit StopSignals(std::function<void(const StopSignals&)> on_stop);
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;
  ~StopSignals();

  /// Ends the process by the signal that came, so that a shell sees why, and stops its script too.
  [[noreturn]] void end_process() const;

 private:
  void watch();

  std::function<void(const StopSignals&)> on_stop_;
  std::atomic<int> received_ = 0;
  std::atomic<bool> leaving_ = false;
  std::jthread thread_;
};

/// For a command that has nothing to save: removes its scratch folders, and ends the process.
[[noreturn]] void clean_up_and_stop(const StopSignals& signals);

}  // namespace carl
