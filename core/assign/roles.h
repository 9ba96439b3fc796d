// Who on the committee reviews, and in which tracks.
#pragma once

#include "core/assign/round.h"
#include "core/run/reporter.h"

namespace carl {

/// Gives a quota of 0 to the members who have none of the `wanted` roles. With none wanted, those are the
/// chairs, senior members and staff who have no quota of their own, unless nobody else is on the committee.
/// Throws InputError for a wanted role that nobody has.
void apply_roles(std::span<const std::string> wanted, Reporter& reporter, std::vector<Member>& members);

/// Which members serve in each submission's track.
class Tracks {
 public:
  explicit Tracks(const Round& round);

  /// In rising order. A submission with no track has none.
  [[nodiscard]] const std::vector<int>& outsiders(int paper) const { return outsiders_[track_of_[paper]]; }

 private:
  std::vector<int> track_of_;
  std::vector<std::vector<int>> outsiders_;
};

/// Warns of the members whose tracks have no submission.
void check_tracks(const Round& round, Reporter& reporter);

}  // namespace carl
