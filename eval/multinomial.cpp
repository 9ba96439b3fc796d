#include "eval/multinomial.h"

#include <deque>
#include <map>
#include <ranges>

namespace carl::eval {
namespace {

Eigen::MatrixXd logits_of(const Eigen::MatrixXd& weights, const Eigen::MatrixXd& examples) {
  return (examples * weights.topRows(examples.cols())).rowwise() + weights.row(examples.cols());
}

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

double Multinomial::loss(const Eigen::MatrixXd& weights, Eigen::MatrixXd& gradient) const {
  Eigen::ArrayXXd logits = logits_of(weights, examples);
  logits.colwise() -= Eigen::ArrayXd(logits.rowwise().maxCoeff());
  Eigen::ArrayXXd errors = logits.exp();
  const Eigen::ArrayXd sums = errors.rowwise().sum();
  errors.colwise() /= sums;
  double log_loss = sums.log().sum();
  for (Eigen::Index row = 0; row < examples.rows(); ++row) {
    log_loss -= logits(row, classes[row]);
    errors(row, classes[row]) -= 1;
  }
  const auto slopes = weights.topRows(examples.cols());
  gradient.resizeLike(weights);
  gradient << c * examples.transpose() * errors.matrix() + slopes, c * errors.matrix().colwise().sum();
  return c * log_loss + slopes.squaredNorm() / 2;
}

Eigen::MatrixXd Multinomial::fit() const {
  constexpr int kMostSteps = 1000;
  constexpr int kMostHalvings = 40;
  constexpr std::size_t kSecants = 10;
  constexpr double kLeastGain = 1e-9;  // of the loss, as a share of it
  Eigen::MatrixXd weights = Eigen::MatrixXd::Zero(examples.cols() + 1, class_count);
  Eigen::MatrixXd gradient, next_gradient;
  double value = loss(weights, gradient);
  std::deque<Secant> secants;
  for (int steps = 0; steps < kMostSteps && gradient.norm() > 0; ++steps) {
    Eigen::MatrixXd step = -descent(gradient, secants);
    double next = loss(weights + step, next_gradient);
    for (int halvings = 0; halvings < kMostHalvings && next > value + 1e-4 * inner(gradient, step);
         ++halvings)
      next = loss(weights + (step /= 2), next_gradient);
    if (!(value - next > kLeastGain * value)) break;
    weights += step;
    if (inner(step, next_gradient - gradient) > 0) secants.push_back({step, next_gradient - gradient});
    if (secants.size() > kSecants) secants.pop_front();
    gradient = next_gradient;
    value = next;
  }
  return weights;
}

std::vector<int> likeliest_classes(const Eigen::MatrixXd& weights, const Eigen::MatrixXd& examples) {
  const Eigen::MatrixXd logits = logits_of(weights, examples);
  std::vector<int> classes(logits.rows());
  for (Eigen::Index row = 0; row < logits.rows(); ++row) logits.row(row).maxCoeff(&classes[row]);
  return classes;
}

F1 f1_of(std::span<const int> right, std::span<const int> guessed) {
  struct Tally {
    double hits = 0;
    double mentions = 0;
  };
  std::map<int, Tally> tallies;
  for (std::size_t i = 0; i < right.size(); ++i) {
    tallies[right[i]].hits += right[i] == guessed[i] ? 1 : 0;
    ++tallies[right[i]].mentions;
    ++tallies[guessed[i]].mentions;
  }
  F1 f1;
  for (const auto& [number, tally] : tallies) {
    f1.macro += 2 * tally.hits / tally.mentions / std::ssize(tallies);
    f1.micro += tally.hits / std::ssize(right);
  }
  return f1;
}

}  // namespace carl::eval
