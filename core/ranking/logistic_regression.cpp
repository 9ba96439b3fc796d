#include "core/ranking/logistic_regression.h"

#include <deque>
#include <ranges>

#include "sampler/interruption.h"

namespace carl {
namespace {

double inner(const Eigen::MatrixXd& a, const Eigen::MatrixXd& b) {
  return a.cwiseProduct(b).sum();
}

/// A step that was taken, and what it did to the gradient.
struct Secant {
  Eigen::MatrixXd step;
  Eigen::MatrixXd change;
  double share = 0;
};

/// The gradient times the inverse Hessian that the secants suggest (Nocedal 1980).
Eigen::MatrixXd descent(Eigen::MatrixXd gradient, std::deque<Secant>& secants) {
  if (secants.empty()) return gradient / gradient.norm();
  for (Secant& one : secants | std::views::reverse) {
    one.share = inner(one.step, gradient) / inner(one.step, one.change);
    gradient -= one.share * one.change;
  }
  gradient *= inner(secants.back().step, secants.back().change) / secants.back().change.squaredNorm();
  for (const Secant& one : secants)
    gradient += (one.share - inner(one.change, gradient) / inner(one.step, one.change)) * one.step;
  return gradient;
}

}  // namespace

Eigen::MatrixXd minimise(const std::function<double(const Eigen::MatrixXd&, Eigen::MatrixXd&)>& function,
                         Eigen::MatrixXd start, double least_gain) {
  constexpr int kMostSteps = 1000;
  constexpr int kMostHalvings = 40;
  constexpr std::size_t kSecants = 10;
  Eigen::MatrixXd place = std::move(start);
  Eigen::MatrixXd gradient, next_gradient;
  double value = function(place, gradient);
  std::deque<Secant> secants;
  for (int steps = 0; steps < kMostSteps && gradient.norm() > 0; ++steps) {
    allow_interruption();
    Eigen::MatrixXd step = -descent(gradient, secants);
    double next = function(place + step, next_gradient);
    for (int halvings = 0; halvings < kMostHalvings && next > value + 1e-4 * inner(gradient, step);
         ++halvings) {
      step /= 2;
      next = function(place + step, next_gradient);
    }
    if (!(value - next > least_gain * value)) break;
    place += step;
    if (inner(step, next_gradient - gradient) > 0) secants.push_back({step, next_gradient - gradient});
    if (secants.size() > kSecants) secants.pop_front();
    gradient = next_gradient;
    value = next;
  }
  return place;
}

double log_loss(std::span<const int> classes, std::span<const double> importance, Eigen::MatrixXd& logits) {
  const Eigen::ArrayXXd shifted = logits.colwise() - Eigen::VectorXd(logits.rowwise().maxCoeff());
  logits = shifted.exp();
  const Eigen::ArrayXd sums = logits.rowwise().sum();
  double loss = 0;
  for (Eigen::Index row = 0; row < logits.rows(); ++row) {
    const double weight = importance.empty() ? 1 : importance[row];
    loss += weight * (std::log(sums[row]) - shifted(row, classes[row]));
    logits.row(row) *= weight / sums[row];
    logits(row, classes[row]) -= weight;
  }
  return loss;
}

}  // namespace carl
