// Who may not review what. docs/assign.md gives the rules.
#pragma once

#include <array>

#include "core/assign/round.h"
#include "core/network/known.h"

namespace carl {

/// The gravest comes first.
enum class Cause { author, declared, co_author, co_author_now, institution };
inline constexpr auto kCauseNames = std::to_array<std::string_view>(
    {"author", "declared", "co-author", "co-author in this round", "institution"});

struct Conflict {
  int member = 0;
  Cause cause{};
  std::string detail;
};

/// For each paper, in the order of members and then of causes, with one entry for each of those. A paper of
/// the model from before `since` makes no co-authors, and one with no year does.
std::vector<std::vector<Conflict>> find_conflicts(const Round& round, KnownNodes& known,
                                                  std::optional<double> since);

}  // namespace carl
