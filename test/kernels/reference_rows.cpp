// The references of the operations on rows, and of Adam.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "test/kernels/cases.h"
#include "test/kernels/reference.h"

namespace carl::test {

Results MultiplyCase::reference() const {
  Table out = start.value_or(Table(rows(), cols()));
  const Index depth = transpose == Transpose::left ? left.rows : left.cols;
  for (Index i = 0; i < out.rows; ++i) {
    for (Index j = 0; j < out.cols; ++j) {
      for (Index k = 0; k < depth; ++k) {
        out(i, j) += (transpose == Transpose::left ? left(k, i) : left(i, k)) *
                     (transpose == Transpose::right ? right(j, k) : right(k, j));
      }
    }
  }
  return {{"out", out}};
}

Results SumRowsCase::reference() const {
  Table out = start.value_or(Table(sparse.rows(), table.cols));
  for (Index i = 0; i < sparse.rows(); ++i) {
    for (Index e = sparse.offsets[i]; e < sparse.offsets[i + 1]; ++e) {
      add_row(out, i, sparse.values(e), table, sparse.columns[e]);
    }
  }
  return {{"out", out}};
}

Results SpreadRowsCase::reference() const {
  Table out = start.value_or(Table(columns, in.cols));
  for (Index i = 0; i < sparse.rows(); ++i) {
    for (Index e = sparse.offsets[i]; e < sparse.offsets[i + 1]; ++e) {
      add_row(out, sparse.columns[e], sparse.values(e), in, i);
    }
  }
  return {{"out", out}};
}

Results ScatterCase::reference() const {
  Table scattered = table;
  for (Index i = 0; i < in.rows; ++i) add_row(scattered, rows[i], 1, in, i);
  return {{"table", scattered}};
}

Results JoinCase::reference() const {
  Table sums = zeros_like(out_gradient);
  Table out = sums;
  Table gradient = sums;
  Table first_gradient(first_rows.empty() ? 0 : first.rows, first.cols);
  for (Index i = 0; i < sums.rows; ++i) {
    const Index first_row = first_rows.empty() ? i : first_rows[i];
    if (first_row >= 0) add_row(sums, i, 1, first, first_row);
    if (!second_rows.empty() && second_rows[i] >= 0) add_row(sums, i, 1, second, second_rows[i]);
    const double length = unit ? std::sqrt(dot(sums, i, sums, i) + JoinedRows::kLengthFloor) : 1;
    add_row(out, i, 1 / length, sums, i);
    add_row(gradient, i, 1 / length, out_gradient, i);
    if (unit) add_row(gradient, i, -dot(out, i, out_gradient, i) / length, out, i);
    if (!first_rows.empty() && first_row >= 0) add_row(first_gradient, first_row, 1, gradient, i);
  }
  return {{"out", out}, {"sums gradient", gradient}, {"first gradient", first_gradient}};
}

Results TopKCase::reference() const {
  Table columns(scores.rows, k);
  Table values(scores.rows, k);
  Ids order(scores.cols);
  for (Index i = 0; i < scores.rows; ++i) {
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](Index j) { return std::pair(-scores(i, j), j); });
    for (Index j = 0; j < k; ++j) {
      columns(i, j) = order[j];
      values(i, j) = scores(i, order[j]);
    }
  }
  return {{"columns", columns}, {"values", values}};
}

Results AdamCase::reference() const {
  const double rate = settings.rate;
  const double beta1 = settings.beta1;
  const double beta2 = settings.beta2;
  const double correction1 = 1 - std::pow(beta1, settings.step);
  const double correction2 = 1 - std::pow(beta2, settings.step);
  Table p = values;
  Table m = mean;
  Table v = variance;
  SumRowsCase whole;
  whole.sparse = spread.value_or(Sparse{{0}, {}, Table()});
  whole.table = source;
  whole.start = Table(rows ? std::ssize(*rows) : gradient.rows, values.cols);
  std::ranges::copy(gradient.values, whole.start->values.begin());
  const Table sums = whole.reference().at("out");
  for (Index i = 0; i < sums.rows; ++i) {
    const Index row = rows ? (*rows)[i] : i;
    for (Index j = 0; j < sums.cols && row >= 0; ++j) {
      const double g = sums(i, j);
      m(row, j) = beta1 * m(row, j) + (1 - beta1) * g;
      v(row, j) = beta2 * v(row, j) + (1 - beta2) * g * g;
      p(row, j) = (1 - rate * settings.decay) * p(row, j) -
                  rate * (m(row, j) / correction1) / (std::sqrt(v(row, j) / correction2) + settings.epsilon);
    }
  }
  return {{"values", p}, {"mean", m}, {"variance", v}};
}

}  // namespace carl::test
