// Records as bytes. A model holds them in this form, in memory too, since no search needs them.
#pragma once

#include <memory>

#include "core/model/records.h"

namespace carl {

Checked<char> pack(Records records);

/// The network must have records. Throws InputError if they do not fit it.
Records unpack_records(const Topology& network);

}  // namespace carl
