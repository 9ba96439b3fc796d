#include "core/train/skip_gram_presets.h"

#include "core/model/streams.h"
#include "core/model/vector_math.h"
#include "core/run/checkpoints.h"
#include "core/train/skip_gram_trainer.h"
#include "core/train/walk_plan.h"

namespace carl {

namespace {

/// Far fewer than for words: a walk keeps returning to its nodes, and their gradients then all agree.
constexpr float kMaxUses = 2;

/// The plan must outlive the result.
Sequences walk_sequences(const WalkPlan& plan, const Config& config) {
  const Walks& walks = plan.walks;
  const Visits& visits = plan.visits;
  const double places = std::accumulate(visits.places.begin(), visits.places.end(), 0.0);
  return {.count = *config.train.max_steps * *config.train.walks_per_step,
          .mean_length = places / visits.walks,
          .frequencies = visits.places,
          .add = [&walks](Index first, Index count, TokenLists& out) { add_walks(walks, first, count, out); },
          .most_ids = [&walks](Index count) { return count * walks.length(); }};
}

SkipGramSettings walk_settings(const Config& config) {
  SkipGramSettings settings{.dim = config.skip_gram_dim(),
                            .window = static_cast<int>(config.walks.window),
                            .negatives = static_cast<int>(config.negatives.count),
                            .negative_power = config.negatives.power,
                            .rate = config.train.learning_rate,
                            .max_uses = kMaxUses,
                            .reports_loss = true};
  if (config.model.objective == Objective::line) settings.subsample = 0;
  return settings;
}

}  // namespace

void add_walks(const Walks& walks, Index first, Index count, TokenLists& out) {
  WalkList list;
  walks.list(first, count, list);
  for (Index i = 0; i < count; ++i) {
    out.values.insert(out.values.end(), list[i].begin(), list[i].end());
    out.end_list();
  }
}

HostMatrix train_on_walks(const RunContext& context, const Model& model) {
  const Config& config = model.config;
  const WalkPlan plan(model, context.threads);
  const Sequences sequences = walk_sequences(plan, config);
  SkipGramSettings settings = walk_settings(config);
  const RandomKey key = stream_key(config, Draws::skip_gram);
  if (config.model.objective == Objective::skip_gram)
    return train_skip_gram(context, "skip-gram", sequences, settings, key);

  // LINE: each order has half of the dimensions, at unit length.
  HostMatrix vectors = HostMatrix::zeros(model.types.nodes(), config.model.dim);
  int order = 1;
  const Checkpoints::Part part = context.checkpoints.resume("line", [&](Archive& archive) {
    archive.add("order", order);
    archive.add("vectors", vectors);
  });
  for (; order <= 2; ++order) {
    settings.one_table = order == 1;
    const HostMatrix half = train_skip_gram(context, order == 1 ? "first order" : "second order", sequences,
                                            settings, key.fork(order));
    for (Index node = 0; node < half.rows; ++node) {
      add_scaled(vectors.row(node).subspan((order - 1) * half.cols, half.cols),
                 inverse_length(half.row(node)), half.row(node));
    }
  }
  return vectors;
}

Index walk_training_bytes(const RunContext& context, const Model& model) {
  const WalkPlan plan(model, context.threads);
  return skip_gram_bytes(context, walk_sequences(plan, model.config), walk_settings(model.config));
}

}  // namespace carl
