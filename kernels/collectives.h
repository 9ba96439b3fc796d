// How the processes of one job, its ranks, pass data to each other. Each implementation is a module: `mpi`
// for the host's memory, and `nccl` for that of GPUs.
#pragma once

#include <cstddef>
#include <span>

#include "kernels/view.h"

namespace carl {

/// Every rank makes the same calls in the same order, from one thread. They move bytes and do no arithmetic,
/// so no result depends on the transport.
class Collectives {
 public:
  using Sent = std::span<const Span<const std::byte>>;
  using Received = std::span<const Span<std::byte>>;

  Collectives() = default;
  Collectives(const Collectives&) = delete;
  Collectives& operator=(const Collectives&) = delete;
  virtual ~Collectives() = default;

  [[nodiscard]] virtual int rank() const = 0;
  [[nodiscard]] virtual int size() const = 0;
  /// All to all: sends to[r] to rank r, and fills from[r] with what rank r sends, which must have that size.
  /// Several such sets of pieces may follow each other, so piece i is for rank i % size(). Returns when all
  /// are done.
  virtual void exchange(Sent to, Received from) = 0;
  /// The last call. A process that ends without it has failed, and its launcher then ends the others.
  virtual void leave() = 0;
};

}  // namespace carl

/// A module's one exported symbol. `host` is null for `mpi`, and serves `nccl` to find its peers.
extern "C" [[gnu::visibility("default")]] carl::Collectives* carl_create_collectives(carl::Collectives* host);
