#include "eval/classifier.h"

#include "core/ranking/logistic_regression.h"
#include "kernels/eigen_view.h"

namespace carl::eval {
namespace {

using Eigen::ArrayXd;
using Eigen::MatrixXd;
using Eigen::VectorXd;

/// Standardises features.
class Scaler {
 public:
  explicit Scaler(const HostMatrix& train) : mean_(train.cols), scale_(train.cols) {
    for (Index j = 0; j < train.cols; ++j) {
      const ArrayXd values = view(train).col(j).cast<double>();
      mean_[j] = values.mean();
      const bool constant = values.minCoeff() == values.maxCoeff();
      scale_[j] = constant ? 0 : 1 / std::sqrt((values - mean_[j]).square().mean());
    }
  }

  MatrixXd operator()(const HostMatrix& examples) const {
    MatrixXd scaled = view(examples).cast<double>();
    for (Index j = 0; j < examples.cols; ++j) scaled.col(j) = (scaled.col(j).array() - mean_[j]) * scale_[j];
    return scaled;
  }

 private:
  std::vector<double> mean_;
  std::vector<double> scale_;
};

}  // namespace

std::vector<double> logistic_margins(const Examples& train, const HostMatrix& test) {
  const Scaler scaler(train.features);
  const MatrixXd examples = scaler(train.features);
  std::vector<int> classes(examples.rows());
  std::fill_n(classes.begin(), train.positives, 1);
  // Each of two classes takes half of a weight, which halves the penalty.
  constexpr double kInversePenalty = 0.5;
  constexpr double kLeastGain = 1e-13;
  const LogisticRegression<MatrixXd> regression{examples, classes, 2, kInversePenalty};
  const MatrixXd logits = LogisticRegression<MatrixXd>::logits(regression.fit(kLeastGain), scaler(test));
  const VectorXd margins = logits.col(1) - logits.col(0);
  return {margins.begin(), margins.end()};
}

ClassScores score_margins(const std::vector<double>& margins, Index positives) {
  const std::span<const double> positive(margins.data(), positives);
  std::vector<double> negative(margins.begin() + positives, margins.end());
  std::ranges::sort(negative);
  double beaten = 0;
  for (const double margin : positive) {
    const auto ties = std::ranges::equal_range(negative, margin);
    beaten += (ties.begin() - negative.begin()) + std::ssize(ties) / 2.0;
  }
  const auto says_yes = [](double margin) { return margin > 0; };
  const double found = std::ranges::count_if(positive, says_yes);
  const double mistakes = positives - found + std::ranges::count_if(negative, says_yes);
  return {1 - mistakes / std::ssize(margins), 2 * found / (2 * found + mistakes),
          beaten / positives / std::ssize(negative)};
}

}  // namespace carl::eval
