// Tells which references mean the same work, where no record describes it.
#pragma once

#include "core/model/network.h"

namespace carl {

/// Two references are one work if they have the same DOI. One that has no DOI joins the first work with the
/// same author, year, volume and page, or else with the same letters and digits. A plain id is taken as it
/// is.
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
  };
  /// Adds the works that the references mean to `works`, and returns each reference's row there.
  static std::vector<Row> gather(std::span<const Reference> references, int threads, NodeSet& works);

 private:
  struct Keys;

  [[nodiscard]] Row find(const Keys& keys) const;
  void enter(const Keys& keys, Row row);

  TextMap<Row> ids_;
  TextMap<Row> likenesses_;  ///< by place and by letters
};

}  // namespace carl
