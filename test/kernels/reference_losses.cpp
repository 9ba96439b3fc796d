// The references of kernels/loss.h and kernels/skip_gram.h: one term of the loss at a time.
#include <algorithm>
#include <cmath>
#include <limits>

#include "test/kernels/cases.h"
#include "test/kernels/reference.h"

namespace carl::test {
namespace {

/// A row, and the table that collects its gradient.
struct Operand {
  const Table& vectors;
  Table& gradient;
  Index row;
};

double dot(const Operand& a, const Operand& b) {
  return dot(a.vectors, a.row, b.vectors, b.row);
}

/// Adds the gradients of slope * (a . b).
void through_dot(double slope, const Operand& a, const Operand& b) {
  add_row(a.gradient, a.row, slope, b.vectors, b.row);
  add_row(b.gradient, b.row, slope, a.vectors, a.row);
}

/// Returns -weight log sigmoid(sign a . b), and adds its gradients.
double logistic_term(double weight, double sign, const Operand& a, const Operand& b) {
  const double x = sign * dot(a, b);
  through_dot(-weight * sign * sigmoid(-x), a, b);
  return weight * minus_log_sigmoid(x);
}

double log_sum_exp(const std::vector<double>& values) {
  const double largest = std::ranges::max(values);
  double sum = 0;
  for (const double value : values) sum += std::exp(value - largest);
  return largest + std::log(sum);
}

/// Turns a skip-gram's gradient into its move.
Table damped_move(const SkipGramCase& test, Table gradient, const Ids& places) {
  Table uses(gradient.rows);
  for (const Index id : places) ++uses(id);
  for (Index i = 0; i < gradient.rows; ++i) {
    const double factor = -test.rate / std::max(1.0, uses(i) / test.max_uses);
    for (Index j = 0; j < gradient.cols; ++j) gradient(i, j) *= factor;
  }
  return gradient;
}

}  // namespace

Results TripletCase::reference() const {
  Table loss(1);
  Table gradient = zeros_like(vectors);
  const auto operand = [&](std::size_t place) { return Operand{vectors, gradient, triplets[place]}; };
  for (std::size_t t = 0; t < triplets.size(); t += 3) {
    loss(0) += logistic_term(scale, 1, operand(t), operand(t + 1));
    loss(0) += logistic_term(scale, -1, operand(t), operand(t + 2));
  }
  return {{"loss", loss}, {"vectors gradient", gradient}};
}

Results GaussianCase::reference() const {
  Table loss(1);
  Table vectors_gradient = start;
  Table encoded_gradient = zeros_like(encoded);
  for (Index i = 0; i < encoded.rows; ++i) {
    for (Index j = 0; j < encoded.cols; ++j) {
      const double difference = vectors(rows[i], j) - encoded(i, j);
      loss(0) += weights(i) * difference * difference;
      vectors_gradient(rows[i], j) += 2 * weights(i) * difference;
      encoded_gradient(i, j) = -2 * weights(i) * difference;
    }
  }
  return {{"loss", loss}, {"vectors gradient", vectors_gradient}, {"encoded gradient", encoded_gradient}};
}

Results SoftmaxCase::reference() const {
  Table loss(1);
  Table queries_gradient = zeros_like(queries);
  Table keys_gradient = zeros_like(keys.value_or(queries));
  const auto key = [&](Index j) {
    return keys ? Operand{*keys, keys_gradient, j} : Operand{queries, queries_gradient, j};
  };
  for (Index i = 0; i < queries.rows; ++i) {
    const Operand query{queries, queries_gradient, i};
    std::vector<double> logits(bias.rows);
    for (Index j = 0; j < bias.rows; ++j) logits[j] = dot(query, key(j)) / temperature + bias(j);
    if (!keys) logits[i] = -std::numeric_limits<double>::infinity();

    std::vector<double> slopes(bias.rows);
    for (Index t = targets.offsets[i]; t < targets.offsets[i + 1]; ++t) {
      const Index target = targets.columns[t];
      const auto end = std::ranges::upper_bound(groups, target);
      const double normaliser = log_sum_exp({logits.begin() + end[-1], logits.begin() + end[0]});
      loss(0) -= targets.values(t) * (logits[target] - normaliser);
      slopes[target] -= targets.values(t);
      for (Index j = end[-1]; j < end[0]; ++j)
        slopes[j] += targets.values(t) * std::exp(logits[j] - normaliser);
    }
    for (Index j = 0; j < bias.rows; ++j) through_dot(slopes[j] / temperature, query, key(j));
  }
  Results results{{"loss", loss}};
  if (!frozen_queries) results["queries gradient"] = queries_gradient;
  if (keys) results["keys gradient"] = keys_gradient;
  return results;
}

Results SkipGramCase::reference() const {
  const Table& context_table = contexts ? *contexts : centres;
  Table loss(1);
  Table centres_gradient = zeros_like(centres);
  Table contexts_gradient = zeros_like(context_table);
  const auto context = [&](Index id) { return Operand{context_table, contexts_gradient, id}; };
  for (Index s = 0; s + 1 < std::ssize(offsets); ++s) {
    for (Index i = offsets[s]; i < offsets[s + 1]; ++i) {
      const Operand centre{centres, centres_gradient, ids[i]};
      double total = 0;
      for (Index j = offsets[s]; j < offsets[s + 1]; ++j) {
        if (std::abs(i - j) > window || ids[i] == ids[j]) continue;
        const double weight = static_cast<double>(window + 1 - std::abs(i - j)) / window;
        loss(0) += logistic_term(weight, 1, centre, context(ids[j]));
        total += weight;
      }
      for (Index n = s * negative_count; n < (s + 1) * negative_count; ++n) {
        if (negatives[n] == ids[i]) continue;
        loss(0) += logistic_term(negative_weight * total, -1, centre, context(negatives[n]));
      }
    }
  }

  Ids context_places = ids;
  context_places.insert(context_places.end(), negatives.begin(), negatives.end());
  const Table contexts_move = damped_move(*this, contexts_gradient, context_places);
  Results results{{"centres move", damped_move(*this, centres_gradient, ids)}};
  if (contexts) {
    results["contexts move"] = contexts_move;
  } else {
    for (Index i = 0; i < centres.rows; ++i) add_row(results["centres move"], i, 1, contexts_move, i);
  }
  if (with_loss) results["loss"] = loss;
  return results;
}

}  // namespace carl::test
