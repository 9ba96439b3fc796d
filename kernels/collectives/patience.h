#pragma once

#include <chrono>
#include <cstdint>
#include <thread>

namespace carl {

/// One wait for other ranks, by polling. It spins at first and then naps, as the first rank may work alone
/// for hours.
class Patience {
 public:
  /// Comes after each poll that fails. False from ten minutes on. It counts naps and not the clock, so that a
  /// suspended job survives.
  bool pause() {
    using namespace std::chrono_literals;
    // A large message moves only while it is polled, so many polls come between two naps.
    constexpr int kPollsPerNap = 100;
    if (++polls_ % kPollsPerNap != 0) return true;
    if (std::chrono::steady_clock::now() - start_ < 50ms) {
      std::this_thread::yield();  // the other rank may need this core
      return true;
    }
    std::this_thread::sleep_for(1ms);
    return ++naps_ < 10min / 1ms;
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::int64_t polls_ = 0;
  std::int64_t naps_ = 0;
};

}  // namespace carl
