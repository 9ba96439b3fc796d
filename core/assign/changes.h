// What becomes of an earlier assignment's pairs, and which are new.
#pragma once

#include "core/assign/conflicts.h"
#include "core/assign/flow.h"

namespace carl {

inline constexpr const char* kAssignmentFile = "assignment.csv";
inline constexpr const char* kChangesFile = "changes.csv";
// The causes by which later steps remember a pair that is not in the assignment.
inline constexpr std::string_view kDeclined = "its row was deleted from the assignment";
inline constexpr std::string_view kPaperFinished = "the submission needs no more reviews";
inline constexpr std::string_view kPaperLeft = "the submission has left the round";
inline constexpr std::string_view kMemberLeft = "the member has left the committee";

inline bool is_remembered(std::string_view cause) {
  return cause == kDeclined || cause == kPaperFinished || cause == kPaperLeft || cause == kMemberLeft;
}

struct PairChange {
  /// A pair that is left out is not assigned, and there is nothing to remove from the conference's system.
  enum class Kind { kept, added, removed, left_out };

  std::string paper, reviewer, email;
  Kind kind{};
  std::string cause;
};

std::string_view name_of(PairChange::Kind kind);

/// The earlier pairs that may stay, each with the moves that giving it up counts as.
std::map<Pairing, int> pairs_to_keep(const Round& round, std::span<const std::vector<Conflict>> conflicts);

/// The assignment's pairs in their order, and then the earlier pairs that it lacks.
std::vector<PairChange> list_changes(const Round& round, std::span<const std::vector<Conflict>> conflicts,
                                     const Assignment& assignment);

}  // namespace carl
