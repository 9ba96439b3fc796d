#pragma once

#include <memory_resource>
#include <optional>
#include <string>
#include <vector>

#include "core/model/naming.h"

namespace carl {

/// A paper's record while others are being read, with numbers in place of its names and references.
struct Record {
  using List = std::pmr::vector<int>;

  /// Whether its id means the same in every file.
  [[nodiscard]] bool has_firm_id() const { return !source.empty() && source != kFileKeys; }

  std::string id, source, doi, title, abstract, place;  ///< as in Paper
  std::optional<int> year;
  List authors, venue, references;
};

}  // namespace carl
