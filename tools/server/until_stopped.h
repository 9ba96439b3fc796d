#pragma once

#include <stop_token>

#include "core/api/carl.h"

namespace carl::server {

/// Ends the engine's long work on a std::jthread, once that is asked to stop.
class UntilStopped : public Reporter {
 public:
  struct Interruption {};

  explicit UntilStopped(std::stop_token stop) : stop_(std::move(stop)) {}

  void poll() override {
    if (stop_.stop_requested()) throw Interruption();
  }

 private:
  std::stop_token stop_;
};

}  // namespace carl::server
