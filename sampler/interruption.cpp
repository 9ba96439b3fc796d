#include "sampler/interruption.h"

#include <utility>

namespace carl {
namespace {

thread_local const std::function<void()>* current_poll = nullptr;

}  // namespace

Interruptible::Interruptible(std::function<void()> poll)
    : poll_(std::move(poll)), outer_(std::exchange(current_poll, &poll_)) {}

Interruptible::~Interruptible() {
  current_poll = outer_;
}

void allow_interruption() {
  if (current_poll != nullptr) (*current_poll)();
}

}  // namespace carl
