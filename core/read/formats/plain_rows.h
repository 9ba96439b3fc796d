#pragma once

#include <functional>
#include <span>

#include "core/read/formats/authors.h"

namespace carl {

/// Reads the cells of records that no known source wrote. What commas mean in a list cannot be told from one
/// cell ("Roe, Jane"), nor whether a number is an id, so each is told once for a column, from a sample.
class PlainRows {
 public:
  /// `is_person`, if given, says whether a whole cell is a name that is known already.
  PlainRows(std::span<const Cells> sample, const std::function<bool(std::string_view)>& is_person);

  // These two throw InputError for a bad record.
  [[nodiscard]] std::vector<ListedAuthor> authors_of(const Cells& cells) const;
  [[nodiscard]] std::vector<std::string> references_of(const Cells& cells) const;
  /// One of the record's ids, without what a spreadsheet or pandas has done to it. Empty if it is void.
  [[nodiscard]] std::string id_of(const Cells& cells, std::string id) const;

  /// What was decided where the cells left a doubt.
  [[nodiscard]] const std::vector<std::string_view>& remarks() const { return remarks_; }

 private:
  ListHabits habits_;
  bool commas_part_references_;
  bool counts_references_;
  bool ids_have_fractions_;
  std::vector<std::string_view> remarks_;
};

}  // namespace carl
