// What passes through the emulated card's stream.
#pragma once

#include <functional>
#include <set>
#include <string>

#include "kernels/view.h"

namespace carl::emulator {

/// Since the process began.
struct Counts {
  Index operations = 0;   ///< launches, products, sorts, transfers and zeroings, those of a graph too
  Index sorts = 0;        ///< each is several launches on a card
  Index submissions = 0;  ///< to the stream: one for a whole graph
  Index captures = 0;
  std::set<std::string> forms;  ///< of the captured graphs: their kernels, and their library calls' sizes
  Index peak_bytes = 0;         ///< of device memory
  Index waits = 0;              ///< of the host for all that the card had to do, which leave it idle
};
Counts& counts();

/// Runs a library call and counts it. During a capture it joins the graph instead.
void submit(const char* name, std::initializer_list<Index> sizes, const std::function<void()>& call);

}  // namespace carl::emulator
