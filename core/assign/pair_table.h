// The rows of a table that has a paper and a member on each, with or without a header.
#pragma once

#include "core/assign/round_index.h"
#include "core/io/bad_records.h"
#include "core/io/text_file.h"

namespace carl {

struct PairRow {
  Index line = 0;
  std::string paper;
  MemberKeys member;
  std::string email{};  ///< from a column of addresses
  std::string value{};  ///< a bid or a score
  bool has_value_column = false;
  std::optional<std::string> mark{};  ///< from a column that says whether there is a conflict
  bool has_word_conflict = false;     ///< in a column of notes, as HotCRP writes it
  std::vector<std::pair<std::string, std::string>> unused{};  ///< other columns, and their cells
};

struct PairTable {
  std::vector<PairRow> rows;
  Index header_line = 0;
  std::vector<std::string> unused_columns;
};

/// As "Conflict", "COI" and "conflict: advisor" do.
bool says_conflict(std::string_view cell);

/// Throws InputError if it is not clear which column is which.
PairTable read_pair_table(TextFile& file, bool needs_bids, const Round& round, RoundIndex& index,
                          BadRecords& bad);

}  // namespace carl
