#pragma once

#include <optional>
#include <string>
#include <vector>

namespace carl {

/// An author or a venue. Where a record gives no id, the name is the id.
struct Named {
  std::string id;
  std::string name;
  bool aliased = false;  ///< the id is from data.aliases, so a record that has it outright names it better
};

/// One record of a bibliography, in any format. Ids, names, references and the title are single lines.
struct Paper {
  std::string id;
  std::string title;
  std::string abstract;
  std::vector<Named> authors;
  std::optional<Named> venue;
  std::optional<int> year;
  std::vector<std::string> references;  ///< ids, DOIs or free text
  bool cites_in_words = false;          ///< whether the references are all free text
  std::string doi;                      ///< as doi_of gives it
  std::string place;                    ///< as place_key gives it
};

}  // namespace carl
