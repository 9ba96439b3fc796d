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

Results GatherScatterCase::reference() const {
  Table gathered(std::ssize(rows), table.cols);
  Table scattered = table;
  for (Index i = 0; i < gathered.rows; ++i) {
    add_row(gathered, i, 1, table, rows[i]);
    if (in) add_row(scattered, rows[i], 1, *in, i);
  }
  return {{"gathered", gathered}, {"table", scattered}};
}

Results NormaliseCase::reference() const {
  Table out = zeros_like(in);
  Table gradient = zeros_like(in);
  for (Index i = 0; i < in.rows; ++i) {
    const double length = std::sqrt(dot(in, i, in, i) + Backend::kLengthFloor);
    add_row(out, i, 1 / length, in, i);
    add_row(gradient, i, 1 / length, out_gradient, i);
    add_row(gradient, i, -dot(out, i, out_gradient, i) / length, out, i);
  }
  return {{"out", out}, {"in gradient", gradient}};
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
  for (Index i = 0; i < gradient.rows; ++i) {
    const Index row = rows ? (*rows)[i] : i;
    for (Index j = 0; j < gradient.cols; ++j) {
      const double g = gradient(i, j);
      m(row, j) = beta1 * m(row, j) + (1 - beta1) * g;
      v(row, j) = beta2 * v(row, j) + (1 - beta2) * g * g;
      p(row, j) = (1 - rate * settings.decay) * p(row, j) -
                  rate * (m(row, j) / correction1) / (std::sqrt(v(row, j) / correction2) + settings.epsilon);
    }
  }
  return {{"values", p}, {"mean", m}, {"variance", v}};
}

}  // namespace carl::test
