// Papers as JSON lines: one object a line, with the fields id, title, abstract, authors, venue, year and
// references, in any letter case. Only the id is required.
#pragma once

#include <filesystem>
#include <functional>

#include "core/papers/paper.h"
#include "encoder/workplace.h"

namespace carl {

/// Calls `visit` with each paper and its line. Throws InputError, with the file and line, at a bad record,
/// and for a file with no record. Reports fields that it does not use and bytes that are not text.
void read_json_papers(const std::filesystem::path& path, Reporter& reporter,
                      const std::function<void(Paper&, Index line)>& visit);

}  // namespace carl
