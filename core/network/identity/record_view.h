#pragma once

#include "core/model/records.h"
#include "core/network/identity/aliases.h"

namespace carl {

/// A record once the aliases have been applied to it.
struct RecordView {
  [[nodiscard]] bool has_firm_id() const { return is_firm(source); }

  Record* record = nullptr;
  std::string_view id, source;
  std::span<const int> authors, venue;  ///< numbers of mentions
};

/// A view of each record, in their order. The records and the aliases must outlive it.
class RecordViews {
 public:
  /// Adds the mentions that aliases make to the records' tables. A row of aliases may name its paper by an id
  /// in `earlier_ids`, which has one for each Record::paper. With `exact` names, ORCIDs do not count.
  RecordViews(Records& records, Aliases& aliases, std::span<const std::string> earlier_ids, bool exact);
  RecordViews(const RecordViews&) = delete;
  RecordViews& operator=(const RecordViews&) = delete;

  [[nodiscard]] std::span<const RecordView> all() const { return views_; }

 private:
  Ragged<int> authors_, venues_;
  std::vector<RecordView> views_;
};

}  // namespace carl
