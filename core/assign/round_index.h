// Finds the one paper and the one member that a row of a chair's table means.
#pragma once

#include "core/assign/roster.h"

namespace carl {

/// The ways in which one row names a member.
struct MemberKeys {
  [[nodiscard]] std::vector<std::string> all() const;

  std::vector<std::string> ids;     ///< from columns that hold the system's ids
  std::vector<std::string> others;  ///< labels, addresses, names, or ids of any kind
};

class RoundIndex {
 public:
  /// The round must outlive this.
  explicit RoundIndex(const Round& round);

  /// Or kNotInRound.
  [[nodiscard]] int paper(const std::string& id) const;
  /// Whether the id is of a paper, or of a submission that gets no reviewers.
  [[nodiscard]] bool knows_paper(const std::string& id) const;
  /// Throws InputError unless it is.
  void require_paper(const std::string& id) const;

  /// By an exact key or else by a name that is at least so alike, or kNotInRound. Throws InputError if the
  /// keys could mean two members.
  int member(const MemberKeys& keys, Likeness least = Likeness::fits);
  /// Whoever may have the name or, if one of them is spelt just so, that one.
  std::vector<int> members_named(const std::string& name, Likeness least = Likeness::fits);
  /// Whether the key is of someone who has left the committee, and of nobody on it.
  [[nodiscard]] bool has_departed(std::string_view key) const;

  Roster& members() { return members_; }
  /// For a key that could mean any of these.
  [[nodiscard]] std::string ambiguity(std::string_view key, std::span<const int> members) const;

 private:
  const Round& round_;
  TextMap<int> papers_;
  TextMap<std::vector<int>> by_id_;
  Roster members_, departed_;
};

}  // namespace carl
