#include "test/emulator/threads.h"

#include <array>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <memory>
#include <vector>

#include "test/emulator/fiber.h"

namespace carl::emulator {
namespace {

using cuda::kWarp;

constexpr int kMaxThreads = 1024;
constexpr Index kMaxSlabs = 65535;
constexpr std::size_t kCopyBytes = 16;
// A few cache lines off a power of two, or the tops of all stacks would compete for the same lines.
constexpr std::size_t kStackBytes = (std::size_t{64} << 10) + 5 * 64;

struct Copy {
  void* to;
  const void* from;
  std::array<std::byte, kCopyBytes> data;
  int group;
};

struct Thread {
  Fiber fiber;
  std::vector<Copy> copies;  ///< in flight, oldest first
  int committed_groups = 0;
};

struct Warp {
  WarpOperation operation = nullptr;
  std::array<void*, kWarp> operands{};
  int arrived = 0;
};

/// Runs one block at a time. A thread that must wait switches straight to the next that can run.
class Scheduler {
 public:
  /// Returns the reason of a fault, or null.
  const char* run_block(const std::function<void()>& kernel) {
    kernel_ = &kernel;
    fault_ = nullptr;
    at_barrier_ = finished_ = 0;
    for (int i = 0; i < size(); ++i) {
      threads_[i].fiber.reset({stacks_.get() + i * kStackBytes, kStackBytes},
                              [] { instance().run_thread(); });
      threads_[i].copies.clear();
      warps_[i / kWarp].arrived = 0;
    }
    wake_all();
    host_.switch_to(next_fiber());
    if (fault_ != nullptr || finished_ == size()) return fault_;
    const bool warp_waits = at_barrier_ + finished_ < size();
    return warp_waits ? "only part of a warp reached a warp-wide instruction"
                      : "only part of a block reached a barrier";
  }

  [[noreturn]] void fault(const char* reason) {
    fault_ = reason;
    current().fiber.switch_to(host_);
    std::abort();  // never resumed
  }

  void barrier(const std::source_location& place) {
    if (at_barrier_ > 0 && (place.line() != barrier_.line() || place.file_name() != barrier_.file_name())) {
      fault("threads of a block reached different barriers");
    }
    barrier_ = place;
    if (++at_barrier_ == size()) {
      at_barrier_ = 0;
      wake_all();
    }
    yield();
  }

  void warp_wide(WarpOperation operation, void* operands) {
    const int self = static_cast<int>(running.thread.x);
    Warp& warp = warps_[self / kWarp];
    if (warp.arrived > 0 && warp.operation != operation)
      fault("lanes of a warp reached different instructions");
    warp.operation = operation;
    warp.operands[self % kWarp] = operands;
    if (++warp.arrived < kWarp) return yield();
    warp.arrived = 0;
    operation(warp.operands);
    for (int lane = 1; lane < kWarp; ++lane) ready_[ready_count_++] = self ^ lane;
  }

  Thread& current() { return threads_[running.thread.x]; }

  static Scheduler& instance() {
    static Scheduler scheduler;
    return scheduler;
  }

 private:
  static int size() { return static_cast<int>(running.block_size.x); }

  void run_thread() {
    (*kernel_)();
    if (!current().copies.empty()) fault("a thread ended with copies in flight");
    ++finished_;
    yield();
  }

  void wake_all() {
    // The Thue-Morse sequence has no period for a kernel's loop to fall in step with.
    const bool reversed = std::popcount(++wakes_) % 2 == 1;
    for (int i = 0; i < size(); ++i) ready_[i] = reversed ? i : size() - 1 - i;
    ready_count_ = size();
  }

  Fiber& next_fiber() {
    if (ready_count_ == 0) return host_;
    running.thread.x = ready_[--ready_count_];
    return current().fiber;
  }

  void yield() {
    Fiber& self = current().fiber;
    Fiber& next = next_fiber();
    if (&next != &self) self.switch_to(next);
  }

  std::unique_ptr<std::byte[]> stacks_ =
      std::make_unique_for_overwrite<std::byte[]>(kMaxThreads * kStackBytes);
  std::vector<Thread> threads_{kMaxThreads};
  std::array<Warp, kMaxThreads / kWarp> warps_;
  std::array<int, kMaxThreads> ready_{};  ///< a stack
  int ready_count_ = 0;
  Fiber host_;
  const std::function<void()>* kernel_ = nullptr;
  const char* fault_ = nullptr;
  std::source_location barrier_;
  int at_barrier_ = 0;
  int finished_ = 0;
  unsigned wakes_ = 0;
};

const char* check_limits(const cuda::Grid& grid, const cuda::Card& card) {
  if (grid.blocks < 1 || grid.slabs < 1 || grid.threads < 1) return "empty launch";
  if (grid.blocks > std::numeric_limits<int>::max() || grid.slabs > kMaxSlabs) return "too many blocks";
  if (grid.threads > kMaxThreads) return "too many threads in a block";
  return grid.shared_bytes > card.shared_bytes ? "too much shared memory" : nullptr;
}

}  // namespace

void run_grid(const cuda::Grid& grid, const cuda::Card& card, const std::function<void()>& kernel) {
  const auto fail = [&](const std::string& reason) { throw Fault(grid.kernel + (": " + reason)); };
  if (const char* const reason = check_limits(grid, card)) fail(reason);
  GuardedBytes shared(grid.shared_bytes);
  running = {.block_size = {static_cast<unsigned>(grid.threads), 1},
             .grid_size = {static_cast<unsigned>(grid.blocks), static_cast<unsigned>(grid.slabs)},
             .shared = &shared,
             .architecture = card.architecture};

  static unsigned launches = 0;
  const bool reversed = std::popcount(++launches) % 2 == 1;
  const Index count = grid.blocks * grid.slabs;
  for (Index i = 0; i < count; ++i) {
    const Index block = reversed ? count - 1 - i : i;
    running.block = {static_cast<unsigned>(block % grid.blocks), static_cast<unsigned>(block / grid.blocks)};
    shared.poison();
    if (const char* const reason = Scheduler::instance().run_block(kernel)) {
      fail(reason +
           (" (block " + std::to_string(block) + ", thread " + std::to_string(running.thread.x) + ")"));
    }
  }
  if (!shared.guards_are_intact()) fail("wrote outside its shared memory");
  if (!guards_are_intact()) fail("wrote outside an allocation");
}

void fault(const char* reason) {
  Scheduler::instance().fault(reason);
}

void barrier(const std::source_location& place) {
  Scheduler::instance().barrier(place);
}

void warp_wide(WarpOperation operation, void* operands) {
  Scheduler::instance().warp_wide(operation, operands);
}

void start_copy(void* shared, const void* global) {
  require_sm80();
  check_access(shared, kCopyBytes, kCopyBytes, Space::shared);
  check_access(global, kCopyBytes, kCopyBytes, Space::device);
  Thread& thread = Scheduler::instance().current();
  Copy& copy = thread.copies.emplace_back(Copy{shared, global, {}, thread.committed_groups});
  std::memcpy(copy.data.data(), global, kCopyBytes);
  std::memset(shared, kPoison, kCopyBytes);
}

void commit_copies() {
  ++Scheduler::instance().current().committed_groups;
}

void wait_for_copies(int pending) {
  Thread& thread = Scheduler::instance().current();
  auto copy = thread.copies.begin();
  for (; copy != thread.copies.end() && thread.committed_groups - copy->group > pending; ++copy) {
    if (std::memcmp(copy->data.data(), copy->from, kCopyBytes) != 0)
      fault("a copy's source changed in flight");
    std::memcpy(copy->to, copy->data.data(), kCopyBytes);
  }
  thread.copies.erase(thread.copies.begin(), copy);
}

}  // namespace carl::emulator
