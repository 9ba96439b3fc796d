// Logistic regression for several classes, as scikit-learn defines it, and the scores of its answers.
#pragma once

#include <Eigen/Core>
#include <span>
#include <vector>

namespace carl::eval {

/// Examples are rows, and their classes are numbered from 0. Weights have a column for each class, whose last
/// row is its intercept.
struct Multinomial {
  const Eigen::MatrixXd& examples;
  std::span<const int> classes;
  int class_count = 0;
  double c = 1;

  /// c times the summed log loss, plus half the squared weights. The intercepts are free.
  double loss(const Eigen::MatrixXd& weights, Eigen::MatrixXd& gradient) const;
  /// The weights of least loss, by L-BFGS.
  [[nodiscard]] Eigen::MatrixXd fit() const;
};

std::vector<int> likeliest_classes(const Eigen::MatrixXd& weights, const Eigen::MatrixXd& examples);

struct F1 {
  double macro = 0;  ///< the mean over the classes that are right or guessed for some example
  double micro = 0;  ///< with one class for each example, the share of right guesses
};

F1 f1_of(std::span<const int> right, std::span<const int> guessed);

}  // namespace carl::eval
