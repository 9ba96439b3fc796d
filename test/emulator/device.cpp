// The CUDA runtime's part of a Device. Work is done before each call returns.
#include "kernels/cuda/platform/device.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <optional>
#include <string_view>
#include <vector>

#include "test/emulator/faults.h"
#include "test/emulator/stream.h"
#include "test/emulator/threads.h"

namespace carl::cuda {

struct StepGraph {
  /// An empty one stands for the next launch.
  std::vector<std::function<void()>> operations;
  std::vector<Launch> launches;
  std::string form;  ///< see Counts
};

namespace {

StepGraph* capturing = nullptr;  ///< only the thread that drives the card uses it

using emulator::counts;
using emulator::Fault;
using emulator::lock_card;
using emulator::require_device_memory;

/// The cards with the least shared memory of their kinds. With only two multiprocessors, small tests reach
/// every size of tile and make blocks stride.
Card choose_card() {
  const char* const variable = std::getenv("CARL_EMULATED_CARD");
  const std::string_view name = variable != nullptr ? variable : "sm_86";
  if (name == "sm_86") return {"emulated sm_86", 2, 86, std::size_t{99} << 10};
  if (name == "sm_75") return {"emulated sm_75", 2, 75, std::size_t{64} << 10};
  throw Fault("CARL_EMULATED_CARD must be sm_75 or sm_86");
}

void refuse_in_capture() {
  if (capturing != nullptr) throw Fault("a capture met a call that cannot be part of a graph");
}

void count_submission() {
  refuse_in_capture();
  ++counts().operations;
  ++counts().submissions;
}

void run_launch(const Launch& task, const Card& card) {
  if (!emulator::is_working(task.grid.kernel, task.kernel)) return;
  const auto lock = lock_card();
  emulator::run_grid(task.grid, card, *static_cast<const std::function<void()>*>(task.storage.get()));
}

}  // namespace

struct Device::State {
  /// A card may read a pinned source at any time until the host has waited for it.
  struct Upload {
    const std::byte* source;
    std::vector<std::byte> bytes;
  };
  struct Event {
    std::chrono::steady_clock::time_point time;
    std::size_t uploads_before;
    Index operations_before;
  };

  void finish_uploads(std::size_t count) {
    for (; finished_uploads < count; ++finished_uploads) {
      const Upload upload = std::move(uploads.front());
      uploads.pop_front();
      if (std::memcmp(upload.source, upload.bytes.data(), upload.bytes.size()) == 0) continue;
      ++finished_uploads;
      throw Fault("pinned memory changed before its upload was waited for");
    }
  }
  [[nodiscard]] std::size_t started_uploads() const { return finished_uploads + uploads.size(); }
  [[nodiscard]] const Event& recorded(int event) const {
    if (!events.at(event)) throw Fault("used an event that was never recorded");
    return *events[event];
  }

  std::deque<Upload> uploads;
  std::size_t finished_uploads = 0;
  std::array<std::optional<Event>, kEvents> events;
};

Device::Device() : state_(std::make_unique<State>()), card_(choose_card()) {}

Device::~Device() = default;

std::size_t Device::free_bytes() const {
  const auto lock = lock_card();
  return emulator::free_bytes();
}

void* Device::try_allocate(std::size_t bytes, Memory kind) {
  const auto lock = lock_card();
  void* const memory = emulator::allocate(bytes, kind);
  counts().peak_bytes = std::max<Index>(counts().peak_bytes, emulator::used_bytes());
  return memory;
}

void Device::release(void* memory, Memory kind) noexcept try {
  const auto lock = lock_card();
  state_->finish_uploads(state_->started_uploads());
  emulator::release(memory, kind);
  ++counts().waits;
} catch (const std::exception& error) {
  std::fprintf(stderr, "emulator: %s\n", error.what());
  std::abort();
}

void Device::upload(void* device, const void* host, std::size_t bytes) {
  const auto lock = lock_card();
  count_submission();
  require_device_memory(device, bytes, "an upload's destination");
  if (emulator::is_allocated(host, 1, Memory::device)) throw Fault("an upload's source is device memory");
  std::memcpy(device, host, bytes);
  if (emulator::is_allocated(host, bytes, Memory::pinned)) {
    const auto* const source = static_cast<const std::byte*>(host);
    state_->uploads.push_back({source, {source, source + bytes}});
  }
}

void Device::upload_ahead(void* device, const void* pinned, std::size_t bytes) {
  if (const auto lock = lock_card(); !emulator::is_allocated(pinned, bytes, Memory::pinned))
    throw Fault("the source of an upload ahead is not pinned");
  upload(device, pinned, bytes);
}

void Device::download(void* host, const void* device, std::size_t bytes) {
  const auto lock = lock_card();
  count_submission();
  ++counts().waits;
  require_device_memory(device, bytes, "a download's source");
  if (emulator::is_allocated(host, 1, Memory::device))
    throw Fault("a download's destination is device memory");
  state_->finish_uploads(state_->started_uploads());
  std::memcpy(host, device, bytes);
}

void Device::copy(void* to, const void* from, std::size_t bytes) {
  const auto lock = lock_card();
  count_submission();
  require_device_memory(to, bytes, "a copy's destination");
  require_device_memory(from, bytes, "a copy's source");
  if (emulator::overlap(to, bytes, from, bytes)) throw Fault("a copy overlaps its source");
  std::memcpy(to, from, bytes);
}

void Device::zero(void* device, std::size_t bytes) {
  emulator::submit("zero", {static_cast<Index>(bytes)}, [=] {
    const auto lock = lock_card();
    require_device_memory(device, bytes, "memory to zero");
    std::memset(device, 0, bytes);
  });
}

void Device::record(int event) {
  const auto lock = lock_card();
  refuse_in_capture();
  state_->events.at(event) = {std::chrono::steady_clock::now(), state_->started_uploads(),
                              counts().operations};
}

void Device::wait(int event) {
  const auto lock = lock_card();
  refuse_in_capture();
  state_->finish_uploads(state_->recorded(event).uploads_before);
  if (state_->recorded(event).operations_before == counts().operations) ++counts().waits;
}

double Device::seconds_between(int first, int second) const {
  return std::chrono::duration<double>(state_->recorded(second).time - state_->recorded(first).time).count();
}

void Device::launch(const Launch& task) {
  if (capturing == nullptr) {
    count_submission();
    return run_launch(task, card_);
  }
  capturing->operations.emplace_back();
  capturing->launches.push_back(task);
  capturing->form += std::to_string(reinterpret_cast<std::uintptr_t>(task.kernel)) + ' ';
}

std::shared_ptr<StepGraph> Device::capture(const std::function<void()>& operations) {
  refuse_in_capture();
  auto graph = std::make_shared<StepGraph>();
  const std::unique_ptr<StepGraph, void (*)(StepGraph*)> until_the_end(
      capturing = graph.get(), [](StepGraph*) { capturing = nullptr; });
  operations();
  if (emulator::has_fault("capture")) throw Fault("a capture failed, as CARL_EMULATED_FAULT asks");
  ++counts().captures;
  counts().forms.insert(graph->form);
  return graph;
}

void Device::update(StepGraph& graph, std::span<const Launch> launches) {
  if (!std::ranges::equal(graph.launches, launches, {}, &Launch::kernel, &Launch::kernel))
    throw Fault("a graph was given other kernels");
  if (!emulator::has_fault("update")) graph.launches.assign(launches.begin(), launches.end());
}

void Device::replay(StepGraph& graph) {
  refuse_in_capture();
  ++counts().submissions;
  counts().operations += std::ssize(graph.operations);
  auto next = graph.launches.begin();
  for (const auto& operation : graph.operations) operation ? operation() : run_launch(*next++, card_);
}

}  // namespace carl::cuda

namespace carl::emulator {

Counts& counts() {
  static Counts all;
  return all;
}

void submit(const char* name, std::initializer_list<Index> sizes, const std::function<void()>& call) {
  const auto operation = [=] {
    if (is_working(name)) call();
  };
  if (cuda::capturing == nullptr) {
    cuda::count_submission();
    return operation();
  }
  cuda::capturing->operations.emplace_back(operation);
  cuda::capturing->form += name;
  for (const Index size : sizes) cuda::capturing->form += std::to_string(size) + ' ';
}

}  // namespace carl::emulator
