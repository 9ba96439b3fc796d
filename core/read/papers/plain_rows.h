#pragma once

#include <span>

#include "core/read/papers/cells.h"

namespace carl {

/// One way of writing a list of authors in a cell.
struct AuthorDialect;

/// Reads the rows of a table that no known source wrote. What commas mean in a list cannot be told from one
/// cell ("Roe, Jane"), so it is told once for each column, from a sample of the rows.
class PlainRows {
 public:
  explicit PlainRows(std::span<const Cells> sample);

  /// Throws InputError for a bad record.
  [[nodiscard]] Paper paper_of(const Cells& cells) const;
  /// What was decided about the authors' commas; empty if they have none.
  [[nodiscard]] std::string_view remark() const { return remark_; }

 private:
  [[nodiscard]] std::vector<std::string> names_of(std::string_view cell) const;

  const AuthorDialect* dialect_;
  bool commas_part_references_;
  std::string_view remark_;
};

}  // namespace carl
