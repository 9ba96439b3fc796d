// What a sample of rows shows about a table that is meant to hold edges.
#pragma once

#include <string>
#include <vector>

namespace carl::tables {

/// Its rows are equally wide.
class EdgeSample {
 public:
  explicit EdgeSample(std::vector<std::vector<std::string>> rows) : rows_(std::move(rows)) {}

  [[nodiscard]] std::size_t width() const { return rows_.empty() ? 0 : rows_.front().size(); }
  /// Whether the column holds only numbers, dates or NetworkX's attributes.
  [[nodiscard]] bool holds_values(std::size_t column) const;
  [[nodiscard]] bool holds_weight_attributes(std::size_t column) const;
  [[nodiscard]] std::size_t count_distinct(std::size_t column) const;
  /// The share of a column's distinct cells that another column has too.
  [[nodiscard]] double overlap(std::size_t column, std::size_t other) const;
  /// Whether the cell is written in a way that none of the column's is: with digits, spaces or a capital.
  [[nodiscard]] bool stands_out(const std::string& cell, std::size_t column) const;

  /// Whether the first column counts the rows from 0, as the index of pandas does.
  [[nodiscard]] bool starts_with_row_numbers() const;
  /// Whether the columns from this one on are an adjacency matrix, or one between two types.
  [[nodiscard]] bool is_matrix(std::size_t first_column) const;

 private:
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace carl::tables
