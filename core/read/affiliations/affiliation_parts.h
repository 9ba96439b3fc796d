// Finds the institutions in an affiliation, among its departments, posts and towns.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace carl {

struct AffiliationPart {
  [[nodiscard]] bool has(std::string_view word) const { return std::ranges::count(words, word) > 0; }

  /// In their order, without small words, and with one form such as "univ" for each kind of institution.
  std::vector<std::string> words;
  /// Those that are no kind of institution and no common subject. They are sorted, and there is at least one.
  std::vector<std::string> distinctive;
  bool is_institution = false;  ///< if not, it may as well be a town, a department or mere initials
  bool is_cjk = false;          ///< so that each character is a word
};

/// The parts between commas or dashes, and their abbreviations. A department or a placeholder gives none.
std::vector<AffiliationPart> parts_of_affiliation(std::string_view affiliation);

}  // namespace carl
