// The types and relations of a bibliography, as the builder numbers them.
#pragma once

#include <array>

#include "core/model/mention.h"

namespace carl::bibliography {

inline constexpr TypeId kAuthors = 0;
inline constexpr TypeId kPapers = 1;
inline constexpr TypeId kVenues = 2;
inline constexpr TypeId kWorks = 3;  ///< which are apart from the network, in its OutsideWorks
inline constexpr std::array kTypeNames{kAuthorType, kPaperType, kVenueType, kWorkType};

inline constexpr int kWrites = 0;
inline constexpr int kCites = 1;
inline constexpr int kAppearsIn = 2;
inline constexpr int kCitesOutside = 3;  ///< likewise

/// With no edges.
inline std::vector<Relation> relations() {
  return {{"writes", kAuthors, kPapers, {}},
          {"cites", kPapers, kPapers, {}},
          {"appears_in", kPapers, kVenues, {}},
          {"cites_outside", kPapers, kWorks, {}}};
}

inline std::vector<MetaPath> metapaths() {
  return {{"A", "P", "A"}, {"A", "P", "P", "A"}, {"A", "P", "V", "P", "A"}};
}

}  // namespace carl::bibliography
