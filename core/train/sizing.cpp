#include "core/train/sizing.h"

#include <cmath>

namespace carl {

void resolve_sizes(Index walkers, const TokenLists& texts, Config& config) {
  const auto resolve = [](auto& setting, auto value) { setting = setting.value_or(value); };
  Config::Train& train = config.train;
  const Index tokens = std::max<Index>(std::ssize(texts.values), 1);

  resolve(config.words.epochs, std::clamp<Index>(std::llround(12e6 / tokens), 1, 50));

  resolve(train.encoder_rate, train.learning_rate);
  // A softmax costs the square of its batch, so the batch grows slowly.
  resolve(train.walks_per_step, walkers < 200'000 ? 64 : 128);

  const auto steps_for = [&](Index walks_per_node) {
    return (walks_per_node * walkers + *train.walks_per_step - 1) / *train.walks_per_step;
  };
  if (train.epochs > 0) {
    const Index steps = steps_for(train.epochs * config.walks.per_node);
    train.max_steps = std::min(train.max_steps.value_or(steps), steps);
  }
  resolve(train.max_steps, config.model.loss == Loss::softmax ? std::max<Index>(steps_for(7), 300)
                                                              : std::max<Index>(steps_for(4), 2000));
}

}  // namespace carl
