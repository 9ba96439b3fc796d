// The columns that a config names, picked out of a table.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/bad_records.h"
#include "core/io/text_file.h"

namespace carl::tables {

struct Column {
  std::string key;                 ///< the config key that names it
  std::vector<std::string> names;  ///< the first that the header has; one empty name is no column
  bool second_end = false;         ///< never the same column as the one before it, even with the same name
};

/// Calls `visit` with the wanted cells of each row. A row that does not fit the header, or for which `visit`
/// throws InputError, is a bad record. Throws InputError if no header has all of the columns. A table whose
/// second column is a `second_end` may also be an edge list (see edge_list.h), with numbers for its columns'
/// names.
void read_columns(TextFile& file, std::vector<Column> wanted, BadRecords& bad, Reporter& reporter,
                  const std::function<void(std::span<const std::string_view>)>& visit);

}  // namespace carl::tables
