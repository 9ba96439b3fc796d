#include "core/train/baselines.h"

#include "core/model/streams.h"
#include "core/model/vector_math.h"
#include "core/run/checkpoints.h"
#include "core/train/skip_gram_trainer.h"
#include "core/train/walk_plan.h"

namespace carl {

namespace {

/// Far fewer than for words: a walk keeps returning to its nodes, and their gradients then all agree.
constexpr float kMaxUses = 2;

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
  Visits visits = count_visits(plan.walks, context.threads);
  const double places = std::accumulate(visits.places.begin(), visits.places.end(), 0.0);
  const auto add = [&](Index first, Index count, TokenLists& out) {
    add_walks(plan.walks, first, count, out);
  };
  const Sequences sequences{.count = *config.train.max_steps * *config.train.walks_per_step,
                            .mean_length = places / visits.walks,
                            .frequencies = std::move(visits.places),
                            .add = add};
  SkipGramSettings settings{.dim = config.model.dim,
                            .window = static_cast<int>(config.walks.window),
                            .negatives = static_cast<int>(config.negatives.count),
                            .negative_power = config.negatives.power,
                            .rate = config.train.learning_rate,
                            .max_uses = kMaxUses,
                            .reports_loss = true};
  const RandomKey key = stream_key(config, Draws::skip_gram);
  if (config.model.objective == Objective::skip_gram)
    return train_skip_gram(context, "skip-gram", sequences, settings, key);

  // LINE: each order has half of the dimensions, at unit length.
  HostMatrix vectors = HostMatrix::zeros(model.types.nodes(), config.model.dim);
  settings.dim /= 2;
  settings.subsample = 0;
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

}  // namespace carl
