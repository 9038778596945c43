#include "kernel/fit/weapon/anatomy/axes.h"

#include <Eigen/Eigenvalues>
#include <array>
#include <span>
#include <vector>

#include "kernel/base/portable_math.h"
#include "kernel/base/rejection.h"

namespace vix::fit::anatomy {
namespace {

struct Plane {
  Vec3 normal;
  double area = 0;
};

// A weighted sum of v vᵀ.
class Spread {
 public:
  void Add(const Vec3& v, double weight) {
    for (int i = 0; i < 3; ++i) {
      for (int j = 0; j < 3; ++j) sum_(i, j) += weight * v[i] * v[j];
    }
  }

  Axes Solve() const {
    const Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> solver(sum_);
    const Eigen::Matrix3d& vectors = solver.eigenvectors();
    const auto column = [&](int j) { return Vec3{vectors(0, j), vectors(1, j), vectors(2, j)}; };
    return {column(2), column(1), column(0)};
  }

 private:
  Eigen::Matrix3d sum_ = Eigen::Matrix3d::Zero();
};

Vec3 Across(const Vec3& v, const Vec3& axis) { return Normalized(Rejected(v, axis)); }

std::vector<Plane> PlanesOf(const TriangleMesh& soup) {
  std::vector<Plane> planes;
  for (int face = 0; face < soup.faces.size(); ++face) {
    const Vec3 area = soup.AreaVector(face);
    if (Length(area) > 0) planes.push_back({Normalized(area), Length(area)});
  }
  return planes;
}

// The thinnest way, unless another is far more nearly a mirror's normal, as across a crossbow.
Axes WithMirrorAsSide(const TriangleMesh& soup, const Axes& principal) {
  constexpr int kCells = 64;
  constexpr double kPlainlyLopsided = 0.12;
  const double usual = SideView(soup, principal, kCells).Lopsidedness();
  if (usual < kPlainlyLopsided) return principal;
  for (const Axes& other :
       {Axes{principal.forward, principal.side, principal.up}, Axes{principal.up, principal.side, principal.forward}}) {
    if (SideView(soup, other, kCells).Lopsidedness() < usual / 10) return other;
  }
  return principal;
}

// A bolt or a sling on one flank tilts the principal axes, but the flanks' own normals still mirror each other.
Vec3 SettleOnFlanks(std::span<const Plane> planes, Vec3 side) {
  double whole = 0;
  for (const Plane& plane : planes) whole += plane.area;
  for (const double degrees : {12.0, 6.0, 2.0, 0.5}) {
    const double least = Cos(Radians(degrees));
    Vec3 front, back;
    for (const Plane& plane : planes) {
      const double along = Dot(plane.normal, side);
      if (std::abs(along) > least) (along > 0 ? front : back) += plane.area * plane.normal;
    }
    if (std::min(Length(front), Length(back)) < 0.02 * whole) break;
    side = Normalized(front - back);
  }
  return side;
}

// The direction in the plane of symmetry that the most area runs along, or stands square to.
Vec3 CommonestLine(std::span<const Plane> planes, const Axes& axes) {
  constexpr int kBins = 720, kSquare = kBins / 2;  // To a half turn.
  constexpr int kFarthest = 190;                   // A snub revolver's principal axis is some 40 degrees off.
  std::array<double, kBins> votes{};
  const auto bin = [&](int index) -> double& { return votes[(index + 2 * kBins) % kBins]; };
  for (const Plane& plane : planes) {
    const Vec2 normal{Dot(plane.normal, axes.forward), Dot(plane.normal, axes.up)};
    const int index = SideView::Round(Atan2(-normal.x, normal.y) / kPi * kBins);
    for (int off = -2; off <= 2; ++off) bin(index + off) += (3 - std::abs(off)) * plane.area * Length(normal);
  }
  const auto support = [&](int index) { return bin(index) + 0.5 * bin(index + kSquare); };
  int best = 0;
  for (int index = -kFarthest; index <= kFarthest; ++index) {
    if (support(index) > support(best)) best = index;
  }
  return Cos(best * kPi / kBins) * axes.forward + Sin(best * kPi / kBins) * axes.up;
}

// Turns the line, in the plane of symmetry, to fit the faces that nearly run along it.
Vec3 SettleAlongFaces(std::span<const Plane> planes, Vec3 forward, const Vec3& side) {
  for (const double tolerance : {0.02, 0.008, 0.003}) {
    const Vec3 up = Cross(side, forward);
    double lean = 0, weight = 0;
    for (const Plane& plane : planes) {
      const double along = Dot(plane.normal, forward), rise = Dot(plane.normal, up);
      if (std::abs(along) >= tolerance * std::abs(rise)) continue;
      lean += plane.area * along * rise;
      weight += plane.area * rise * rise;
    }
    if (weight > 0) forward = Normalized(forward - (lean / weight) * up);
  }
  return forward;
}

// Of two directions, the one that is more nearly square to the axis, made square to it.
Vec3 SquareTo(const Vec3& axis, const Vec3& rather, const Vec3& otherwise) {
  return Across(std::abs(Dot(rather, axis)) < 0.8 ? rather : otherwise, axis);
}

}  // namespace

Axes PrincipalAxes(const TriangleMesh& soup) {
  const auto middle = [&](int face) {
    return (soup.Corner(face, 0) + soup.Corner(face, 1) + soup.Corner(face, 2)) / 3;
  };
  const double whole = soup.Area(), size = soup.Bounds().Diagonal();
  Vec3 centre;
  for (int face = 0; face < soup.faces.size(); ++face) centre += Length(soup.AreaVector(face)) / whole * middle(face);
  Spread spread;
  for (int face = 0; face < soup.faces.size(); ++face) {
    // The exact second moment of a triangle, so that it doesn't matter how the surface is cut up.
    const double share = Length(soup.AreaVector(face)) / whole;
    spread.Add((middle(face) - centre) / size, 9 * share);
    for (int corner = 0; corner < 3; ++corner) spread.Add((soup.Corner(face, corner) - centre) / size, share);
  }
  return spread.Solve();
}

Axes BuiltAxes(const TriangleMesh& soup, const Axes& principal, std::optional<Vec3> forward, std::optional<Vec3> up) {
  if (forward && up) return {*forward, Across(*up, *forward), Normalized(Cross(*forward, *up))};
  const std::vector<Plane> planes = PlanesOf(soup);
  Axes axes = WithMirrorAsSide(soup, principal);
  axes.side = SettleOnFlanks(planes, axes.side);
  if (forward) {
    const Vec3 side = SquareTo(*forward, axes.side, axes.up);
    return {*forward, Cross(side, *forward), side};
  }
  if (up) {
    const Vec3 side = SquareTo(*up, axes.side, axes.up);
    return {Cross(*up, side), *up, side};
  }
  axes.forward = Across(axes.forward, axes.side);
  axes.up = Cross(axes.side, axes.forward);
  axes.forward = SettleAlongFaces(planes, CommonestLine(planes, axes), axes.side);
  axes.up = Cross(axes.side, axes.forward);
  return axes;
}

}  // namespace vix::fit::anatomy
