// The reference of kernels/gru.h: one text and one token at a time.
#include <cmath>
#include <vector>

#include "test/kernels/cases.h"
#include "test/kernels/reference.h"

namespace carl::test {
namespace {

/// One token's values, each a single row.
struct Step {
  Index word;
  Table h;  ///< before the step
  Table z;
  Table r;
  Table reset;  ///< r * h
  Table n;
};

struct Gradients {
  Table input;
  Table recurrent;
  Table bias;
  Table words;
};

/// Adds the text's vector to out[text].
std::vector<Step> forward(const GruCase& gru, Index text, Table& out) {
  const Index dim = out.cols;
  const Index length = gru.offsets[text + 1] - gru.offsets[text];
  std::vector<Step> steps;
  Table h(1, dim);
  for (Index t = 0; t < length; ++t) {
    Step step{gru.tokens[gru.offsets[text] + t], h, h, h, h, h};
    const auto argument = [&](Index row, const Table& state) {
      return dot(gru.input, row, gru.words, step.word) + dot(gru.recurrent, row, state, 0) + gru.bias(row);
    };
    for (Index j = 0; j < dim; ++j) {
      step.z(0, j) = sigmoid(argument(j, step.h));
      step.r(0, j) = sigmoid(argument(dim + j, step.h));
      step.reset(0, j) = step.r(0, j) * step.h(0, j);
    }
    for (Index j = 0; j < dim; ++j) {
      step.n(0, j) = std::tanh(argument(2 * dim + j, step.reset));
      h(0, j) = step.z(0, j) * step.h(0, j) + (1 - step.z(0, j)) * step.n(0, j);
    }
    add_row(out, text, 1.0 / length, h, 0);
    steps.push_back(std::move(step));
  }
  return steps;
}

void backward(const GruCase& gru, Index text, const std::vector<Step>& steps, Gradients& gradients) {
  const Index dim = gru.recurrent.cols;
  Table after(1, dim);  // the gradient of the state after the step
  for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
    add_row(after, 0, 1.0 / steps.size(), gru.out_gradient, text);
    const auto through_argument = [&](Index row, double slope, const Table& state, Table& state_gradient) {
      add_row(gradients.input, row, slope, gru.words, step->word);
      add_row(gradients.words, step->word, slope, gru.input, row);
      add_row(gradients.recurrent, row, slope, state, 0);
      add_row(state_gradient, 0, slope, gru.recurrent, row);
      gradients.bias(row) += slope;
    };
    Table before(1, dim);
    Table reset(1, dim);
    for (Index j = 0; j < dim; ++j) {
      const double z = step->z(0, j);
      const double n = step->n(0, j);
      before(0, j) += after(0, j) * z;
      through_argument(j, after(0, j) * (step->h(0, j) - n) * z * (1 - z), step->h, before);
      through_argument(2 * dim + j, after(0, j) * (1 - z) * (1 - n * n), step->reset, reset);
    }
    for (Index j = 0; j < dim; ++j) {
      const double r = step->r(0, j);
      before(0, j) += reset(0, j) * r;
      through_argument(dim + j, reset(0, j) * step->h(0, j) * r * (1 - r), step->h, before);
    }
    after = before;
  }
}

}  // namespace

Results GruCase::reference() const {
  Table out(std::ssize(offsets) - 1, recurrent.cols);
  Gradients gradients{zeros_like(input), zeros_like(recurrent), zeros_like(bias), zeros_like(words)};
  for (Index text = 0; text < out.rows; ++text) {
    const std::vector<Step> steps = forward(*this, text, out);
    if (mode == GruMode::training) backward(*this, text, steps, gradients);
  }
  Results results{{"out", out}};
  if (mode == GruMode::inference) return results;
  results["input gradient"] = gradients.input;
  results["recurrent gradient"] = gradients.recurrent;
  results["bias gradient"] = gradients.bias;
  if (word_gradients) results["words gradient"] = gradients.words;
  return results;
}

}  // namespace carl::test
