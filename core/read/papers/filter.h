#pragma once

#include <map>
#include <span>

#include "core/config/config.h"
#include "core/read/papers/paper.h"
#include "core/run/reporter.h"

namespace carl {

/// Decides which papers the config keeps, and counts the others.
class Filter {
 public:
  /// `data` must outlive this.
  explicit Filter(const Config::Data& data);

  /// By all but data.min_venue_papers.
  bool keeps(const Paper& paper);
  /// Given each paper's venue, or a negative number, the papers that data.min_venue_papers keeps.
  std::vector<Row> in_large_venues(std::span<const Row> venues);
  void report(Reporter& reporter) const;

 private:
  bool in_listed_venue(const Paper& paper);

  const Config::Data& data_;
  std::map<std::string, bool> venue_seen_;  ///< by folded id or name
  Index outside_ = 0, undated_ = 0, unlisted_ = 0, no_abstract_ = 0, small_venue_ = 0;
};

}  // namespace carl
