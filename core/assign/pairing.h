#pragma once

#include <utility>

namespace carl {

/// A paper and a member, by their places in a round.
using Pairing = std::pair<int, int>;

}  // namespace carl
