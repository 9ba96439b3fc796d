#include "eval/links.h"

#include <memory>
#include <numeric>
#include <span>

namespace carl::eval {
namespace {

/// The second ends of edges, by their first.
class Neighbours {
 public:
  explicit Neighbours(const std::vector<Edge>& edges) : rows_(edges.size()) {
    for (const Edge& edge : edges) {
      if (edge.from + 2 > std::ssize(offsets_)) offsets_.resize(edge.from + 2);
      ++offsets_[edge.from + 1];
    }
    std::partial_sum(offsets_.begin(), offsets_.end(), offsets_.begin());
    std::vector<Index> next = offsets_;
    for (const Edge& edge : edges) rows_[next[edge.from]++] = edge.to;
  }

  [[nodiscard]] std::span<const Row> of(Row row) const {
    if (row + 1 >= std::ssize(offsets_)) return {};
    return {rows_.data() + offsets_[row], rows_.data() + offsets_[row + 1]};
  }

 private:
  std::vector<Index> offsets_;
  std::vector<Row> rows_;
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
