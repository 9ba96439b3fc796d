// Tells which records are of one paper. docs/reference/identity.md describes the rule.
#pragma once

#include "core/network/identity/record_view.h"

namespace carl {

struct DistinctPaper {
  std::string id;
  std::vector<int> records;  ///< the first leads, whatever the order of the files
};

/// In the order of their first records. Nothing else depends on the order of the records.
std::vector<DistinctPaper> distinct_papers(const Records& records, std::span<const RecordView> views,
                                           bool by_title);

}  // namespace carl
