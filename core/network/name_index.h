// Finds nodes by their names as people type them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/io/stored_indexes.h"
#include "core/model/network.h"

namespace carl {

/// Over the names, ids and DOIs of one type. An initial stands for any word that starts with it, and words
/// may come in any order, but one whole word must be the same.
class NameIndex {
 public:
  struct Found {
    std::vector<Row> same;     ///< the same words
    std::vector<Row> holding;  ///< every typed word: "witten" or "Edward Witten" for E. Witten
  };

  NameIndex() = default;
  explicit NameIndex(const NodeSet& nodes);

  /// `holding` may be incomplete if `same` is not empty.
  [[nodiscard]] Found find(std::string_view typed) const;
  /// The most alike in spelling, best first.
  [[nodiscard]] std::vector<Row> alike(std::string_view typed, Index count) const;

  void archive(ArrayArchive& archive) { archive.add_each(lines_, rows_); }

 private:
  [[nodiscard]] std::vector<Index> lines_with(const std::vector<std::string>& fragments) const;

  /// Every name's plain words, then a space and a line feed: a scan of it is quicker than an index is made.
  CheckedLists<char> lines_;
  Checked<Row> rows_;  ///< by line
};

}  // namespace carl
