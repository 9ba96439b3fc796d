// Tells which records are of one paper. docs/identity.md describes the rule.
#pragma once

#include <functional>

#include "core/read/identity/record.h"
#include "core/read/known.h"

namespace carl {

/// For two records that have one id: whether their titles are unlike, and no shared DOI vouches for them.
bool is_other_work(std::string_view title, std::string_view doi, std::string_view other_title,
                   std::string_view other_doi);

struct DistinctPaper {
  std::string id;
  Row known = kNoRow;        ///< the model's paper that it is
  std::vector<int> records;  ///< the first leads, whatever the order of the files
};

/// In the order of their first records. `first_author` gives a record's, or an empty name. `known` may be
/// null.
std::vector<DistinctPaper> distinct_papers(std::span<const Record> records,
                                           const std::function<std::string_view(const Record&)>& first_author,
                                           KnownNodes* known, bool by_title);

}  // namespace carl
