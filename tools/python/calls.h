// How Python calls into the engine: without the GIL, and with its notes, progress and Ctrl-C passed on.
#pragma once

#include <nanobind/nanobind.h>

#include <chrono>
#include <exception>

#include "core/api/carl.h"

namespace carl::python {

namespace nb = nanobind;

/// Passes everything to a carl._watcher.Watcher. What that raises, or a signal's handler does, is thrown at
/// the next poll, where the engine expects it.
class WatchedCall : public Reporter {
 public:
  explicit WatchedCall(nb::handle watcher) : watcher_(watcher) {}

  void note(const std::string& line) override;
  void warn(const std::string& line) override;
  void progress(const std::string& stage, double fraction, const std::string& detail) override;
  void stage(const std::string& name) override;
  void poll() override;
  void throw_if_raised();

 private:
  using Clock = std::chrono::steady_clock;

  /// Whether a while has passed since `last`. A short call thus never waits for the GIL.
  static bool is_due(Clock::time_point& last);
  void in_python(const std::function<void()>& work);

  nb::handle watcher_;
  std::exception_ptr raised_;
  Clock::time_point last_shown_ = Clock::now();
  Clock::time_point last_polled_ = last_shown_;
};

/// Counts the threads that are in the engine. As Python ends, it stops them and waits, since a daemon thread
/// that asked for the GIL any later would abort the process. Make and destroy it with the GIL.
class Visit {
 public:
  Visit();
  Visit(const Visit&) = delete;
  Visit& operator=(const Visit&) = delete;
  ~Visit();

  static void end_all_at_exit();
};

template <class Work>
auto without_gil(const Work& work) {
  const Visit visit;
  const nb::gil_scoped_release released;
  return work();
}

/// Returns work(reporter).
template <class Work>
auto watched(nb::handle watcher, const Work& work) {
  WatchedCall call(watcher);
  auto result = without_gil([&] { return work(&call); });
  call.throw_if_raised();
  return result;
}

/// Turns the engine's exceptions into Python's.
void translate_errors();

}  // namespace carl::python
