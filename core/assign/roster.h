// Finds members, or the submissions of people, by whatever a chair's files may say of them.
#pragma once

#include "core/assign/institutions.h"
#include "core/assign/round.h"
#include "core/read/names/homonyms.h"

namespace carl {

/// What is known of a member, or of a submission and its authors.
struct RosterEntry {
  std::vector<std::string> keys;  ///< labels and ids
  std::vector<std::string> names;
  std::vector<std::string> addresses;  ///< with bare domains and profile ids
  std::vector<std::string> affiliations;
};

RosterEntry roster_entry(const Member& member);
RosterEntry roster_entry(const Paper& paper);

/// A key without its letter case, and without what a spreadsheet adds: 7 for #7, '7 or 7.0.
std::string plain_key(std::string_view key);

/// Every answer is a list of places among the members or the papers, in rising order.
class Roster {
 public:
  template <class MemberOrPaper>
  static Roster of(const std::vector<MemberOrPaper>& all) {
    Roster roster;
    for (int place = 0; const MemberOrPaper& one : all) roster.add(roster_entry(one), place++);
    return roster;
  }

  /// A key or an address.
  [[nodiscard]] std::vector<int> with_key(std::string_view key) const;
  /// Whoever may be so named: see Homonyms.
  std::vector<int> named(std::string_view name) { return names_.of(name); }
  /// That of an address, or a bare one.
  [[nodiscard]] std::vector<int> at_domain(std::string_view address) const;
  const std::vector<int>& at_institution(const std::string& affiliation);

 private:
  void add(const RosterEntry& entry, int place);

  TextMap<std::vector<int>> by_key_, by_domain_;
  Homonyms names_;
  Institutions institutions_;
  std::map<std::string, std::vector<int>> colleagues_;  ///< earlier answers, as affiliations repeat
};

}  // namespace carl
