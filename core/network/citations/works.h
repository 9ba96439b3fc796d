// Tells which references mean the same work, where no record describes it.
#pragma once

#include "core/model/network.h"

namespace carl {

/// Two references are one work if they have the same DOI. One that has no DOI joins the most cited work with
/// the same author, year, volume and page, or else with the same letters and digits. A plain id is taken as
/// it is.
class Works {
 public:
  Works() = default;
  /// Knows the works of an earlier reading.
  explicit Works(const NodeSet& known);

  /// `name` is the reference's text, and is empty for one that is only an id or a DOI.
  [[nodiscard]] Row find(const std::string& id, const std::string& name) const;

  struct Reference {
    std::string_view text;
    bool plain_id = false;
    Index citations = 1;
    bool settled = false;  ///< see CitedNode
  };
  struct Grouping {
    std::vector<Row> rows;            ///< by reference, its work, or kNoRow for one with no letter or digit
    std::vector<std::size_t> firsts;  ///< by work, the reference that it is named after
  };

  /// Neither the works nor their rows and names depend on the order of the references.
  static Grouping gather(std::span<const Reference> references, int threads);

  /// The works that are named after these references.
  static NodeSet describe(std::span<const Reference> references, std::span<const std::size_t> firsts,
                          int threads);

 private:
  struct Keys;

  [[nodiscard]] Row find(const Keys& keys) const;
  void enter(const Keys& keys, Row row);

  /// Of a key. There are millions, so the maps hold only this, in which two would agree once in 2^64 pairs.
  using Hash = std::size_t;

  tsl::robin_map<Hash, Row> ids_;
  tsl::robin_map<Hash, Row> likenesses_;  ///< by place and by letters
};

}  // namespace carl
