#pragma once

#include "core/export/topic_summaries.h"

namespace carl {

/// One HTML page with charts, which needs no script and no network.
std::string topic_page(const FieldSummary& field, std::string_view title);

}  // namespace carl
