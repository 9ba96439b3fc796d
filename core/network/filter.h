#pragma once

#include <map>

#include "core/config/config.h"
#include "core/read/formats/paper.h"
#include "core/run/reporter.h"

namespace carl {

/// Decides which papers the config keeps, and counts the others.
class Filter {
 public:
  /// `data` must outlive this.
  explicit Filter(const Config::Data& data);

  /// By all but the size of its venue, which only the builder can count. `venue_id` is after the aliases.
  bool keeps(const Paper& paper, std::string_view venue_id);

  /// `held` papers were in venues that are too small.
  void report(Index held, Reporter& reporter) const;

  void warn_of_unseen_venues(Reporter& reporter) const;

 private:
  bool in_listed_venue(const Paper& paper, std::string_view venue_id);

  const Config::Data& data_;
  std::map<std::string, bool> venue_seen_;  ///< by the letters of the id or name
  Index outside_ = 0, undated_ = 0, unlisted_ = 0, no_abstract_ = 0, no_venue_ = 0;
};

}  // namespace carl
