#pragma once

#include "core/config/config.h"

namespace carl::config {

inline constexpr std::size_t kMaxTypes = 256;
inline constexpr std::size_t kMaxRelations = 1024;

/// Throws InputError for keys that are each in range but do not go together, and for one that is missing.
void check_combinations(const Config& config);

}  // namespace carl::config
