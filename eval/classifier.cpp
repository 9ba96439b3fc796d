#include "eval/classifier.h"

#include <Eigen/Cholesky>

#include "kernels/eigen_view.h"

namespace carl::eval {
namespace {

using Eigen::ArrayXd;
using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr int kMaxSteps = 100;
constexpr int kMaxHalvings = 40;
constexpr double kTolerance = 1e-10;  // of the loss, as a share of it
constexpr Index kBlock = 1024;        // examples that join the Hessian at once

/// Makes examples into columns: standardised features, then a 1 for the intercept.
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
    MatrixXd columns = MatrixXd::Ones(examples.cols + 1, examples.rows);
    for (Index i = 0; i < examples.rows; ++i) {
      for (Index j = 0; j < examples.cols; ++j) columns(j, i) = (examples.row(i)[j] - mean_[j]) * scale_[j];
    }
    return columns;
  }

 private:
  std::vector<double> mean_;
  std::vector<double> scale_;
};

/// Newton's method, with the step halved until the loss falls. Each column of `x` has its label's sign.
VectorXd fit(const MatrixXd& x) {
  VectorXd penalty = VectorXd::Ones(x.rows());
  penalty[x.rows() - 1] = 0;
  const auto loss_at = [&](const VectorXd& w) {
    const ArrayXd margins = x.transpose() * w;
    return ((-margins).max(0) + (-margins.abs()).exp().log1p()).sum() + w.dot(penalty.cwiseProduct(w)) / 2;
  };
  VectorXd w = VectorXd::Zero(x.rows());
  double loss = loss_at(w);
  for (int steps = 0; steps < kMaxSteps; ++steps) {
    const VectorXd wrong = (1 + (x.transpose() * w).array().exp()).inverse();
    const VectorXd gradient = penalty.cwiseProduct(w) - x * wrong;
    const VectorXd spread = (wrong.array() * (1 - wrong.array())).sqrt();
    MatrixXd hessian = penalty.asDiagonal();
    for (Index first = 0; first < x.cols(); first += kBlock) {
      const Index count = std::min(kBlock, x.cols() - first);
      const MatrixXd block = x.middleCols(first, count) * spread.segment(first, count).asDiagonal();
      hessian.selfadjointView<Eigen::Lower>().rankUpdate(block);
    }
    VectorXd step = hessian.ldlt().solve(gradient);
    if (gradient.dot(step) <= kTolerance * loss) return w - step;
    for (int halvings = 0; halvings < kMaxHalvings && loss_at(w - step) > loss; ++halvings) step /= 2;
    w -= step;
    loss = loss_at(w);
  }
  throw std::runtime_error("the logistic regression did not converge");
}

}  // namespace

std::vector<double> logistic_margins(const Examples& train, const HostMatrix& test) {
  const Scaler scaler(train.features);
  MatrixXd x = scaler(train.features);
  x.rightCols(x.cols() - train.positives) *= -1;
  const VectorXd margins = scaler(test).transpose() * fit(x);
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
