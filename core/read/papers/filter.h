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

  /// By all but data.min_venue_papers.
  bool keeps(const Paper& paper);
  /// Given each paper's venue, if it has one, whether data.min_venue_papers keeps it.
  std::vector<bool> in_large_venues(const Ragged<Row>& venues);
  void report(Reporter& reporter) const;

 private:
  bool in_listed_venue(const Paper& paper);

  const Config::Data& data_;
  std::map<std::string, bool> venue_seen_;  ///< by the letters of the id or name
  Index outside_ = 0, undated_ = 0, unlisted_ = 0, no_abstract_ = 0, small_venue_ = 0;
};

}  // namespace carl
