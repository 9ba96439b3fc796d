#include "kernels/thread_pool.h"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <system_error>
#include <thread>
#include <tuple>
#include <vector>

namespace carl {
namespace {

/// Lets threads wait for a change of some atomic values. The operations of a training step follow each other
/// within microseconds, so a thread first spins, and sleeps only if the wait is longer.
class Signal {
 public:
  template <class Condition>
  void wait_until(const Condition& holds) {
    constexpr std::chrono::microseconds kSpin{100};
    const auto bedtime = std::chrono::steady_clock::now() + kSpin;
    while (std::chrono::steady_clock::now() < bedtime) {
      if (holds()) return;
    }
    std::unique_lock lock(mutex_);
    ++sleepers_;
    changed_.wait(lock, holds);
    --sleepers_;
  }

  /// Follows a change.
  void wake() {
    if (sleepers_ == 0) return;
    // A thread that has counted itself is asleep by the time that it lets go of the mutex.
    mutex_.lock();
    mutex_.unlock();
    changed_.notify_all();
  }

 private:
  std::atomic<int> sleepers_ = 0;
  std::mutex mutex_;
  std::condition_variable changed_;
};

thread_local bool works_alone = false;  // as it does within a piece

class Helpers {
 public:
  Helpers() = default;
  Helpers(const Helpers&) = delete;
  Helpers& operator=(const Helpers&) = delete;
  ~Helpers() {
    ending_ = true;
    offered_.wake();
    for (std::thread& thread : threads_) thread.join();
  }

  void run(const ParallelWork& work) {
    const auto threads = static_cast<int>(std::min<Index>(work.threads, work.pieces));
    start_helpers(threads - 1);
    work_ = work;
    unfinished_ = work.pieces;
    offer_ = (Index{threads} << kPieceBits) + work.pieces;
    offered_.wake();
    take_pieces(0);
    finished_.wait_until([&] { return unfinished_ == 0; });
  }

 private:
  static constexpr int kPieceBits = 48;
  static constexpr std::size_t kCacheLine = 64;

  static Index pieces_left(Index offer) { return offer % (Index{1} << kPieceBits); }
  static bool is_open_to(int thread, Index offer) {
    return pieces_left(offer) > 0 && thread < offer >> kPieceBits;
  }

  void start_helpers(int count) try {
    while (std::ssize(threads_) < count)
      threads_.emplace_back(&Helpers::help, this, static_cast<int>(threads_.size()) + 1);
  } catch (const std::system_error&) {
    return;  // the system allows no more threads, and the results do not depend on their number
  }

  void help(int thread) {
    while (!ending_) {
      offered_.wait_until([&] { return is_open_to(thread, offer_) || ending_; });
      take_pieces(thread);
    }
  }

  /// `work_` is read only once a piece is taken, as it cannot change before that piece is reported as done.
  void take_pieces(int thread) {
    works_alone = true;
    Index done = 0;
    for (Index offer = offer_; is_open_to(thread, offer);) {
      if (!offer_.compare_exchange_weak(offer, offer - 1)) continue;
      work_.do_piece(work_.context, work_.pieces - pieces_left(offer), thread);
      ++done;
      offer = offer_;
    }
    works_alone = false;
    const bool did_the_last = done > 0 && unfinished_.fetch_sub(done) == done;
    if (did_the_last) finished_.wake();
  }

  /// The number of threads that may take part, and in the low bits the pieces that none has taken.
  alignas(kCacheLine) std::atomic<Index> offer_ = 0;
  ParallelWork work_;
  std::atomic<bool> ending_ = false;
  alignas(kCacheLine) std::atomic<Index> unfinished_ = 0;
  Signal offered_, finished_;
  std::vector<std::thread> threads_;
};

thread_local std::unique_ptr<Helpers> own_helpers;

/// A child of fork() has none of the threads, and so can neither use nor join them.
void forget_helpers() {
  std::ignore = own_helpers.release();
}

}  // namespace

void do_without_helpers() {
  works_alone = true;
}

void run_in_parallel(const ParallelWork& work) {
  if (work.pieces <= 1 || work.threads <= 1 || works_alone) {
    for (Index piece = 0; piece < work.pieces; ++piece) work.do_piece(work.context, piece, 0);
    return;
  }
  [[maybe_unused]] static const int once = pthread_atfork(nullptr, nullptr, forget_helpers);
  if (!own_helpers) own_helpers = std::make_unique<Helpers>();
  own_helpers->run(work);
}

}  // namespace carl
