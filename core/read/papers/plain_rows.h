#pragma once

#include <span>

#include "core/read/papers/cells.h"

namespace carl {

/// Reads the rows of a table that no known source wrote. What commas mean in a list cannot be told from one
/// cell ("Roe, Jane"), so it is told once for each column, from a sample of the rows.
class PlainRows {
 public:
  explicit PlainRows(std::span<const Cells> sample);

  /// Throws InputError for a bad record.
  [[nodiscard]] Paper paper_of(const Cells& cells) const;
  /// What was decided about the authors' commas; empty if they have none.
  [[nodiscard]] const std::string& remark() const { return remark_; }

 private:
  [[nodiscard]] std::vector<std::string> names_of(std::string_view cell) const;

  bool authors_marked_ = false;  ///< by semicolons or bars
  bool commas_part_authors_ = false;
  bool closing_stop_ = false;  ///< PubMed ends each list of authors with a full stop
  bool commas_part_references_ = false;
  std::string remark_;
};

}  // namespace carl
