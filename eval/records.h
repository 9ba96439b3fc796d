#pragma once

#include <functional>

#include "core/model/network.h"

namespace carl::eval {

/// Part of a network, as a reader of new records would leave it: by type, the `described` rows with their
/// text, then the other ends of the edges that `keep` accepts.
Network records_of(const Network& network, const std::vector<std::vector<Row>>& described,
                   const std::function<bool(const Relation&, const Edge&)>& keep);

}  // namespace carl::eval
