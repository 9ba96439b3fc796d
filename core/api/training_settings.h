// From a request to train to a checked config.
#pragma once

#include "core/api/arguments.h"
#include "core/distributed/ranks.h"

namespace carl {

/// With a model, the settings are over its own.
Config config_of(const Training& training, const Model* earlier = nullptr);

/// Throws InputError for options that cannot go together.
void check_training(const Training& training, const Config& config, bool has_several_ranks);

/// A worker reads no settings, so a rank that was started to train something else would silently not do so.
void require_one_command(const Training& training, Ranks& ranks);

}  // namespace carl
