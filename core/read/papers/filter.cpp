#include "core/read/papers/filter.h"

#include <fmt/format.h>

#include "core/read/identity/spelling.h"

namespace carl {

namespace {

std::string venue_letters(std::string_view name) {
  return Spelling::of_venue(name).letters();
}

}  // namespace

Filter::Filter(const Config::Data& data) : data_(data) {
  for (const std::string& venue : data.venues) venue_seen_[venue_letters(venue)] = false;
}

bool Filter::keeps(const Paper& paper) {
  if ((data_.since || data_.before) && !paper.year) {
    ++undated_;
  } else if ((data_.since && *paper.year < *data_.since) ||
             (data_.before && *paper.year + 1 > *data_.before)) {
    ++outside_;
  } else if (!data_.venues.empty() && !in_listed_venue(paper)) {
    ++unlisted_;
  } else if (data_.require_abstract && paper.abstract.empty()) {
    ++no_abstract_;
  } else if (data_.min_venue_papers > 0 && !paper.venue) {
    ++small_venue_;
  } else {
    return true;
  }
  return false;
}

bool Filter::in_listed_venue(const Paper& paper) {
  if (!paper.venue) return false;
  bool listed = false;
  for (const std::string* text : {&paper.venue->id, &paper.venue->name}) {
    if (const auto venue = venue_seen_.find(venue_letters(*text)); venue != venue_seen_.end())
      listed = venue->second = true;
  }
  return listed;
}

std::vector<bool> Filter::in_large_venues(const Ragged<Row>& venues) {
  std::vector<Index> sizes(venues.size());  // there are no more venues than papers
  for (const Row venue : venues.values) ++sizes[venue];
  std::vector<bool> kept(venues.size());
  for (Index paper = 0; paper < venues.size(); ++paper) {
    kept[paper] = !venues[paper].empty() && sizes[venues[paper].front()] >= data_.min_venue_papers;
    small_venue_ += kept[paper] ? 0 : 1;
  }
  return kept;
}

void Filter::report(Reporter& reporter) const {
  reporter.note_count(outside_, "papers left out: outside data.since and data.before");
  reporter.note_count(undated_, "papers left out: no year to compare with data.since and data.before");
  reporter.note_count(unlisted_, "papers left out: not of a venue in data.venues");
  reporter.note_count(no_abstract_, "papers left out: no abstract, under data.require_abstract");
  reporter.note_count(small_venue_,
                      "papers left out: no venue, or one with fewer than data.min_venue_papers");
  for (const std::string& venue : data_.venues) {
    if (!venue_seen_.at(venue_letters(venue)))
      reporter.warn(fmt::format("data.venues lists '{}', and no paper of the period has that venue", venue));
  }
}

}  // namespace carl
