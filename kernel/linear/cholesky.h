// Solvers for symmetric or Hermitian positive definite systems.
#pragma once

#include <complex>
#include <optional>
#include <span>
#include <vector>

namespace vix {

template <typename Scalar>
struct Entry {
  int row, column;
  Scalar value;
};
using MatrixEntry = Entry<double>;

// A sparse matrix, factorised once and solved for many right-hand sides.
template <typename Scalar>
class Cholesky {
 public:
  static constexpr int kBlock = 8;

  // Entries at one place add up, and those above the diagonal are ignored. Empty if the matrix is singular.
  static std::optional<Cholesky> Factorize(int size, std::span<const Entry<Scalar>> entries);

  int size() const { return static_cast<int>(diagonal_.size()); }
  // Replaces a right-hand side by the solution.
  void Solve(std::span<Scalar> values) const;
  // The same for kBlock real right-hand sides at once, stored row by row.
  void SolveBlock(std::span<double> values) const
    requires std::is_same_v<Scalar, double>;

 private:
  template <typename Row>
  void SolveRows(Row* values) const;

  // P A P' = L D L', with L's part below the diagonal stored by columns.
  std::vector<int> permutation_, column_start_, rows_;
  std::vector<Scalar> lower_;
  std::vector<double> diagonal_;
};
using SparseCholesky = Cholesky<double>;

// Inverts a dense size-by-size matrix in place. Returns false if it is not positive definite.
bool InvertPositiveDefinite(int size, std::span<double> matrix);

}  // namespace vix
