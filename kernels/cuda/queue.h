// The way to the device for every operation. Within a step it holds operations back, and hands them over as
// one graph.
//
// A library's call cannot be changed once it is in a graph, but a launch can take another grid and other
// arguments. So steps share a graph if they launch the same kernels and make exactly the same calls to
// libraries. Replaying a graph gives the same bits as making its calls.
#pragma once

#include <atomic>
#include <exception>
#include <map>
#include <mutex>
#include <thread>

#include "kernels/cuda/platform/device.h"

namespace carl::cuda {

class Queue : private Device {
 public:
  using Device::card;
  using Device::free_bytes;
  using Device::seconds_between;
  using Device::sort_storage_bytes;

  void run_step(const std::function<void()>& operations);
  /// See Backend.
  [[nodiscard]] const std::string& graph_failure() const { return graph_failure_; }
  void watch(const Backend::Watcher& watcher) { watcher_ = watcher; }

  // These are held back within a step.
  void launch(Launch task);
  void gemm(const Gemm& product);
  void sort(const PairSort& pairs, Span<std::byte> storage);
  void zero(void* device, std::size_t bytes);

  /// For any other call, once what was held back has been handed over.
  Device& in_order() {
    flush();
    return *this;
  }
  // These are for any thread.
  void* try_allocate(std::size_t bytes, Memory kind);
  void release(void* memory, Memory kind) noexcept;

 private:
  /// All that a graph cannot change.
  using Signature = std::vector<std::uint64_t>;
  struct Held {
    std::vector<std::function<void(const Held&)>> calls;
    std::vector<Launch> launches;
    Signature signature;

    void call_all() const {
      for (const auto& call : calls) call(*this);
    }
  };

  [[nodiscard]] bool in_step() const { return stepping_ == std::this_thread::get_id(); }
  template <class Call, class... Fixed>
  void submit(const char* name, Call call, Fixed... fixed);
  void flush();
  /// The graph for these calls, with their launches' arguments. Null if they are to be made one by one.
  StepGraph* graph_for(const Held& held);
  void drop_graphs_of_freed_memory();

  std::atomic<std::thread::id> stepping_;
  Backend::Watcher watcher_;
  Held held_;
  std::exception_ptr failure_;  ///< of a flush that could not throw
  /// Null until a signature comes for the second time, since making a graph costs several steps' launches.
  std::map<Signature, std::shared_ptr<StepGraph>> graphs_;
  std::string graph_failure_;

  // An extent is the first address of an allocation on the device, and the one after its last.
  std::mutex extents_mutex_;
  std::map<std::uint64_t, std::uint64_t> allocated_;
  std::multimap<std::uint64_t, std::uint64_t> freed_;  ///< since the graphs were last looked through
};

}  // namespace carl::cuda
