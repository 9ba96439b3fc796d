// Results as a person reads them on a terminal.
#pragma once

#include <span>

#include "core/api/carl.h"

namespace carl {

/// The columns of standard output, or what COLUMNS says.
int terminal_width();

/// A header, and a few lines for each hit. Only a node's id, which must stay whole, may be wider than
/// `width`. What describes a hit is cut to one line, unless it is `in_full`.
std::string terminal_table(std::span<const Engine::Hit> hits, int width, bool in_full);

}  // namespace carl
