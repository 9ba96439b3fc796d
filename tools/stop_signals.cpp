#include "tools/stop_signals.h"

#include <pthread.h>

#include <chrono>
#include <csignal>
#include <cstdlib>
#include <utility>

#include "core/api/carl.h"

namespace carl {
namespace {

/// `timeout` and job schedulers signal a process and then its group. Two so close together are one request.
constexpr std::chrono::milliseconds kEcho{100};

sigset_t stop_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  return signals;
}

/// A script starts its background jobs deaf to the terminal's Ctrl-C, and they stay so.
bool is_ignored_key(const siginfo_t& signal) {
  struct sigaction action{};
  sigaction(signal.si_signo, nullptr, &action);
  return signal.si_code == SI_KERNEL && action.sa_handler == SIG_IGN;
}

}  // namespace

StopSignals::StopSignals(std::function<void(const StopSignals&)> on_stop) : on_stop_(std::move(on_stop)) {
  const sigset_t signals = stop_signals();
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  thread_ = std::jthread([this] { watch(); });
}

StopSignals::~StopSignals() {
  leaving_ = true;
  pthread_kill(thread_.native_handle(), SIGINT);
}

void StopSignals::watch() {
  const sigset_t signals = stop_signals();
  std::chrono::steady_clock::time_point first;
  std::jthread stopper;
  while (true) {
    siginfo_t signal{};
    const bool came = sigwaitinfo(&signals, &signal) > 0;
    if (leaving_) return;
    if (!came || is_ignored_key(signal)) continue;
    if (received_.exchange(signal.si_signo) == 0) {
      first = std::chrono::steady_clock::now();
      stopper = std::jthread(on_stop_, std::cref(*this));
    } else if (std::chrono::steady_clock::now() - first > kEcho) {
      end_process();
    }
  }
}

void clean_up_and_stop(const StopSignals& signals) {
  remove_unfinished_files();
  signals.end_process();
}

void StopSignals::end_process() const {
  const int signal = received_ != 0 ? received_.load() : SIGTERM;  // another rank may have had it
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, signal);
  std::signal(signal, SIG_DFL);
  pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
  std::raise(signal);
  std::_Exit(128 + signal);  // the first process of a container cannot be ended by a signal's default
}

}  // namespace carl
