#include "core/network/filter.h"

#include <fmt/format.h>

#include "core/read/names/spelling.h"

namespace carl {

namespace {

std::string venue_letters(std::string_view name) {
  return Spelling::of_venue(name).letters();
}

}  // namespace

Filter::Filter(const Config::Data& data) : data_(data) {
  for (const std::string& venue : data.venues) venue_seen_[venue_letters(venue)] = false;
}

bool Filter::keeps(const Paper& paper, std::string_view venue_id) {
  if ((data_.since || data_.before) && !paper.year) {
    ++undated_;
  } else if ((data_.since && *paper.year < *data_.since) ||
             (data_.before && *paper.year + 1 > *data_.before)) {
    ++outside_;
  } else if (!data_.venues.empty() && !in_listed_venue(paper, venue_id)) {
    ++unlisted_;
  } else if (data_.require_abstract && paper.abstract.empty()) {
    ++no_abstract_;
  } else if (data_.min_venue_papers > 0 && !paper.venue) {
    ++no_venue_;
  } else {
    return true;
  }
  return false;
}

bool Filter::in_listed_venue(const Paper& paper, std::string_view venue_id) {
  if (!paper.venue) return false;
  bool listed = false;
  for (const std::string_view text : {venue_id, std::string_view(paper.venue->name)}) {
    if (const auto venue = venue_seen_.find(venue_letters(text)); venue != venue_seen_.end())
      listed = venue->second = true;
  }
  return listed;
}

void Filter::report(Index held, Reporter& reporter) const {
  reporter.note_count(outside_, "paper", "papers", "left out: outside data.since and data.before");
  reporter.note_count(undated_, "paper", "papers",
                      "left out: no year to compare with data.since and data.before");
  reporter.note_count(unlisted_, "paper", "papers", "left out: not of a venue in data.venues");
  reporter.note_count(no_abstract_, "paper", "papers", "left out: no abstract, under data.require_abstract");
  reporter.note_count(no_venue_ + held, "paper", "papers",
                      "left out: no venue, or one with fewer than data.min_venue_papers");
}

void Filter::warn_of_unseen_venues(Reporter& reporter) const {
  for (const std::string& venue : data_.venues) {
    if (!venue_seen_.at(venue_letters(venue)))
      reporter.warn(fmt::format("data.venues lists '{}', and no paper of the period has that venue", venue));
  }
}

}  // namespace carl
