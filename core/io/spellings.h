#pragma once

#include <span>
#include <string>

#include "core/run/reporter.h"

namespace carl {

/// Ids are kept as given, since users join on them. This points out those that are probably one name. `kind`
/// is what they are, in the plural.
void warn_of_spellings(std::span<const std::string> ids, std::string_view kind, std::string_view remedy,
                       Reporter& reporter);

}  // namespace carl
