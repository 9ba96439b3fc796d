#include "core/distributed/split_learner.h"

#include <cmath>
#include <numeric>

#include "core/distributed/protocol.h"

namespace carl {
namespace {

/// With n ranks, the encoder has one update for every n batches. Its gradients are the surer for that, and
/// its rates rise to make up for the fewer updates. A node is seldom in two batches at once, so the table's
/// rate stays.
Config with_rates_for(int ranks, Config config) {
  config.train.word_rate *= std::sqrt(ranks);
  *config.train.encoder_rate *= std::sqrt(ranks);
  return config;
}

}  // namespace

SplitLearner::SplitLearner(Ranks& ranks, Backend& device, const Config& config, const EncoderWeights& weights,
                           Index nodes)
    : Learner(device, with_rates_for(ranks.size(), config), weights, Buffer<float>(device)),
      ranks_(ranks),
      dim_(config.model.dim),
      borrowed_(parameters()),
      splits_words_(config.words.train && !weights.words.empty()),
      upload_(device) {
  tables_.emplace_back(ranks, device, nodes, dim_);
  for (Index i = 1; i < std::ssize(borrowed_); ++i) {
    // A dense matrix is taken as rows of one vector's width, all of which every step fetches.
    const Input whole = borrowed_[i]->values();
    const Index rows = whole.size() / dim_;
    tables_.emplace_back(ranks, device, rows, dim_).take_own_rows({whole.data, rows, dim_});
    if (!is_dense(i)) continue;
    std::vector<std::int32_t> all(rows);
    std::iota(all.begin(), all.end(), 0);
    Dense& dense = dense_.emplace_back(Dense{.arrived = Buffer<float>(device, rows, dim_)});
    dense.places.host = dense.request.fill(all, rows, ranks.size());
    dense.request.add_to(upload_);
    upload_.add(dense.places);
  }
  upload_.deliver();
}

void SplitLearner::step(StepBatch& batch, Index number, double rate_multiplier) {
  std::vector<SplitTable::Loan> loans;
  for (Index i = 0; i < std::ssize(tables_); ++i) {
    if (is_dense(i)) {
      Dense& dense = dense_[i - 1];
      loans.push_back({&tables_[i], &dense.request, dense.arrived.matrix()});
    } else {
      const RowRequest& request = i == 0 ? batch.node_request : batch.word_request;
      loans.push_back({&tables_[i], &request, borrowed_[i]->borrow(std::ssize(request.wanted), dim_)});
    }
  }
  SplitTable::fetch(ranks_, loans);
  for (Index i = 1; const Dense& dense : dense_) {
    Parameter& parameter = *borrowed_[i++];
    const Output whole = parameter.borrow(parameter.values().rows, parameter.values().cols);
    backend().join_rows({dense.arrived.matrix(), dense.places.device},
                        {whole.data, whole.size() / dim_, dim_});
  }
  std::vector<AdamUpdate> updates;
  backend().run_step([&] { updates = find_updates(batch, number / ranks(), rate_multiplier); });
  SplitTable::sum_updates(ranks_, loans, updates);
  backend().adam(updates);
}

void SplitLearner::follow(const Command& command) {
  const auto [table, part, first, count] = command.numbers;
  if (command.kind == kSumLoss) sum_loss(command.numbers[0] != 0);
  if (command.kind == kGather) tables_[table].gather(static_cast<SplitTable::Part>(part), first, count, {});
  if (command.kind == kScatter) tables_[table].scatter(static_cast<SplitTable::Part>(part), first, count, {});
}

double SplitLearner::sum_loss(bool clear) {
  const double own = clear ? Learner::take_loss() : loss().download()[0];
  double sum = 0;
  stop_wanted_ = false;
  for (const auto [of_rank, stops] : ranks_.gather(std::array{own, ranks_.wants_to_stop ? 1.0 : 0.0})) {
    sum += of_rank;
    stop_wanted_ |= stops > 0;
  }
  return sum;
}

}  // namespace carl
