#include "core/network/identity/record_view.h"

namespace carl {

RecordViews::RecordViews(Records& records, Aliases& aliases, std::span<const std::string> earlier_ids,
                         bool exact) {
  for (const Record& record : records.papers) {
    const bool was_built = record.paper != kNoRow && !earlier_ids.empty();
    const std::string_view earlier_id = was_built ? std::string_view(earlier_ids[record.paper]) : "";
    const auto add_list = [&](std::string_view type, std::span<const Listing> list, MentionTable& table,
                              Ragged<int>& numbers) {
      for (const Listing& listing : list) {
        const Mention& written = table.mentions[listing.mention];
        int number = listing.mention;
        if (const std::string* id = aliases.target(type, written.id, {earlier_id, record.id})) {
          number = table.mentions.number({*id, written.name, std::string(kAliasedIds)});
        } else if (exact && !written.orcid.empty()) {
          number = table.mentions.number({written.id, written.name, written.source});
        }
        numbers.values.push_back(number);
      }
      numbers.end_list();
    };
    add_list(kAuthorType, record.authors, records.authors, authors_);
    add_list(kVenueType, record.venue, records.venues, venues_);
  }
  views_.reserve(records.papers.size());
  for (Record& record : records.papers) {
    const Index place = std::ssize(views_);
    RecordView view{&record, record.id, record.source, authors_[place], venues_[place]};
    if (const std::string* id = aliases.target(kPaperType, record.id)) {
      view.id = *id;
      view.source = kAliasedIds;
    }
    views_.push_back(view);
  }
}

}  // namespace carl
