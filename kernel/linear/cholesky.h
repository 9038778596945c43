// Solvers for symmetric positive definite systems.
#pragma once

#include <optional>
#include <span>
#include <vector>

namespace vix {

struct MatrixEntry {
  int row, column;
  double value;
};

// A sparse matrix, factorised once and solved for many right-hand sides.
class SparseCholesky {
 public:
  static constexpr int kBlock = 8;

  // Entries at one place add up, and those above the diagonal are ignored. Empty if the matrix is singular.
  static std::optional<SparseCholesky> Factorize(int size, std::span<const MatrixEntry> entries);

  int size() const { return static_cast<int>(diagonal_.size()); }
  // Replaces a right-hand side by the solution.
  void Solve(std::span<double> values) const;
  // The same for kBlock right-hand sides at once, stored row by row.
  void SolveBlock(std::span<double> values) const;

 private:
  template <int Width>
  void SolveRows(std::span<double> values) const;

  // P A P' = L D L', with L's part below the diagonal stored by columns.
  std::vector<int> permutation_, column_start_, rows_;
  std::vector<double> lower_, diagonal_;
};

// Inverts a dense size-by-size matrix in place. Returns false if it is not positive definite.
bool InvertPositiveDefinite(int size, std::span<double> matrix);

}  // namespace vix
