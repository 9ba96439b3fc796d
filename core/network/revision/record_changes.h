// What a change does to a model's records of papers.
#pragma once

#include "core/network/intake.h"
#include "core/network/revision/revision.h"

namespace carl {

/// Takes the removed nodes out of the records: a paper's whole records, and whatever names any other node.
/// Returns the model's aliases, without the rows that are about them.
std::vector<Alias> strike_nodes(const Model& model, const Change& change, Records& records);

/// Whether any of the model's records or edges that wait has this id.
bool is_waiting(const Model& model, const WaitingId& wanted);

/// By record number.
struct GivenRecords {
  std::vector<int> all;
  std::vector<int> replacing;  ///< those that say something else than the records that they replace
};

/// The papers of a change, from their reading until the summary.
class PaperChanges {
 public:
  /// Adds the papers to the records. In an edit, each first takes the place of all the records of its paper,
  /// and one that the model lacks is a bad record.
  PaperChanges(const KnownNodes& known, const Change& change, Aliases& aliases, Records& records,
               Reporter& reporter);

  [[nodiscard]] const GivenRecords& given() const { return given_; }

  /// After the build.
  void report(const Records& records, Reporter& reporter) const;

 private:
  void replace(const KnownNodes& known, const Change& change, Aliases& aliases, Records& records,
               Reporter& reporter);

  BadRecords bad_;
  std::optional<Intake> intake_;
  GivenRecords given_;
  Index repeats_ = 0;  ///< of records that the model has
};

/// Gives a record to each paper that tables add to a bibliography, so that references can find it.
void add_papers_of_tables(const Network& tables, const KnownNodes& known, Records& records);

}  // namespace carl
