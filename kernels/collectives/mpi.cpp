#include <mpi.h>
#include <pthread.h>

#include <algorithm>
#include <csignal>
#include <stdexcept>
#include <string>
#include <vector>

#include "kernels/collectives.h"
#include "kernels/collectives/patience.h"

namespace carl {
namespace {

/// MPI counts in ints.
constexpr Index kLargestMessage = Index{1} << 30;

/// An error in MPI ends the whole job with MPI's own message, so no call returns one.
class Mpi final : public Collectives {
 public:
  Mpi() {
    // MPI's threads inherit this, and so leave Ctrl-C to the program.
    sigset_t stops;
    sigset_t before;
    sigemptyset(&stops);
    for (const int signal : {SIGINT, SIGTERM}) sigaddset(&stops, signal);
    pthread_sigmask(SIG_BLOCK, &stops, &before);
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    // One thread makes all the calls, but others compute and sample beside it.
    if (provided < MPI_THREAD_FUNNELED) {
      throw std::runtime_error(
          "this MPI allows no threads beside its calls, and CARL needs MPI_THREAD_FUNNELED; use an MPI that "
          "was built with support for threads, or give --alone");
    }
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
  }

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return size_; }

  void exchange(Sent to, Received from) override {
    requests_.clear();
    peers_.clear();
    const auto post = [&](auto call, auto bytes, int peer) {
      for (Index at = 0; at < bytes.size; at += kLargestMessage) {
        call(bytes.data + at, static_cast<int>(std::min(kLargestMessage, bytes.size - at)), MPI_BYTE, peer, 0,
             MPI_COMM_WORLD, &requests_.emplace_back());
        peers_.push_back(peer);
      }
    };
    for (int i = 0; i < std::ssize(from); ++i) post(MPI_Irecv, from[i], i % size_);
    for (int turn = 1; turn <= size_; ++turn) {
      const int peer = (rank_ + turn) % size_;
      for (int i = peer; i < std::ssize(to); i += size_) post(MPI_Isend, to[i], peer);
    }
    wait();
  }

  void leave() override { MPI_Finalize(); }

 private:
  void wait() {
    Patience patience;
    for (std::size_t next = 0; next < requests_.size();) {
      int done = 0;
      MPI_Test(&requests_[next], &done, MPI_STATUS_IGNORE);
      next += done != 0 ? 1 : 0;
      if (done == 0 && !patience.pause() && rank_ == 0)
        throw std::runtime_error(
            "rank " + std::to_string(peers_[next]) +
            " has not answered for ten minutes; --resume goes on from the last checkpoint");
    }
  }

  int rank_ = 0;
  int size_ = 1;
  std::vector<MPI_Request> requests_;
  std::vector<int> peers_;  ///< of each request
};

}  // namespace
}  // namespace carl

carl::Collectives* carl_create_collectives(carl::Collectives* /*host*/) {
  return new carl::Mpi();
}
