// Values that are made, or read from a file, only if somebody asks for them. Threads may ask side by side.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>

#include "sampler/interruptible_mutex.h"

namespace carl {

/// Copies share the value. If `make` throws, the next call tries again.
template <class T>
class Lazy {
 public:
  explicit Lazy(std::function<T()> make) : state_(std::make_shared<State>()) {
    state_->make = std::move(make);
  }

  const T& operator*() const {
    State& state = *state_;
    if (const T* const made = state.made) return *made;
    const std::scoped_lock lock(state.making);
    if (state.made == nullptr) state.made = &state.value.emplace(state.make());
    return *state.made;
  }
  const T* operator->() const { return &**this; }

  /// Null before the first use.
  [[nodiscard]] const T* if_made() const { return state_->made; }
  /// A value of the caller's own, which is not kept here.
  [[nodiscard]] T copy() const { return if_made() != nullptr ? *if_made() : state_->make(); }

 private:
  struct State {
    std::function<T()> make;
    InterruptibleMutex making;
    std::optional<T> value;
    std::atomic<const T*> made = nullptr;
  };
  std::shared_ptr<State> state_;
};

}  // namespace carl
