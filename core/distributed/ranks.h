// The processes of a job under a launcher such as mpirun. The first rank leads: it gives commands, and the
// others, its workers, wait for them. docs/reference/ranks.md describes such a job.
#pragma once

#include <sched.h>

#include <array>
#include <atomic>
#include <functional>
#include <memory>
#include <numeric>
#include <optional>
#include <string>
#include <vector>

#include "kernels/backend.h"
#include "kernels/collectives.h"

namespace carl {

struct Command {
  int kind = 0;  ///< 0 ends the job; the others are the caller's
  std::array<Index, 4> numbers{};
  double factor = 0;
};

/// Values for every rank, end to end, and the room for those from every rank. The counts are by rank, and of
/// items with so many bytes.
struct Parcel {
  const void* sent = nullptr;
  std::span<const Index> to;
  void* received = nullptr;
  std::span<const Index> from;
  Index item_bytes = 1;
};

/// Unless a method names rank 0 or the workers, all ranks call it together.
class Ranks {
 public:
  /// Null unless a launcher started this process and others with it. Leaves only this rank's GPU visible.
  static std::unique_ptr<Ranks> join();

  explicit Ranks(std::unique_ptr<Collectives> host);
  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;
  /// Rank 0 dismisses its workers, unless a command has failed. The launcher then ends them.
  ~Ranks();

  [[nodiscard]] int rank() const { return host_->rank(); }
  [[nodiscard]] int size() const { return host_->size(); }
  [[nodiscard]] bool is_root() const { return rank() == 0; }
  /// The ranks on this machine, this one included.
  [[nodiscard]] int neighbours() const { return neighbours_; }
  /// This rank's share of the cores that it may run on.
  [[nodiscard]] int threads() const { return threads_; }

  /// For rank 0, before it starts any thread: lets it run on the cores of its machine's ranks, and counts
  /// them.
  int borrow_cores();
  /// For rank 0: gives a command, and does its own part in it.
  void direct(const Command& command, const std::function<void()>& part);
  /// For a worker: the next command, or nothing once the job has ended.
  std::optional<Command> await();

  /// Rank 0's text.
  std::string broadcast(const std::string& text);
  /// Every rank's value.
  template <class T>
  std::vector<T> gather(const T& own) {
    const std::vector<T> copies(size(), own);
    const std::vector<Index> ones(size(), 1);
    return exchange<T>(copies, ones, ones);
  }
  /// `sent` has a piece for each rank, end to end, and the result one from each. Counts are of items.
  template <class T>
  std::vector<T> exchange(std::span<const T> sent, std::span<const Index> to, std::span<const Index> from) {
    std::vector<T> received(std::accumulate(from.begin(), from.end(), Index{0}));
    exchange({{sent.data(), to, received.data(), from, sizeof(T)}});
    return received;
  }
  /// They all travel at once, so the ranks wait for each other only once.
  void exchange(const std::vector<Parcel>& parcels) { transfer(*host_, parcels); }

  /// Comes before any exchange on the device. Throws if the ranks have different kinds of device. Returns the
  /// name of the transport between them.
  std::string connect(Backend& backend);
  /// The same as `exchange`, for the device's memory.
  void exchange_on_device(const std::vector<Parcel>& parcels);

  /// Any thread of a worker may set this. Rank 0 learns of it at the next reading of the loss.
  std::atomic<bool> wants_to_stop = false;

 private:
  static void transfer(Collectives& transport, const std::vector<Parcel>& parcels);
  template <class T>
  std::vector<T> broadcast(std::span<const T> values, Index count);
  void leave();

  std::unique_ptr<Collectives> host_;
  std::unique_ptr<Collectives> device_;  ///< null where rows go through the host
  Backend* backend_ = nullptr;
  int neighbours_ = 1;
  int threads_ = 1;
  cpu_set_t cores_{};  ///< of all the ranks on this machine
  bool in_command_ = false;
};

}  // namespace carl
