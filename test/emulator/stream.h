// What passes through the emulated card's stream.
#pragma once

#include <functional>

#include "kernels/view.h"

namespace carl::emulator {

/// Since the process began.
struct Counts {
  Index operations = 0;   ///< launches, products, sorts, transfers and zeroings, those of a graph too
  Index sorts = 0;        ///< each is several launches on a card
  Index submissions = 0;  ///< to the stream: one for a whole graph
  Index captures = 0;
  Index waits = 0;  ///< of the host for all that the card had to do, which leave it idle
};
Counts& counts();

/// Runs an operation and counts it. During a capture it joins the graph instead.
void submit(const std::function<void()>& operation);

}  // namespace carl::emulator
