#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/model/naming.h"

namespace carl {

/// One record of a bibliography, in any format. Ids, names, references and the title are single lines.
struct Paper {
  std::string id;
  std::string title;
  std::string abstract;
  std::vector<Named> authors;
  std::optional<Named> venue;
  std::optional<int> year;
  std::vector<std::string> references;  ///< ids, DOIs or free text
  bool cites_in_words = false;          ///< whether none of the references is an id
  std::string doi;                      ///< as doi_of gives it
  std::string place;                    ///< as place_key gives it
  std::string source;                   ///< of the id; empty for one that was made from the DOI or the title
};

}  // namespace carl
