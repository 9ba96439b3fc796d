#pragma once

#include "core/map/clusters.h"
#include "core/map/title_terms.h"
#include "core/model/node_facts.h"

namespace carl {

/// A few terms, best first.
using Label = std::vector<std::string>;

/// Names the parts of a map by the terms of their titles and, where those are too few, by the nearest words
/// of the vocabulary. A part with neither is named after its best-linked node. It borrows its arguments.
class Labeller {
 public:
  /// `nodes` is in rising order, and `subjects` has a centred unit vector for each. Titles are the names of
  /// the type `titled`; if it is not on the map, points borrow the titles of their neighbours.
  Labeller(const Model& model, const std::vector<NodeId>& nodes, const HostMatrix& subjects,
           const Partition& districts, TypeId titled);

  [[nodiscard]] std::vector<Label> label(const Partition& partition) const;

 private:
  struct Titles {
    std::vector<std::string_view> texts;
    std::vector<Point> owners;

    [[nodiscard]] std::vector<int> parts(const Partition& partition) const;
  };

  [[nodiscard]] Titles find_titles(TypeId titled) const;
  void add_nearest_words(std::span<const Point> members, Label& label) const;
  [[nodiscard]] Label best_linked(std::span<const Point> members) const;

  const Model& model_;
  const std::vector<NodeId>& nodes_;
  const HostMatrix& subjects_;
  std::vector<NodeHistory> histories_;
  Titles titles_;
  TitleTerms terms_;
};

}  // namespace carl
