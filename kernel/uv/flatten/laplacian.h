#pragma once

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "kernel/uv/chart/elements.h"

namespace vix::charting {

// A connected patch's Laplacian, for forces that sum to nothing. The first vertex stays at the origin.
class Laplacian {
 public:
  static std::optional<Laplacian> Factorize(const SolverPlan& plan, std::vector<MatrixEntry> entries) {
    entries.push_back({0, 0, 1});
    std::optional<SparseCholesky> factor = SparseCholesky::Factorize(plan, entries);
    if (!factor) return std::nullopt;
    return Laplacian(*std::move(factor));
  }

  void Solve(std::span<Vec2> forces) const { factor_.SolveAxes(forces); }

 private:
  explicit Laplacian(SparseCholesky factor) : factor_(std::move(factor)) {}

  SparseCholesky factor_;
};

}  // namespace vix::charting
