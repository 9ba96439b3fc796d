// A record as any parser leaves it, and the paper that it describes.
#pragma once

#include <array>

#include "core/read/formats/layout.h"
#include "core/read/formats/paper.h"

namespace carl {

class PlainRows;

struct Cells {
  /// Takes the text unless the field has a better one. A key that repeats adds a line to a list or an
  /// abstract. Returns whether the text was taken.
  bool offer(const Slot& slot, std::string text);

  [[nodiscard]] const std::string& operator[](Field field) const { return texts[static_cast<int>(field)]; }
  std::string& operator[](Field field) { return texts[static_cast<int>(field)]; }
  /// Whether the record has a key for the field, even with no value.
  [[nodiscard]] bool has(Field field) const { return ranks[static_cast<int>(field)] > 0; }

  const Dialect* dialect = &plain_dialect();
  Index line = 0;
  std::string fault;  ///< why the record is bad, if it is
  std::array<std::string, kFields> texts;
  std::array<int, kFields> ranks{};
  std::string_view id_source;
  bool has_sure_year = false;
  bool is_table_row = false;
  bool may_count = false;  ///< whether the references' column has a name that is also given to counts
  // Where a format has lists of its own, these replace the texts of the authors and the references.
  std::optional<std::vector<Mention>> people;
  std::optional<std::vector<std::string>> cited;
  std::vector<std::pair<std::string, std::string>> affiliated;  ///< an author's name, and an affiliation
};

/// Throws InputError for a bad record.
Paper paper_of(Cells cells, const PlainRows& columns);

}  // namespace carl
