// How well guessed classes match the right ones.
#pragma once

#include <span>

namespace carl::eval {

struct F1 {
  double macro = 0;  ///< the mean over the classes that are right or guessed for some example
  double micro = 0;  ///< with one class for each example, the share of right guesses
};

F1 f1_of(std::span<const int> right, std::span<const int> guessed);

}  // namespace carl::eval
