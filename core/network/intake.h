// Takes papers into the records: what is checked, filtered and left out of them on the way.
#pragma once

#include <functional>

#include "core/io/bad_records.h"
#include "core/io/origin.h"
#include "core/model/records.h"
#include "core/network/filter.h"
#include "core/network/identity/aliases.h"
#include "core/network/identity/author_ids.h"
#include "core/network/known.h"

namespace carl {

/// A model's nodes help to tell how a table lists its authors. `known` may be null. With several threads,
/// one calls `visit`, in the order of the files, while the others parse.
void read_paper_files(const Config::Data& data, const KnownNodes* known, bool submissions, BadRecords& bad,
                      Reporter& reporter, const std::function<void(Paper&, const Origin&)>& visit,
                      int threads = 1);

class Intake {
 public:
  /// The records that are there already count as a model's. All four must outlive this.
  Intake(Records& records, const Config::Data& data, Aliases& aliases, BadRecords& bad);

  /// Returns the number of its record, which may be an earlier one that is the same in every field. Returns
  /// nothing for a paper that a filter leaves out, or that is a bad record.
  std::optional<int> add(Paper paper, const Origin& origin);

  [[nodiscard]] const Filter& filter() const { return filter_; }
  [[nodiscard]] Index read() const { return read_; }
  [[nodiscard]] Index kept() const { return kept_; }

  /// The ids of the papers that differ from the model's records under those ids.
  [[nodiscard]] const std::vector<std::string>& differing() const { return differing_; }

 private:
  /// Why the paper cannot stand beside the records, or nothing.
  std::string fault_of(const Paper& paper, const Origin& origin);
  Record record_of(Paper paper);
  void enter(int number);

  Records& records_;
  const Config::Data& data_;
  Aliases& aliases_;
  BadRecords& bad_;
  Filter filter_;
  AuthorIds author_ids_;
  int models_;                                ///< the first records, which are a model's
  TextMap<int> first_with_id_;                ///< for firm ids
  tsl::robin_map<std::size_t, int> by_hash_;  ///< of all fields
  std::vector<std::string> differing_;
  Index read_ = 0;
  Index kept_ = 0;
};

}  // namespace carl
