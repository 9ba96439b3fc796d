#include "sampler/stream.h"

#include <chrono>

#include "sampler/interruption.h"
#include "sampler/parallel.h"

namespace carl {

Stream::Stream(const StreamSettings& settings, Index first, Index end, Fill fill)
    : settings_(settings),
      fill_(std::move(fill)),
      served_(first),
      claimed_(first),
      end_(end),
      held_(settings.slots(), -1) {
  if (!settings_.background) return;
  // One core is left to the thread that feeds the device.
  for (int i = 0; i < std::max(1, settings_.samplers() - 1); ++i) workers_.emplace_back([this] { work(); });
}

Stream::~Stream() {
  const std::scoped_lock lock(mutex_);
  end_ = claimed_;
  slot_freed_.notify_all();
}

void Stream::work() {
  constexpr int kInUse = 2;
  std::unique_lock lock(mutex_);
  while (true) {
    slot_freed_.wait(lock,
                     [&] { return claimed_ >= end_ || claimed_ < served_ - kInUse + settings_.slots(); });
    if (claimed_ >= end_) return;
    const Index number = claimed_++;
    lock.unlock();
    std::exception_ptr failure;
    try {
      fill_(number, slot_of(number));
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    if (failure) failure_ = failure;
    held_[slot_of(number)] = number;
    slot_filled_.notify_one();
  }
}

int Stream::next() {
  allow_interruption();
  const auto start = std::chrono::steady_clock::now();
  std::unique_lock lock(mutex_);
  const Index number = served_++;
  if (settings_.background) {
    slot_freed_.notify_one();
    slot_filled_.wait(lock, [&] { return held_[slot_of(number)] == number; });
    if (failure_) std::rethrow_exception(failure_);
  } else if (number == claimed_) {
    claimed_ = std::min(end_, number + settings_.slots());
    parallel_for(claimed_ - number, 1, settings_.threads,
                 [&](Index i, Index) { fill_(number + i, slot_of(number + i)); });
  }
  waited_seconds_ += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return slot_of(number);
}

}  // namespace carl
