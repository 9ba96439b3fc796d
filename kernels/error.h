#pragma once

#include <stdexcept>

namespace carl {

/// A fault in what the user gave: a file, a setting or a flag. The message says where, and what to change.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace carl
