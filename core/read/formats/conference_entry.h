#pragma once

#include "core/read/formats/cells.h"

namespace carl {

/// What a conference's system says of a submission. Throws InputError for a bad record.
Paper::Entry conference_entry(const Cells& cells);

}  // namespace carl
