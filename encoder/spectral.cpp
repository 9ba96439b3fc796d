#include "encoder/spectral.h"

#include <Eigen/Eigenvalues>

#include "kernels/batch_upload.h"
#include "kernels/eigen_view.h"
#include "sampler/interruption.h"

namespace carl {
namespace {

constexpr Index kOversampling = 16;
constexpr int kIterations = 4;
/// An even sample of a larger corpus gives the same leading directions.
constexpr Index kMaxSvdEntries = 10'000'000;
/// A direction with less than this share of the top one's energy is lost in the rounding of fp32 sums.
constexpr double kNegligible = 1e-6;

/// The principal axes of a tall matrix's rows, strongest first, as the columns of a square matrix. Each is
/// scaled by (the sum of squares along it)^power.
HostMatrix principal_axes(Backend& backend, Input rows, double power) {
  const Buffer<float> gram(backend, rows.cols, rows.cols);
  backend.multiply(rows, rows, Transpose::left, gram.matrix(), Write::overwrite);
  HostMatrix axes = to_host(backend, gram.matrix());
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(view(axes).cast<double>());
  for (Index axis = 0; axis < axes.cols; ++axis) {
    const Index rising = axes.cols - 1 - axis;
    const double energy = solver.eigenvalues()[rising];
    const double scale =
        energy > kNegligible * solver.eigenvalues()[axes.cols - 1] ? std::pow(energy, power) : 0;
    view(axes).col(axis) = (solver.eigenvectors().col(rising) * scale).cast<float>();
  }
  return axes;
}

Buffer<float> times(Backend& backend, Input rows, const HostMatrix& square) {
  Buffer<float> product(backend, rows.rows, rows.cols);
  backend.multiply(rows, to_device(backend, square).matrix(), Transpose::none, product.matrix(),
                   Write::overwrite);
  return product;
}

Buffer<float> orthonormal_columns(Backend& backend, Input matrix) {
  return times(backend, matrix, principal_axes(backend, matrix, -0.5));
}

/// An eigensolver's signs follow the rounding of its input. A column's sum of cubes hardly moves with that.
void fix_signs(HostMatrix& matrix) {
  Eigen::RowVectorXd skew = Eigen::RowVectorXd::Zero(matrix.cols);
  for (Index row = 0; row < matrix.rows; ++row)
    skew.array() += view(matrix).row(row).cast<double>().array().cube();
  const Eigen::RowVectorXf signs = skew.unaryExpr([](double sum) { return sum < 0 ? -1.0F : 1.0F; });
  view(matrix).array().rowwise() *= signs.array();
}

HostMatrix leading_columns(Backend& backend, Input matrix, Index count) {
  const HostMatrix all = to_host(backend, matrix);
  HostMatrix leading = HostMatrix::zeros(all.rows, count);
  view(leading).leftCols(std::min(count, all.cols)) = view(all).leftCols(std::min(count, all.cols));
  fix_signs(leading);
  return leading;
}

/// The texts that the SVD takes.
std::vector<Index> sample_of(const Bags& bags) {
  std::vector<Index> texts;
  for (Index text = 0; text < bags.size(); text += 1 + std::ssize(bags.values) / kMaxSvdEntries) {
    if (!bags[text].empty()) texts.push_back(text);
  }
  return texts;
}

ScratchNeed svd_scratch(Index entries, Index dim) {
  return {.dim = dim + kOversampling, .summed_entries = entries, .spread_entries = entries};
}

}  // namespace

HostMatrix with_width(Backend& backend, HostMatrix vectors, Index dim) {
  if (vectors.cols == dim) return vectors;
  const Buffer<float> rows = to_device(backend, vectors);
  return leading_columns(
      backend, times(backend, rows.matrix(), principal_axes(backend, rows.matrix(), 0)).matrix(), dim);
}

void whiten(Backend& backend, HostMatrix& vectors) {
  // Row by row, as a column of a tall matrix would take a cache line for each value.
  Eigen::RowVectorXd sum = Eigen::RowVectorXd::Zero(vectors.cols);
  for (Index row = 0; row < vectors.rows; ++row) sum += view(vectors).row(row).cast<double>();
  const Eigen::RowVectorXf mean = (sum / vectors.rows).cast<float>();
  view(vectors).rowwise() -= mean;
  vectors = to_host(backend, orthonormal_columns(backend, to_device(backend, vectors).matrix()).matrix());
  fix_signs(vectors);
  view(vectors) *= std::sqrt(static_cast<float>(vectors.rows));
}

HostMatrix svd_word_vectors(Backend& backend, const Bags& bags, Index words, Index dim, RandomKey key) {
  StagedSparse matrix;
  matrix.clear();
  for (const Index text : sample_of(bags)) {
    for (const auto [word, weight] : bags[text]) matrix.add(word, weight);
    matrix.end_row();
  }
  const ReservedScratch scratch(backend, svd_scratch(std::ssize(matrix.columns.host), dim));
  BatchUpload upload(backend);
  upload.deliver(matrix);

  Buffer<float> basis = random_matrix(backend, words, dim + kOversampling, 1, key);
  const Buffer<float> texts(backend, matrix.device().rows(), dim + kOversampling);
  backend.sum_rows(matrix.device(), basis.matrix(), texts.matrix(), Write::overwrite);
  for (int iteration = 0; iteration < kIterations; ++iteration) {
    allow_interruption();
    // Made orthonormal on both sides: one Gram matrix of both products would span more than fp32 can hold.
    backend.spread_rows(matrix.device(), orthonormal_columns(backend, texts.matrix()).matrix(),
                        basis.matrix(), Write::overwrite);
    basis = orthonormal_columns(backend, basis.matrix());
    backend.sum_rows(matrix.device(), basis.matrix(), texts.matrix(), Write::overwrite);
  }
  return leading_columns(
      backend, times(backend, basis.matrix(), principal_axes(backend, texts.matrix(), 0)).matrix(), dim);
}

Index svd_bytes(const Backend& backend, const Bags& bags, Index words, Index dim) {
  const std::vector<Index> sample = sample_of(bags);
  const Index texts = std::ssize(sample);
  Index entries = 0;
  for (const Index text : sample) entries += std::ssize(bags[text]);
  // It holds a matrix for each side, and rotates one of them at a time.
  const Index width = dim + kOversampling;
  const Index dense =
      float_bytes(std::min(texts, words), width) + rotation_bytes(std::max(texts, words), width);
  return BatchUpload::bytes_for({texts + 1, entries, entries}) + dense +
         backend.scratch_bytes(svd_scratch(entries, dim));
}

Index rotation_bytes(Index rows, Index cols) {
  return float_bytes(2 * rows + cols, cols);
}

}  // namespace carl
