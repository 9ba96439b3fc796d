#pragma once

#include <span>
#include <string>

#include "core/run/reporter.h"

namespace carl::tables {

/// Ids are kept as given, since users join on them. This points out those of a type that are probably one.
void warn_of_spellings(std::span<const std::string> ids, std::string_view type, Reporter& reporter);

}  // namespace carl::tables
