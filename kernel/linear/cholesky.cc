#include "kernel/linear/cholesky.h"

#include <Eigen/Cholesky>
#include <Eigen/SparseCholesky>
#include <array>

#include "kernel/base/parallel.h"

namespace vix {

std::optional<SparseCholesky> SparseCholesky::Factorize(int size, std::span<const MatrixEntry> entries) {
  SparseCholesky factor;
  if (size == 0) return factor;
  std::vector<Eigen::Triplet<double>> triplets;
  triplets.reserve(entries.size());
  for (const MatrixEntry& entry : entries) {
    if (entry.row >= entry.column) triplets.emplace_back(entry.row, entry.column, entry.value);
  }
  Eigen::SparseMatrix<double> matrix(size, size);
  matrix.setFromTriplets(triplets.begin(), triplets.end());
  const Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> solver(matrix);
  if (solver.info() != Eigen::Success) return std::nullopt;
  const Eigen::VectorXd diagonal = solver.vectorD();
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

// Eigen solves one column at a time, and so reads the factor once for each. This reads it once for a block.
template <int Width>
void SparseCholesky::SolveRows(std::span<double> values) const {
  using Row = Eigen::Array<double, Width, 1>;
  std::vector<Row> x(size());
  for (int i = 0; i < size(); ++i) x[permutation_[i]] = Row::Map(&values[static_cast<size_t>(Width) * i]);
  for (int i = 0; i < size(); ++i) {
    const Row pivot = x[i];
    if ((pivot == 0).all()) continue;
    for (int k = column_start_[i]; k < column_start_[i + 1]; ++k) x[rows_[k]] -= lower_[k] * pivot;
  }
  for (int i = size(); i-- > 0;) {
    Row sum = x[i] / diagonal_[i];
    for (int k = column_start_[i]; k < column_start_[i + 1]; ++k) sum -= lower_[k] * x[rows_[k]];
    x[i] = sum;
  }
  for (int i = 0; i < size(); ++i) Row::Map(&values[static_cast<size_t>(Width) * i]) = x[permutation_[i]];
}

void SparseCholesky::Solve(std::span<double> values) const { SolveRows<1>(values); }
void SparseCholesky::SolveBlock(std::span<double> values) const { SolveRows<kBlock>(values); }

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
