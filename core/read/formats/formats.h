// The formats of bibliographies. docs/reference/input.md describes them.
#pragma once

#include "core/read/formats/reading.h"

namespace carl {

/// Tells the format from the head of the text, reads every record, and reports their counts. Throws
/// InputError for a file that is empty, cut short, past a limit or in no known format.
void read_papers(ReadJob job);

}  // namespace carl
