#pragma once

#include <optional>
#include <string>
#include <vector>

namespace carl {

/// An author or a venue. Where a record gives no id, the name is the id.
struct Named {
  std::string id;
  std::string name;
};

/// One record of a bibliography, in any format. Ids, names and the title are single lines.
struct Paper {
  std::string id;
  std::string title;
  std::string abstract;
  std::vector<Named> authors;
  std::optional<Named> venue;
  std::optional<int> year;
  std::vector<std::string> references;
};

}  // namespace carl
