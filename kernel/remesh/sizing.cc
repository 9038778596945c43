#include "kernel/remesh/sizing.h"

#include "kernel/base/parallel.h"
#include "kernel/base/portable_math.h"

namespace vix {
namespace {

constexpr double kMostTurn = Radians(75);  // Of the surface, across one quad.
constexpr double kMostBend = 30;           // In radians for each even quad. More than this is a flaw, not a shape.
constexpr int kCurvatureRings = 6;
constexpr double kFullAdaptivity = 8;  // At this, quads that turn by a radian are a third as long as flat ones.

}  // namespace

Sizing::Sizing(const HalfEdgeMesh& mesh, const TangentFrames& frames, const CrossField& field,
               std::span<const double> density, double even_size, double adaptivity)
    : demands_(mesh.FaceSlots()) {
  const std::vector<Curvature> curvature = EstimateCurvature(mesh, frames, kCurvatureRings);
  ParallelFor(mesh.FaceSlots(), [&](int f) {
    demands_[f].area = frames.area[f];
    for (int arm = 0; arm < 2; ++arm) {
      const double bend = std::min(curvature[f].TurnRate(field.angle[f] + arm * kPi / 2) * even_size, kMostBend);
      // A chord's distance from an arc grows with curvature times length squared, which this evens out.
      demands_[f].wanted[arm] =
          std::sqrt((density.empty() ? 1 : density[f]) * (1 + kFullAdaptivity * adaptivity * bend));
      demands_[f].needed[arm] = bend / even_size / kMostTurn;
    }
  });
}

double Sizing::Count(double flat_size) const {
  double count = 0;
  for (const Demand& demand : demands_) count += demand.area * demand.Rate(flat_size).x * demand.Rate(flat_size).y;
  return count;
}

std::vector<Vec2> Sizing::Sizes(double flat_size) const {
  std::vector<Vec2> sizes;
  sizes.reserve(demands_.size());
  for (const Demand& demand : demands_) sizes.push_back({1 / demand.Rate(flat_size).x, 1 / demand.Rate(flat_size).y});
  return sizes;
}

}  // namespace vix
