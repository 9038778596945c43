#include "kernel/linear/cholesky.h"

#include <Eigen/Cholesky>
#include <Eigen/SparseCholesky>

#include "kernel/base/parallel.h"

namespace vix {
namespace {

using BlockRow = Eigen::Array<double, SparseCholesky::kBlock, 1, Eigen::DontAlign>;

bool IsZero(const BlockRow& row) { return (row == 0).all(); }
bool IsZero(const std::complex<double>& value) { return value == 0.0; }

}  // namespace

template <typename Scalar>
std::optional<Cholesky<Scalar>> Cholesky<Scalar>::Factorize(int size, std::span<const Entry<Scalar>> entries) {
  Cholesky factor;
  if (size == 0) return factor;
  std::vector<Eigen::Triplet<Scalar>> triplets;
  triplets.reserve(entries.size());
  for (const Entry<Scalar>& entry : entries) {
    if (entry.row >= entry.column) triplets.emplace_back(entry.row, entry.column, entry.value);
  }
  Eigen::SparseMatrix<Scalar> matrix(size, size);
  matrix.setFromTriplets(triplets.begin(), triplets.end());
  const Eigen::SimplicialLDLT<Eigen::SparseMatrix<Scalar>> solver(matrix);
  if (solver.info() != Eigen::Success) return std::nullopt;
  const Eigen::VectorXd diagonal = solver.vectorD().real();
  if (!diagonal.allFinite() || diagonal.minCoeff() <= 0) return std::nullopt;

  const auto& lower = solver.matrixL().nestedExpression();
  const auto& permutation = solver.permutationP().indices();
  factor.permutation_.assign(permutation.begin(), permutation.end());
  factor.column_start_.assign(lower.outerIndexPtr(), lower.outerIndexPtr() + size + 1);
  factor.rows_.assign(lower.innerIndexPtr(), lower.innerIndexPtr() + factor.column_start_.back());
  factor.lower_.assign(lower.valuePtr(), lower.valuePtr() + factor.column_start_.back());
  factor.diagonal_.assign(diagonal.begin(), diagonal.end());
  return factor;
}

// Eigen solves one column at a time, and so reads the factor once for each. This reads it once for a whole row.
template <typename Scalar>
template <typename Row>
void Cholesky<Scalar>::SolveRows(Row* values) const {
  std::vector<Row> x(size());
  for (int i = 0; i < size(); ++i) x[permutation_[i]] = values[i];
  for (int i = 0; i < size(); ++i) {
    const Row pivot = x[i];
    if (IsZero(pivot)) continue;
    for (int k = column_start_[i]; k < column_start_[i + 1]; ++k) x[rows_[k]] -= lower_[k] * pivot;
  }
  for (int i = size(); i-- > 0;) {
    Row sum = (1 / diagonal_[i]) * x[i];
    for (int k = column_start_[i]; k < column_start_[i + 1]; ++k) sum -= Eigen::numext::conj(lower_[k]) * x[rows_[k]];
    x[i] = sum;
  }
  for (int i = 0; i < size(); ++i) values[i] = x[permutation_[i]];
}

template <typename Scalar>
void Cholesky<Scalar>::Solve(std::span<Scalar> values) const {
  SolveRows(values.data());
}

template <typename Scalar>
void Cholesky<Scalar>::SolveBlock(std::span<double> values) const
  requires std::is_same_v<Scalar, double>
{
  SolveRows(reinterpret_cast<BlockRow*>(values.data()));
}

template class Cholesky<double>;
template class Cholesky<std::complex<double>>;

bool InvertPositiveDefinite(int size, std::span<double> matrix) {
  Eigen::Map<Eigen::MatrixXd> inverse(matrix.data(), size, size);
  const Eigen::LLT<Eigen::MatrixXd> factor(inverse);
  if (factor.info() != Eigen::Success) return false;
  // From the diagonal down, a block of columns depends only on the factor's trailing corner.
  ParallelChunks(size, 48, [&](int begin, int end) {
    const auto lower = factor.matrixLLT().bottomRightCorner(size - begin, size - begin).triangularView<Eigen::Lower>();
    Eigen::MatrixXd columns = Eigen::MatrixXd::Identity(size - begin, end - begin);
    lower.solveInPlace(columns);
    lower.transpose().solveInPlace(columns);
    inverse.block(begin, begin, size - begin, end - begin) = columns;
  });
  for (int column = 0; column < size; ++column) {
    for (int row = 0; row < column; ++row) inverse(row, column) = inverse.coeff(column, row);
  }
  return true;
}

}  // namespace vix
