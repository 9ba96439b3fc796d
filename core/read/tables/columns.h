// The columns that a config names, picked out of a table.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/table.h"

namespace carl::tables {

struct Column {
  std::string key;                 ///< the config key that names it
  std::vector<std::string> names;  ///< the first that the header has; with none, there is no such column
  bool is_optional = false;
  bool second_end = false;  ///< never the same column as the one before it, even with the same name
};

/// The column that `given` names. If that is empty, it is the one called `usual` where there is one.
Column column_of(std::string key, const std::string& given, const std::string& usual = "");

/// Calls `read`. Its error says how to do without a column that the config has not asked for.
template <class Read>
auto read_cell(const Column& column, const Read& read) try {
  return read();
} catch (const InputError& error) {
  if (!column.is_optional) throw;
  throw InputError(std::string(error.what()) + "; to ignore the column, give --set " + column.key + "=none");
}

/// A number from 1 on, which names a column by its place.
bool is_place(const Column& column);

/// For each wanted column, the header's columns that could be it.
std::vector<std::vector<std::size_t>> locate(const TableHeader& header, const std::vector<Column>& wanted);
bool has_all(const TableHeader& header, const std::vector<Column>& wanted);

/// The header with all of the columns or, for the message, the row that comes closest.
TableHeader best_header(TextFile& file, const std::vector<Column>& wanted);

/// Calls `visit` with the wanted cells of each row, and reports which columns are not used. A row that does
/// not fit the header, or for which `visit` throws InputError, is a bad record. Throws InputError if the
/// header lacks a column.
void read_columns(TextFile& file, const TableHeader& header, const std::vector<Column>& wanted,
                  BadRecords& bad, Reporter& reporter,
                  const std::function<void(std::span<const std::string_view>)>& visit);

}  // namespace carl::tables
