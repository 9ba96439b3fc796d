// Accounts for every entry that states a conflict: it gives conflicts, is listed as unmatched, or is an
// error.
#pragma once

#include "core/assign/round.h"
#include "core/io/bad_records.h"

namespace carl {

/// Adds to the round's declared conflicts and its unmatched entries. An entry that was meant for a member and
/// matches none, or could mean two, goes to `bad`.
void match_declarations(BadRecords& bad, Round& round);

}  // namespace carl
