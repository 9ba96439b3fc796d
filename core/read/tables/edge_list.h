// Edge lists as graph libraries write them: with comments, with spaces between the ids, or with no header.
#pragma once

#include "core/io/table.h"

namespace carl::tables {

/// A line that starts with # or %.
bool is_comment(std::string_view line);

/// For a table that has none.
TableHeader numbered_header(std::size_t columns);

struct FirstRows {
  /// Numbers the columns from 1.
  TableHeader bare;
  std::vector<std::string> first;    ///< the cells of the first line that is no comment
  std::vector<std::string> comment;  ///< those of the comment just above it, which may name the columns
  std::vector<std::vector<std::string>> later;  ///< a sample of the rows after the first
  bool first_is_edge = false;                   ///< whether the later rows show that it is no header
  bool only_later_are_numbers = false;
};

/// For a table whose columns are given by their places. Its first row is passed over only if it is surely a
/// header.
std::optional<TableHeader> header_by_places(TextFile& file);

/// Nothing if the file has no line of two or more cells. Takes nothing from the file. The first `title_lines`
/// lines are passed over, and must be narrower than the first row.
std::optional<FirstRows> look_at_first_rows(TextFile& file, Index title_lines = 0);

}  // namespace carl::tables
