#include "kernel/fit/necklace/scatter.h"

#include <Eigen/Eigenvalues>

#include "kernel/base/random.h"

namespace vix::fit::necklace {
namespace {

// `visit` calls its argument with each point and its weight.
template <typename Visit>
Spread WeightedSpread(const Visit& visit) {
  Spread spread;
  double total = 0;
  visit([&](const Vec3& point, double weight) {
    spread.centre += weight * point;
    total += weight;
  });
  if (total == 0) return spread;
  spread.centre = spread.centre / total;
  Eigen::Matrix3d moments = Eigen::Matrix3d::Zero();
  visit([&](const Vec3& point, double weight) {
    const Vec3 offset = point - spread.centre;
    for (const int row : {0, 1, 2}) {
      for (int column = 0; column <= row; ++column) moments(row, column) += weight * offset[row] * offset[column];
    }
  });
  const Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> solver(moments / total);
  for (const int rank : {0, 1, 2}) {
    const auto axis = solver.eigenvectors().col(2 - rank);
    spread.axes[rank] = {axis[0], axis[1], axis[2]};
    spread.deviations[rank] = std::sqrt(std::max(0.0, solver.eigenvalues()[2 - rank]));
  }
  return spread;
}

}  // namespace

Scatter ScatterOver(const TriangleMesh& mesh, int count) {
  constexpr double kPhase = 0.381966;  // Not a half, which would fall on the borders of equal faces.
  const double share = mesh.Area() / count;
  Random random(1);
  Scatter scatter;
  double passed = 0;
  for (int face = 0; face < mesh.faces.size(); ++face) {
    passed += Length(mesh.AreaVector(face));
    while ((static_cast<double>(scatter.points.size()) + kPhase) * share < passed) {
      const double out = std::sqrt(random.Uniform()), across = random.Uniform();
      scatter.points.push_back(
          Lerp(mesh.Corner(face, 0), Lerp(mesh.Corner(face, 1), mesh.Corner(face, 2), across), out));
      scatter.faces.push_back(face);
    }
  }
  return scatter;
}

Spread SpreadOf(std::span<const Vec3> points) {
  return WeightedSpread([&](const auto& add) {
    for (const Vec3& point : points) add(point, 1);
  });
}

Spread SpreadOf(const TriangleMesh& mesh) {
  // The middles of a triangle's edges integrate a quadratic over it exactly.
  return WeightedSpread([&](const auto& add) {
    for (int face = 0; face < mesh.faces.size(); ++face) {
      const double area = Length(mesh.AreaVector(face));
      for (const int i : {0, 1, 2}) add(Lerp(mesh.Corner(face, i), mesh.Corner(face, (i + 1) % 3), 0.5), area);
    }
  });
}

std::vector<Vec3> Within(std::span<const Vec3> points, const Vec3& centre, double radius) {
  std::vector<Vec3> near;
  for (const Vec3& point : points) {
    if (SquaredLength(point - centre) < Square(radius)) near.push_back(point);
  }
  return near;
}

}  // namespace vix::fit::necklace
