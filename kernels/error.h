// Installed with carl.h, so it includes nothing of ours.
#pragma once

#include <stdexcept>

namespace carl {

/// A fault in what the user gave: a file, a setting or a flag. The message says where, and what to change.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// What a run throws to end, once it was asked to stop and has saved what it could.
class Stopped : public std::runtime_error {
 public:
  Stopped() : std::runtime_error("the run was stopped") {}
};

}  // namespace carl
