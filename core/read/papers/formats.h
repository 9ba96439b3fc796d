// The formats of bibliographies. docs/input.md describes them.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "core/io/bad_records.h"
#include "core/io/text_file.h"
#include "core/read/papers/paper.h"

namespace carl {

/// data.columns: for a field of a paper, the name of its column.
using ColumnNames = std::map<std::string, std::string>;

/// One file that is being read, and where its records go.
struct Reading {
  TextFile& file;
  BadRecords& bad;
  Reporter& reporter;
  std::function<void(Paper&, Index line)> visit;

  /// Passes on the paper that `make` returns. An InputError from it makes this a bad record.
  void add(Index line, const std::function<Paper()>& make) const;
  void reject(Index line, std::string_view cause) const { bad.add(file.path(), line, cause); }
  /// Throws InputError for a record of more than kMaxLineBytes.
  void check_size(Index line, std::size_t bytes) const;
};

/// Tells the format from the head of the text, reads every record, and reports their counts. Throws
/// InputError for a file that is empty, cut short, past a limit or in no known format.
void read_papers(const Reading& reading, const ColumnNames& columns);

// One reader a format. Each returns the format's name.

/// Objects, one a line or in an array: CARL's own, AMiner's and OpenAlex's.
std::string_view read_json_papers(const Reading& reading);
/// Lines that start with #*, #@, #index and so on.
std::string_view read_aminer_text(const Reading& reading);
/// Lines that start with tags of two letters, from PT to ER.
std::string_view read_web_of_science_text(const Reading& reading);
/// Scopus CSV, Web of Science tables, and any CSV or TSV of papers.
std::string_view read_paper_table(const Reading& reading, const ColumnNames& columns);

/// Throws InputError for a name that is no field of a table of papers.
void check_field_names(const ColumnNames& columns);

}  // namespace carl
