// The learner of one rank among several. Every trained parameter is a SplitTable. A step fetches the rows
// that its batch needs, finds their gradients as a single process would, and sends those to the rows' owners.
#pragma once

#include <deque>

#include "core/distributed/ranks.h"
#include "core/distributed/split_table.h"
#include "core/train/learner.h"

namespace carl {

/// The collective work, which rank 0 and its workers do alike.
class SplitLearner : public Learner {
 public:
  SplitLearner(Ranks& ranks, Backend& device, const Config& config, const EncoderWeights& weights,
               Index nodes);

  [[nodiscard]] int ranks() const override { return ranks_.size(); }

  void step(StepBatch& batch, Index number, double rate_multiplier) override;

  /// Does this rank's part in a command that needs no batch.
  void follow(const Command& command);

 protected:
  /// The loss of all ranks.
  double sum_loss(bool clear);

  [[nodiscard]] bool is_dense(Index table) const {
    return table > 0 && table < std::ssize(borrowed_) - (splits_words_ ? 1 : 0);
  }

  Ranks& ranks_;
  bool stop_wanted_ = false;  ///< by any rank, at the last sum of the loss
  Index dim_;
  std::vector<Parameter*> borrowed_;
  std::deque<SplitTable> tables_;  ///< one for each of those

 private:
  struct Dense {
    RowRequest request;
    Staged<std::int32_t> places;
    Buffer<float> arrived;  ///< its rows, grouped by their owners
  };

  bool splits_words_;
  std::deque<Dense> dense_;
  BatchUpload upload_;
};

}  // namespace carl
