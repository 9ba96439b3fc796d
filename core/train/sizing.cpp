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

Index automatic_steps(Index walkers, const Config& config) {
  return config.model.loss == Loss::softmax ? std::max<Index>(steps_for(7 * walkers, config), 300)
                                            : std::max<Index>(steps_for(4 * walkers, config), 2000);
}

void resolve_sizes(Index walkers, const TokenLists& texts, Config& config) {
  const auto resolve = [](auto& setting, auto value) { setting = setting.value_or(value); };
  Config::Train& train = config.train;
  const Index tokens = std::max<Index>(std::ssize(texts.values), 1);

  resolve(config.words.epochs, std::clamp<Index>(std::llround(12e6 / tokens), 1, 50));

  resolve(train.encoder_rate, train.learning_rate);
  // A softmax costs the square of its batch, so the batch grows slowly.
  resolve(train.walks_per_step, walkers < 200'000 ? 64 : 128);

  if (train.epochs > 0) {
    const Index rounds =
        std::min(train.epochs * config.walks.per_node, kMaxWalks / std::max<Index>(walkers, 1));
    const Index steps = steps_for(rounds * walkers, config);
    train.max_steps = std::min(train.max_steps.value_or(steps), steps);
  }
  resolve(train.max_steps, automatic_steps(walkers, config));
}

}  // namespace carl
