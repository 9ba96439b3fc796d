#include "core/ranking/scorer_fit.h"

#include <cmath>

#include "core/model/vector_math.h"

namespace carl {
namespace {

Input as_input(const HostMatrix& matrix) {
  return {matrix.values.data(), matrix.rows, matrix.cols};
}

Output as_output(HostMatrix& matrix) {
  return {matrix.values.data(), matrix.rows, matrix.cols};
}

/// The fit sees each feature as (value - mean) / spread.
struct Standard {
  explicit Standard(std::span<const Example* const> examples)
      : means(examples.front()->features.cols), spreads(means.size()) {
    constexpr double kLeastVariance = 0.01;  // so that a feature which hardly varies gets no huge weight
    std::vector<double> sums(means.size());
    std::vector<double> squares(means.size());
    Index count = 0;
    for (const Example* example : examples) {
      for (Index row = 0; row < example->features.rows; ++row, ++count) {
        for (std::size_t i = 0; const double value : example->features.row(row)) {
          sums[i] += value;
          squares[i++] += value * value;
        }
      }
    }
    for (std::size_t i = 0; i < means.size(); ++i) {
      const double mean = sums[i] / count;
      means[i] = static_cast<float>(mean);
      spreads[i] = static_cast<float>(std::sqrt(squares[i] / count - mean * mean + kLeastVariance));
    }
  }

  /// Makes weights on the standard features act on the plain ones.
  void undo(HostMatrix& weights) const {
    for (Index unit = 0; unit < weights.rows; ++unit) {
      const std::span<float> row = weights.row(unit);
      for (std::size_t i = 0; i < means.size(); ++i) {
        row[i] /= spreads[i];
        row.back() -= row[i] * means[i];
      }
    }
  }

  std::vector<float> means, spreads;
};

std::vector<ExampleBatch> make_batches(std::span<const Example* const> examples, const Standard& standard) {
  constexpr Index kBatch = 16;
  const Index features = std::ssize(standard.means);
  std::vector<ExampleBatch> batches(divide_up(std::ssize(examples), kBatch), {{0, features + 1}});
  for (std::size_t e = 0; const Example* example : examples) {
    ExampleBatch& batch = batches[e++ % batches.size()];
    const Index first = batch.features.rows;
    batch.ends.push_back(batch.features.rows += example->features.rows);
    batch.features.values.resize(batch.features.rows * batch.features.cols, 1);
    for (Index row = 0; row < example->features.rows; ++row) {
      for (Index i = 0; i < features; ++i)
        batch.features.row(first + row)[i] =
            (example->features.row(row)[i] - standard.means[i]) / standard.spreads[i];
    }
    batch.targets.insert(batch.targets.end(), example->targets.begin(), example->targets.end());
    batch.offsets.insert(batch.offsets.end(), example->offsets.begin(), example->offsets.end());
  }
  return batches;
}

/// Adam's state for one list of parameters.
class Moments {
 public:
  explicit Moments(std::size_t size) : first_(size), second_(size) {}

  void step(std::span<float> values, std::span<const float> gradient, float rate) {
    constexpr float kFirst = 0.9F;
    constexpr float kSecond = 0.99F;
    ++steps_;
    rate *= std::sqrt(1 - std::pow(kSecond, steps_)) / (1 - std::pow(kFirst, steps_));
    for (std::size_t i = 0; i < values.size(); ++i) {
      first_[i] += (1 - kFirst) * (gradient[i] - first_[i]);
      second_[i] += (1 - kSecond) * (gradient[i] * gradient[i] - second_[i]);
      values[i] -= rate * first_[i] / (std::sqrt(second_[i]) + 1e-3F);
    }
  }

 private:
  std::vector<float> first_, second_;
  float steps_ = 0;
};

}  // namespace

double scorer_loss(Backend& backend, const Scorer& scorer, const ExampleBatch& batch, Scorer& gradient) {
  const Index hidden = std::ssize(scorer.output);
  // A row for each unit, so that every loop runs along the candidates.
  HostMatrix units = HostMatrix::zeros(1 + hidden, batch.features.rows);
  backend.multiply(as_input(scorer.weights), as_input(batch.features), Transpose::right, as_output(units),
                   Write::overwrite);
  const std::span<float> scores = units.row(0);
  add_scaled(scores, 1, batch.offsets);
  for (Index unit = 0; unit < hidden; ++unit) {
    for (float& value : units.row(1 + unit)) value = std::max(value, 0.0F);
    add_scaled(scores, scorer.output[unit], units.row(1 + unit));
  }

  // From here on, `units` holds the loss's slope at each unit.
  double loss = 0;
  for (Index begin = 0; const Index end : batch.ends) {
    const float top = *std::max_element(scores.begin() + begin, scores.begin() + end);
    float sum = 0;
    float weight = 0;
    for (Index i = begin; i < end; ++i) {
      weight += batch.targets[i];
      loss -= batch.targets[i] * (scores[i] - top);
      sum += scores[i] = std::exp(std::max(scores[i] - top, -30.0F));
    }
    loss += weight * std::log(sum);
    for (; begin < end; ++begin) scores[begin] = weight / sum * scores[begin] - batch.targets[begin];
  }
  gradient.output.resize(hidden);
  for (Index unit = 0; unit < hidden; ++unit) {
    float* const active = units.row(1 + unit).data();
    const float output = scorer.output[unit];
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (Index i = 0; i < units.cols; ++i) {
      const float slope = scores[i] * output;
      sum += scores[i] * active[i];
      active[i] = active[i] > 0 ? slope : 0;
    }
    gradient.output[unit] = sum;
  }
  gradient.weights = HostMatrix::zeros(scorer.weights.rows, scorer.weights.cols);
  backend.multiply(as_input(units), as_input(batch.features), Transpose::none, as_output(gradient.weights),
                   Write::overwrite);
  return loss;
}

Scorer fit_scorer(Backend& backend, std::span<const Example* const> examples, std::span<const float> start,
                  std::span<const float> precisions, RandomKey key) {
  constexpr Index kHidden = 15;
  constexpr Index kEpochs = 15;
  constexpr float kRate = 0.015F;
  const float hidden_precision = precisions.back() / 8;  // of a normal prior around zero

  const Standard standard(examples);
  const std::vector<ExampleBatch> batches = make_batches(examples, standard);
  Scorer scorer{{}, HostMatrix::zeros(1 + kHidden, std::ssize(start) + 1), std::vector<float>(kHidden)};
  std::vector<float> centre(scorer.weights.cols);
  for (std::size_t i = 0; i < start.size(); ++i)
    centre[i] = scorer.weights.row(0)[i] = start[i] * standard.spreads[i];
  Random random(key);
  for (Index unit = 0; unit < kHidden; ++unit) {
    for (float& weight : scorer.weights.row(1 + unit))
      weight = (2 * random.uniform() - 1) / std::sqrt(centre.size());
    scorer.output[unit] = unit % 2 == 0 ? 0.1F : -0.1F;
  }

  Moments of_weights(scorer.weights.values.size());
  Moments of_output(kHidden);
  Scorer gradient;
  const Index steps = kEpochs * std::ssize(batches);
  const float share = 1.0F / batches.size();
  for (Index step = 0; step < steps; ++step) {
    scorer_loss(backend, scorer, batches[step % batches.size()], gradient);
    for (std::size_t i = 0; i < start.size(); ++i)
      gradient.weights.row(0)[i] += share * precisions[i] * (scorer.weights.row(0)[i] - centre[i]);
    for (Index unit = 1; unit <= kHidden; ++unit)
      add_scaled(gradient.weights.row(unit), share * hidden_precision, scorer.weights.row(unit));
    add_scaled(gradient.output, share * hidden_precision, scorer.output);
    const float rate = kRate * (steps - step) / steps;
    of_weights.step(scorer.weights.values, gradient.weights.values, rate);
    of_output.step(scorer.output, gradient.output, rate);
  }
  standard.undo(scorer.weights);
  return scorer;
}

}  // namespace carl
