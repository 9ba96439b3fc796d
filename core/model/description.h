// What a reader wants to know of a document beside its title: for a paper, its authors, year, venue, DOI and
// citations.
#pragma once

#include "core/model/arcs.h"
#include "core/model/model.h"

namespace carl {

/// Empty for a node that is no document.
struct Description {
  /// Its neighbours in one relation with another type.
  struct Group {
    /// At most so many of its names, and then how many more it has.
    [[nodiscard]] std::string text(std::size_t most) const;

    std::string label;  ///< "authors", or "venue" where no document has more than one
    bool single = false;
    std::vector<std::string> names;  ///< a whole byline, or else the first kMostNames
    Index count = 0;
  };
  static constexpr Index kMostNames = 100;

  /// On one line, with a few of each group's names.
  [[nodiscard]] std::string text() const;

  std::vector<Group> groups;
  std::optional<int> year;
  std::string doi;
  std::optional<Index> citations;  ///< the edges to it from its own type or, for an outside work, from any
};

class Describer {
 public:
  /// Both must outlive this.
  Describer(const Model& model, const Arcs& arcs);

  [[nodiscard]] Description operator()(NodeId node) const;

 private:
  [[nodiscard]] Description::Group group(ArcId id, Row row) const;

  const Model* model_;
  const Arcs* arcs_;
  std::vector<bool> documents_;  ///< by type
};

}  // namespace carl
