#pragma once

#include "core/config/config.h"

namespace carl::config {

/// Throws InputError for keys that are each in range but do not go together, and for one that is missing.
void check_combinations(const Config& config);

}  // namespace carl::config
