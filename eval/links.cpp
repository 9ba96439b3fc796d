#include "eval/links.h"

#include <memory>
#include <span>

#include "sampler/ragged.h"

namespace carl::eval {
namespace {

/// The second ends of edges, by their first.
class Neighbours {
 public:
  explicit Neighbours(const std::vector<Edge>& edges)
      : rows_(grouped(edges.empty() ? 0 : std::ranges::max(edges, {}, &Edge::from).from + 1, edges,
                      &Edge::from, &Edge::to)) {}

  [[nodiscard]] std::span<const Row> of(Row row) const {
    return row < rows_.size() ? rows_[row] : std::span<const Row>();
  }

 private:
  Ragged<Row> rows_;
};

}  // namespace

Links along(const std::vector<Edge>& edges) {
  return [step = std::make_shared<Neighbours>(edges)](Row row, RowSet& set) {
    for (const Row end : step->of(row)) set.add(end);
  };
}

Links along(const std::vector<Edge>& first, const std::vector<Edge>& second) {
  return [step = std::make_shared<Neighbours>(first), rest = along(second)](Row row, RowSet& set) {
    for (const Row middle : step->of(row)) rest(middle, set);
  };
}

Links either(Links a, Links b) {
  return [a = std::move(a), b = std::move(b)](Row row, RowSet& set) {
    a(row, set);
    b(row, set);
  };
}

Links itself() {
  return [](Row row, RowSet& set) { set.add(row); };
}

Links nothing() {
  return [](Row, RowSet&) {};
}

std::vector<Edge> reversed(std::vector<Edge> edges) {
  for (Edge& edge : edges) std::swap(edge.from, edge.to);
  return edges;
}

}  // namespace carl::eval
