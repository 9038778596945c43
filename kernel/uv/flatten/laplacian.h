#pragma once

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "kernel/base/vec.h"
#include "kernel/linear/cholesky.h"

namespace vix::charting {

// Replaces the right-hand sides of both axes by their solutions.
inline void SolveAxes(const SparseCholesky& factor, std::span<Vec2> points) {
  std::vector<double> values(points.size());
  for (const int axis : {0, 1}) {
    for (int i = 0; i < points.size(); ++i) values[i] = points[i][axis];
    factor.Solve(values);
    for (int i = 0; i < points.size(); ++i) points[i][axis] = values[i];
  }
}

// A connected patch's Laplacian, for forces that sum to nothing. The first vertex stays at the origin.
class Laplacian {
 public:
  static std::optional<Laplacian> Factorize(size_t size, std::vector<MatrixEntry> entries) {
    entries.push_back({0, 0, 1});
    std::optional<SparseCholesky> factor = SparseCholesky::Factorize(static_cast<int>(size), entries);
    if (!factor) return std::nullopt;
    return Laplacian(*std::move(factor));
  }

  void Solve(std::span<Vec2> forces) const { SolveAxes(factor_, forces); }

 private:
  explicit Laplacian(SparseCholesky factor) : factor_(std::move(factor)) {}

  SparseCholesky factor_;
};

}  // namespace vix::charting
