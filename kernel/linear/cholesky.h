// Solvers for sparse symmetric or Hermitian positive definite systems.
#pragma once

#include <complex>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "kernel/base/vec.h"
#include "kernel/linear/elimination.h"

namespace vix {

template <typename Scalar>
struct Entry {
  int row, column;
  Scalar value;
};
using MatrixEntry = Entry<double>;

// A sparse matrix, factorised once by the multifrontal method (Duff and Reid 1983) and solved for many right-hand
// sides. Both run on all cores, with sums in an order that only the pattern decides.
template <typename Scalar>
class Cholesky {
 public:
  static constexpr int kBlock = 8;

  // Entries at one place add up, and those above the diagonal are ignored. Empty if the matrix is singular.
  static std::optional<Cholesky> Factorize(int size, std::span<const Entry<Scalar>> entries);
  // For several matrices of one pattern. The plan must have a link for every entry off the diagonal.
  static std::optional<Cholesky> Factorize(std::shared_ptr<const Elimination> plan,
                                           std::span<const Entry<Scalar>> entries);

  int size() const { return plan_->size(); }
  // Replaces a right-hand side by the solution.
  void Solve(std::span<Scalar> values) const;
  // The same for kBlock real right-hand sides at once, stored row by row.
  void SolveBlock(std::span<double> values) const
    requires std::is_same_v<Scalar, double>;
  // The same for the two axes of points.
  void SolveAxes(std::span<Vec2> points) const
    requires std::is_same_v<Scalar, double>;
  // The product of a right-hand side, given as rows and values, with its solution. For few rows this costs far less
  // than a solve.
  double Compliance(std::span<const std::pair<int, double>> load) const
    requires std::is_same_v<Scalar, double>;

 private:
  std::shared_ptr<const Elimination> plan_ = std::make_shared<Elimination>();
  std::vector<Scalar> panels_;  // P A P' = L L'. L's diagonal is stored as its reciprocal.
};
using SparseCholesky = Cholesky<double>;

}  // namespace vix
