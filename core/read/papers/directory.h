#pragma once

#include "core/read/identity/repeats.h"

namespace carl {

/// The authors or the venues, which exist by being named in records.
class Directory {
 public:
  /// `list` is a record's list of this type. `known` may be null, and must outlive this. `exact` is
  /// data.exact_names.
  Directory(std::string_view type, Record::List Record::* list, KnownNodes* known, bool exact)
      : type_(type), list_(list), known_(known), exact_(exact) {}

  /// The same for the same naming.
  int number(Named named);
  [[nodiscard]] const Named& operator[](int number) const { return namings_[number]; }

  struct Nodes {
    NodeSet nodes;            ///< in the order of their first papers; one of the model's has its id there
    Ragged<Row> of_paper;     ///< in the order of the fullest record
    NodeSet::Column bylines;  ///< the same as names
  };
  /// What other records name has no effect.
  [[nodiscard]] Nodes resolve(std::span<const Record> records, std::span<const DistinctPaper> papers) const;

 private:
  class Gathering;

  std::string_view type_;
  Record::List Record::* list_;
  KnownNodes* known_;
  bool exact_;
  TextMap<int> numbers_;
  std::vector<Named> namings_;
};

}  // namespace carl
