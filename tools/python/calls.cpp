#include "tools/python/calls.h"

#include <pthread.h>

#include <system_error>
#include <thread>

#include "tools/python/rows.h"

namespace carl::python {

namespace {

// The GIL guards both.
int visitors = 0;
std::thread::id exiting_thread;

void stop_if_exiting() {
  if (exiting_thread == std::thread::id() || exiting_thread == std::this_thread::get_id()) return;
  PyErr_SetNone(PyExc_SystemExit);  // which ends a thread quietly
  nb::raise_python_error();
}

}  // namespace

Visit::Visit() {
  stop_if_exiting();
  ++visitors;
}

Visit::~Visit() {
  --visitors;
}

void Visit::end_all_at_exit() {
  pthread_atfork(nullptr, nullptr, [] { visitors = 0; });
  nb::module_::import_("atexit").attr("register")(nb::cpp_function([] {
    exiting_thread = std::this_thread::get_id();
    while (visitors > 0) nb::module_::import_("time").attr("sleep")(0.005);
  }));
}

bool WatchedCall::is_due(Clock::time_point& last) {
  const Clock::time_point now = Clock::now();
  if (now - last < std::chrono::milliseconds(100)) return false;
  last = now;
  return true;
}

void WatchedCall::in_python(const std::function<void()>& work) {
  if (raised_) return;
  const nb::gil_scoped_acquire held;
  try {
    work();
  } catch (const nb::python_error&) {
    raised_ = std::current_exception();
  }
}

void WatchedCall::note(const std::string& line) {
  in_python([&] { watcher_.attr("note")(text_of(line)); });
}

void WatchedCall::warn(const std::string& line) {
  in_python([&] { watcher_.attr("warn")(text_of(line)); });
}

void WatchedCall::progress(const std::string& stage, double fraction, const std::string& detail) {
  if (is_due(last_shown_))
    in_python([&] { watcher_.attr("progress")(text_of(stage), fraction, text_of(detail)); });
}

void WatchedCall::stage(const std::string& name) {
  if (!name.empty()) in_python([&] { watcher_.attr("progress")(text_of(name), 0.0, ""); });
}

void WatchedCall::poll() {
  if (is_due(last_polled_)) {
    in_python([] {
      if (PyErr_CheckSignals() != 0) nb::raise_python_error();
      stop_if_exiting();
    });
  }
  throw_if_raised();
}

void WatchedCall::throw_if_raised() {
  if (raised_) std::rethrow_exception(std::exchange(raised_, nullptr));
}

void translate_errors() {
  nb::register_exception_translator([](const std::exception_ptr& thrown, void* /*payload*/) {
    const auto raise = [](const nb::object& error) { PyErr_SetObject(error.type().ptr(), error.ptr()); };
    const auto ours = [](const char* name) -> nb::object {
      return nb::module_::import_("carl._errors").attr(name);
    };
    try {
      std::rethrow_exception(thrown);
    } catch (const Engine::UnknownNode& error) {
      raise(ours("UnknownNode")(text_of(error.what()), list_of(*error.candidates, row_of_node)));
    } catch (const InputError& error) {
      raise(ours("InputError")(text_of(error.what())));
    } catch (const std::system_error& error) {
      raise(nb::handle(PyExc_OSError)(error.code().value(), text_of(error.what())));
    }
  });
}

}  // namespace carl::python
