#include <cuda_runtime_api.h>
#include <nccl.h>

#include <stdexcept>
#include <string>
#include <vector>

#include "kernels/collectives.h"
#include "kernels/collectives/patience.h"

namespace carl {
namespace {

void check(ncclResult_t result) {
  if (result != ncclSuccess)
    throw std::runtime_error(std::string("NCCL: ") + ncclGetErrorString(result) +
                             "; each rank needs a GPU of its own, and NCCL_DEBUG=WARN says more");
}

void check(cudaError_t result) {
  if (result != cudaSuccess) throw std::runtime_error(std::string("CUDA: ") + cudaGetErrorString(result));
}

/// On the first visible card, as the CUDA back end is. It has a stream of its own, so the back end must have
/// finished with the memory of an exchange.
class Nccl final : public Collectives {
 public:
  explicit Nccl(Collectives& host) : rank_(host.rank()), size_(host.size()) {
    ncclUniqueId own{};
    ncclUniqueId id{};
    std::vector<Span<const std::byte>> to(size_);
    std::vector<Span<std::byte>> from(size_);
    if (rank_ == 0) {
      check(ncclGetUniqueId(&own));
      to.assign(size_, {reinterpret_cast<const std::byte*>(&own), sizeof(own)});
    }
    from[0] = {reinterpret_cast<std::byte*>(&id), sizeof(id)};
    host.exchange(to, from);
    check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking));
    check(ncclCommInitRank(&group_, size_, id, rank_));
  }

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return size_; }

  void exchange(Sent to, Received from) override {
    check(ncclGroupStart());
    for (int i = 0; i < std::ssize(to); ++i) {
      const int peer = i % size_;
      if (!to[i].empty()) check(ncclSend(to[i].data, to[i].size, ncclUint8, peer, group_, stream_));
      if (!from[i].empty()) check(ncclRecv(from[i].data, from[i].size, ncclUint8, peer, group_, stream_));
    }
    check(ncclGroupEnd());
    // To wait for the stream would be to wait for ever where the network has failed.
    for (Patience patience; cudaStreamQuery(stream_) == cudaErrorNotReady;) {
      ncclResult_t state = ncclSuccess;
      check(ncclCommGetAsyncError(group_, &state));
      check(state);
      if (patience.pause()) continue;
      ncclCommAbort(group_);
      throw std::runtime_error(
          "NCCL: another rank has not answered for ten minutes; --resume goes on from the last checkpoint");
    }
    check(cudaStreamSynchronize(stream_));
  }

  void leave() override {
    check(ncclCommDestroy(group_));
    check(cudaStreamDestroy(stream_));
  }

 private:
  int rank_;
  int size_;
  cudaStream_t stream_ = nullptr;
  ncclComm_t group_ = nullptr;
};

}  // namespace
}  // namespace carl

carl::Collectives* carl_create_collectives(carl::Collectives* host) {
  return new carl::Nccl(*host);
}
