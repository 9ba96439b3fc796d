// Logistic regression for two classes or more, as scikit-learn defines it.
#pragma once

#include <Eigen/Core>
#include <functional>
#include <span>
#include <vector>

namespace carl {

/// The place of the least value of a smooth and convex function, by L-BFGS from `start`. The function also
/// gives its gradient. The search ends once a step gains less than that share of the value.
Eigen::MatrixXd minimise(const std::function<double(const Eigen::MatrixXd&, Eigen::MatrixXd&)>& function,
                         Eigen::MatrixXd start, double least_gain);

/// Replaces logits by the gradient of their summed log loss, which it returns.
double log_loss(std::span<const int> classes, std::span<const double> importance, Eigen::MatrixXd& logits);

/// Examples are the rows of a dense or sparse matrix, and their classes are numbered from 0. Weights have a
/// column for each class, whose last row is its intercept.
template <class Examples>
struct LogisticRegression {
  const Examples& examples;
  std::span<const int> classes;
  int class_count = 2;
  double c = 1;
  std::span<const double> importance{};  ///< of each example; 1 if it is empty

  static Eigen::MatrixXd logits(const Eigen::MatrixXd& weights, const Examples& rows) {
    Eigen::MatrixXd sums(rows.rows(), weights.cols());
    // With few classes, products with vectors are far quicker than one with a matrix.
    for (Eigen::Index i = 0; i < weights.cols(); ++i) sums.col(i) = rows * weights.col(i).head(rows.cols());
    return sums.rowwise() + weights.row(rows.cols());
  }

  /// c times the summed log loss, plus half the squared weights. The intercepts are free.
  double loss(const Eigen::MatrixXd& weights, Eigen::MatrixXd& gradient) const {
    Eigen::MatrixXd errors = logits(weights, examples);
    const double sum = log_loss(classes, importance, errors);
    const auto slopes = weights.topRows(examples.cols());
    gradient.resizeLike(weights);
    for (Eigen::Index i = 0; i < weights.cols(); ++i)
      gradient.col(i) << c * (examples.transpose() * errors.col(i)) + slopes.col(i), c * errors.col(i).sum();
    return c * sum + slopes.squaredNorm() / 2;
  }

  /// The weights of least loss.
  [[nodiscard]] Eigen::MatrixXd fit(double least_gain = 1e-9) const {
    return minimise(
        [this](const Eigen::MatrixXd& at, Eigen::MatrixXd& gradient) { return loss(at, gradient); },
        Eigen::MatrixXd::Zero(examples.cols() + 1, class_count), least_gain);
  }
};

}  // namespace carl
