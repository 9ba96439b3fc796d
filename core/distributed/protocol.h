// What rank 0 tells its workers. It gives a command for each piece of collective work, and then does its own
// part of that work. Anything large goes through a file that all ranks map.
#pragma once

namespace carl {

/// The numbers of each command are in its comment.
enum CommandKind {
  kBegin = 1,  // none; the path of the shared file follows
  kPrepare,    // the first step and the end; a path follows
  kStep,       // the step, with the rate multiplier as its factor
  kSumLoss,    // whether to clear it
  kGather,     // the table, its part, the first row and the count
  kScatter,    // the same
  kEnd
};

}  // namespace carl
