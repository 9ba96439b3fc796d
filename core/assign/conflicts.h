// Who may not review what. docs/reference/assign.md gives the rules.
#pragma once

#include <array>

#include "core/assign/round.h"
#include "core/network/known.h"

namespace carl {

/// The gravest comes first.
enum class Cause { author, declared, co_author, co_author_now, institution };

inline std::string_view name_of(Cause cause) {
  static constexpr auto kNames = std::to_array<std::string_view>(
      {"author", "declared", "co-author", "co-author in this round", "institution"});
  return kNames[static_cast<int>(cause)];
}

struct Conflict {
  int member = 0;
  Cause cause{};
  std::string detail;
};

/// For each paper, in the order of members and then of causes, with one entry for each of those. A paper of
/// the model from before `since` makes no co-authors, and one with no year does.
std::vector<std::vector<Conflict>> find_conflicts(const Round& round, const KnownNodes& known,
                                                  std::optional<double> since);

/// Null if the member has none among these conflicts of one paper.
const Conflict* gravest_conflict(std::span<const Conflict> conflicts, int member);

/// Such as "author 3, institution 12", where each pair counts under its gravest cause, or "none".
std::string counts_by_cause(std::span<const std::vector<Conflict>> conflicts);

}  // namespace carl
