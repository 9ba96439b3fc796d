// Whether two people may be at one institution.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/read/affiliations/affiliation_parts.h"
#include "sampler/hash_map.h"

namespace carl {

/// Who is at each institution. Two affiliations match where the distinctive words of one's institution are
/// among the other's, so that "Dept. of Physics, Univ. Konstanz, Germany" matches "University of Konstanz".
class Institutions {
 public:
  void add(const std::string& affiliation, int owner);
  /// In rising order.
  [[nodiscard]] std::vector<int> at(const std::string& affiliation) const;

 private:
  struct Workplace {
    std::vector<AffiliationPart> parts;
    std::vector<int> owners;
  };

  std::vector<Workplace> workplaces_;
  TextMap<int> by_text_;
  TextMap<std::vector<int>> by_word_;  ///< both lead to workplaces
};

/// uni-konstanz.de for roe@inf.uni-konstanz.de. Empty for a provider of mail to the public.
std::string institution_domain(std::string_view address);

}  // namespace carl
