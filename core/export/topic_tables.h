// The topics as tables. docs/reference/topics.md has their columns.
#pragma once

#include "core/export/topic_summaries.h"
#include "core/text/frame.h"

namespace carl {

Frame table_of_topics(const FieldSummary& field);
Frame table_of_years(const FieldSummary& field);
Frame table_of_leaders(const FieldSummary& field);
Frame table_of_members(const ModelIndex& index);

}  // namespace carl
