// A map of the surface onto the plane under which the integer grid pulls back to a quad mesh.
#pragma once

#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "kernel/linear/cholesky.h"
#include "kernel/linear/rounding.h"
#include "kernel/remesh/seamless_layout.h"

namespace vix {

// The map may fold or vanish in places. Coordinates are multiples of 2^-16, so sums and areas of them are exact.
struct GridMap {
  // For each half-edge with a face: where From(h) lies in that face's chart, and the quarter turns from that chart to
  // the one across the edge.
  std::vector<Vec2> corner;
  std::vector<int> turn;
  double cells = 0;
};

// Finds maps whose gradients come nearest, by least squares, to a cross field with given quad sizes. The real
// variables are eliminated once, so that a map for another count costs little more than a rounding.
class GridMapSolver {
 public:
  // Fails if the field has too many singularities.
  static absl::StatusOr<GridMapSolver> Create(const HalfEdgeMesh& mesh, const TangentFrames& frames,
                                              const CrossField& field, std::span<const Vec2> sizes);

  // Of several roundings, the one that has `quads` cells, give or take `slack`, with the least folding.
  GridMap Solve(double quads, double slack);

 private:
  // One face's part in the energy.
  struct Element {
    std::array<int, 3> corners;
    std::array<Vec2, 3> gradient;  // Of each corner's hat function, along the cross's arms.
    Vec2 size;
    double weight;    // Its area, in quads.
    double firmness;  // How much more a turn away from the cross costs here than elsewhere.

    double ArmWeight(int coordinate, int arm) const;
  };
  struct Coverage {
    double cells = 0, harm = 0;
  };

  GridMapSolver(const HalfEdgeMesh& mesh, const TangentFrames& frames, const CrossField& field,
                std::span<const Vec2> sizes);

  void AddEntries(const Element& element, std::vector<MatrixEntry>& entries) const;
  std::shared_ptr<const Elimination> PlanRealPart() const;
  absl::Status Factorize();
  absl::Status FindCovariance();
  void Stretch(const Element& element, int coordinate, double share);
  void FindOptimum();
  void Relax();
  std::vector<double> Complete(std::span<const double> unknowns, double scale) const;
  std::array<Vec2, 2> Jacobian(const Element& element, std::span<const double> values) const;
  Coverage Cover(std::span<const double> values) const;
  std::vector<double> ScaledOptimum(double scale) const;
  bool PlanRounding(double scale, double tolerance);
  std::vector<double> BestRounding(double quads, double slack);

  const HalfEdgeMesh* mesh_;
  SeamlessLayout layout_;
  std::vector<int> turn_;
  std::vector<Element> elements_;
  // The matrix in three parts: real by real, factorised; real by integer; and integer by integer.
  SparseCholesky real_;
  std::vector<MatrixEntry> mixed_, integer_;
  std::vector<double> covariance_;  // Of the unknowns, with the real variables free.
  std::vector<double> right_side_, optimum_;
  std::vector<LowerBound> bounds_;
  std::optional<Rounding> rounding_;
  double planned_scale_ = 0;
};

}  // namespace vix
