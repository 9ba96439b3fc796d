// Who a person may be, by name alone. Conflicts of interest rest on it, so it asks for no further evidence.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/read/names/spelling.h"

namespace carl {

/// Two names may be one person's if their Spellings fit, once titles, addresses, affiliations and footnote
/// marks are gone, or if one lies within the other. An umlaut may be spelt out, the surname may come first, a
/// first initial may be missing, and a surname may stand alone. One thread may ask at a time.
class Homonyms {
 public:
  /// A person may have several names.
  void add(std::string_view name, int person);
  /// In rising order.
  [[nodiscard]] std::vector<int> of(std::string_view name);

 private:
  struct Reading {
    Spelling spelling;
    std::string number;       ///< tells homonyms apart, where both have one
    bool is_a_guess = false;  ///< which counts only between names that are written in full
    bool is_swapped = false;  ///< whether the surname is taken to come first

    [[nodiscard]] bool fits(const Reading& other) const;
  };
  struct Entry {
    std::string name;
    int person = 0;
    std::vector<Reading> readings;  ///< made again when first needed, as most never are
  };

  static std::vector<Reading> readings_of(std::string_view name);

  std::vector<Entry> entries_;
  std::vector<std::pair<std::size_t, int>> keys_;  ///< hashes, and the places of entries
  bool sorted_ = true;
};

/// The name that a profile id or an address spells, as ~Jane_Roe1 and jane.roe@example.org do, or else empty.
std::string name_spelt_by(std::string_view id);

}  // namespace carl
