#pragma once

#include "core/network/revision/rows.h"

namespace carl {

/// Says which nodes were joined, parted or removed, and what the model gains.
void report_revision(const Model& model, const Revision& revision, std::span<const RowMap> maps,
                     std::span<const RetiredRow> retired, Reporter& reporter);

}  // namespace carl
