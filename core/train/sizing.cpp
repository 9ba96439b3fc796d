#include "core/train/sizing.h"

#include <cmath>

namespace carl {
namespace {

/// More than any run could take, and few enough that a count of them cannot overflow.
constexpr Index kMaxWalks = Index{1} << 62;

Index steps_for(Index walks, const Config& config) {
  return divide_up(walks, *config.train.walks_per_step);
}

}  // namespace

Index automatic_steps(Index walkers, const Model& model) {
  const Config& config = model.config;
  Index steps = std::max<Index>(steps_for(4 * walkers, config), 2000);
  if (config.model.loss == Loss::softmax) {
    // The spectral start of a network without content leaves less to learn.
    const Index walks_per_node = model.has_any_content() ? 5 : 3;
    // Without content, though, the edges are all that there is to learn from.
    const double passes_over_edges = model.has_any_content() ? 7 : 10;
    double edges = 0;
    for (const Relation& relation : model.relations)
      edges += model.is_hub(relation.from) || model.is_hub(relation.to) ? 0 : relation.edges.size();
    edges *= static_cast<double>(walkers) / std::max<Index>(model.types.nodes(), 1);
    const Index walks = std::max<Index>(walks_per_node * walkers,
                                        std::llround(passes_over_edges * edges / (config.walks.length - 1)));
    steps = std::max<Index>(steps_for(walks, config), model.has_any_content() ? 300 : 3000);
  }
  return std::max<Index>(std::llround(config.train.effort * steps), 1);
}

Index resolve_sizes(Index walkers, const TokenLists& texts, Model& model) {
  Config& config = model.config;
  const auto resolve = [](auto& setting, auto value) { setting = setting.value_or(value); };
  Config::Train& train = config.train;
  const Index tokens = std::max<Index>(std::ssize(texts.values), 1);

  resolve(config.words.epochs, std::clamp<Index>(std::llround(12e6 / tokens), 1, 50));

  resolve(train.encoder_rate, train.learning_rate);
  // A softmax costs the square of its batch, so the batch grows slowly.
  const int usual_walks = model.has_any_content() ? 64 : 32;
  resolve(train.walks_per_step, walkers >= 200'000 ? 128 : usual_walks);

  if (train.epochs > 0) {
    const Index rounds =
        std::min(train.epochs * config.walks.per_node, kMaxWalks / std::max<Index>(walkers, 1));
    const Index steps = steps_for(rounds * walkers, config);
    train.max_steps = std::min(train.max_steps.value_or(steps), steps);
  }
  const Index cap = automatic_steps(walkers, model);
  resolve(train.max_steps, cap);
  return cap;
}

}  // namespace carl
