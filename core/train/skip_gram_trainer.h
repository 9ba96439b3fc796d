// Skip-gram over any sequences of ids: words for word2vec, and walks for the text-free baselines.
#pragma once

#include <functional>

#include "core/run/context.h"
#include "kernels/host_matrix.h"
#include "sampler/ragged.h"

namespace carl {

struct Sequences {
  Index count = 0;  ///< over all epochs
  double mean_length = 0;
  std::vector<std::int64_t> frequencies;  ///< of every id
  /// Adds `count` sequences, from number `first` on, to the lists. Called from several threads.
  std::function<void(Index first, Index count, TokenLists&)> add;
  /// The most ids that so many sequences in a row can have.
  std::function<Index(Index count)> most_ids;
};

struct SkipGramSettings {
  Index dim = 128;
  int window = 5;
  int negatives = 5;  ///< for each pair
  double negative_power = 0.75;
  double subsample = 1e-3;  ///< word2vec's threshold for thinning out frequent ids; 0 keeps all
  double rate = 0.025;      ///< falls linearly to nothing
  float max_uses =
      16;  ///< a row takes this many of a batch's steps at the full rate; see kernels/skip_gram.h
  bool one_table = false;  ///< contexts share the centres' vectors
  bool reports_loss = false;
};

/// The centres' vectors, one row an id. `stage` names the work in progress reports and checkpoints.
HostMatrix train_skip_gram(const RunContext& context, const std::string& stage, const Sequences& sequences,
                           const SkipGramSettings& settings, RandomKey key);

/// The most of the back end's memory that it takes.
Index skip_gram_bytes(const RunContext& context, const Sequences& sequences,
                      const SkipGramSettings& settings);

/// The texts, which must outlive the result, `epochs` times in a shuffled order.
Sequences shuffled_texts(const TokenLists& texts, Index words, Index epochs, RandomKey key);

/// Skip-gram over shuffled_texts.
HostMatrix word2vec(const RunContext& context, const TokenLists& texts, Index words, Index epochs,
                    const SkipGramSettings& settings, RandomKey key);

}  // namespace carl
