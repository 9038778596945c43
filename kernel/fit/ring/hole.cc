#include "kernel/fit/ring/hole.h"

#include <Eigen/Eigenvalues>
#include <utility>
#include <vector>

#include "kernel/scene/decompose.h"
#include "kernel/spatial/triangle_tree.h"

namespace vix::fit::ring {
namespace {

constexpr double kLeastHole = 0.08;     // The hole's radius, over the model's diagonal.
constexpr double kLeastWalled = 0.8;    // The share of a circle in the hole that has a wall near it.
constexpr double kWallReach = 0.5;      // What near is, in radii: enough for an oval or a square hole.
constexpr double kWallThickness = 0.2;  // Faces within this many radii of the hole are taken as its wall.

// A weighted sum of outer products.
class Spread {
 public:
  void Add(const Vec3& v, double weight) {
    const Eigen::Vector3d column(v.x, v.y, v.z);
    sum_ += weight * column * column.transpose();
  }
  // The narrowest first.
  std::array<Vec3, 3> Axes() const {
    const Eigen::Matrix3d axes = Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d>(sum_).eigenvectors();
    const auto column = [&](int i) { return Vec3{axes(0, i), axes(1, i), axes(2, i)}; };
    return {column(0), column(1), column(2)};
  }

 private:
  Eigen::Matrix3d sum_ = Eigen::Matrix3d::Zero();
};

Vec3 CentreOf(const TriangleMesh& mesh, int face) {
  return (mesh.Corner(face, 0) + mesh.Corner(face, 1) + mesh.Corner(face, 2)) / 3;
}

// The second moment of a triangle is exactly that of its edges' midpoints.
void AddPlaces(const TriangleMesh& mesh, int face, const Vec3& about, double weight, Spread& spread) {
  for (int i = 0; i < 3; ++i)
    spread.Add(Lerp(mesh.Corner(face, i), mesh.Corner(face, (i + 1) % 3), 0.5) - about, weight / 3);
}

TriangleMesh SeenFrom(const Transform& frame, TriangleMesh mesh) {
  const Transform into = InverseOrIdentity(frame);
  for (Vec3& position : mesh.positions) position = into.Point(position);
  return mesh;
}

Transform FrameAlong(const Vec3& axis, const Vec3& origin, double radius) {
  const Vec3 x = Perpendicular(axis);
  return {radius * x, radius * Cross(axis, x), radius * axis, origin};
}

// Frames as large as the model, along the principal axes of its surface and of its normals.
std::vector<Transform> LikelyFrames(const TriangleMesh& model) {
  const double area = model.Area();
  Vec3 centre;
  for (int face = 0; face < model.faces.size(); ++face)
    centre += Length(model.AreaVector(face)) / area * CentreOf(model, face);
  Spread places, normals;
  for (int face = 0; face < model.faces.size(); ++face) {
    const Vec3 normal = model.AreaVector(face);
    AddPlaces(model, face, centre, Length(normal) / area, places);
    normals.Add(Normalized(normal), Length(normal) / area);
  }
  const std::array<Vec3, 3> own = places.Axes();
  const double size = SeenFrom({own[0], own[1], own[2], centre}, model).Bounds().Diagonal();
  std::vector<Transform> frames;
  for (const auto& axes : {own, normals.Axes()}) {
    for (int i = 0; i < 3; ++i) {
      if (std::ranges::any_of(frames, [&](const Transform& f) { return std::abs(Dot(f.z, axes[i])) > 0.999 * size; }))
        continue;
      const Vec3& x = axes[(i + 1) % 3];
      frames.push_back({size * x, size * Cross(axes[i], x), size * axes[i], centre});
    }
  }
  return frames;
}

struct Circle {
  Vec3 centre;
  double radius = 0;
};

bool IsWalled(const TriangleTree& shadow, const Circle& circle) {
  constexpr int kStep = 2, kMostOpen = static_cast<int>((1 - kLeastWalled) * kSpokes / kStep);
  int open = 0;
  for (int spoke = 0; spoke < kSpokes && open <= kMostOpen; spoke += kStep) {
    const Vec3 rim = circle.centre + circle.radius * Vec3{Spoke(spoke).x, Spoke(spoke).y, 0};
    open += shadow.ClosestWithin(rim, kWallReach * circle.radius) ? 0 : 1;
  }
  return open <= kMostOpen;
}

// The largest walled circle that is empty in the mesh's shadow along z, of those about the points of a grid.
Circle WidestOpening(TriangleMesh mesh) {
  constexpr int kGrid = 24;
  for (Vec3& position : mesh.positions) position.z = 0;
  const Box box = mesh.Bounds();
  const TriangleTree shadow(std::move(mesh));
  std::vector<Circle> circles;
  for (int row = 1; row < kGrid; ++row) {
    for (int column = 1; column < kGrid; ++column) {
      const Vec3 centre{std::lerp(box.low.x, box.high.x, 1.0 * column / kGrid),
                        std::lerp(box.low.y, box.high.y, 1.0 * row / kGrid), 0};
      if (const double radius = shadow.Closest(centre).distance; radius >= kLeastHole)
        circles.push_back({centre, radius});
    }
  }
  std::ranges::stable_sort(circles, std::greater(), &Circle::radius);
  const auto widest = std::ranges::find_if(circles, [&](const Circle& circle) { return IsWalled(shadow, circle); });
  return widest == circles.end() ? Circle() : *widest;
}

// Moves and scales the frame to the circle that best fits the walls (Kasa 1976), which an open band has too.
Transform Recentre(const TriangleMesh& model, const Transform& frame) {
  const Polar inner = WallsOf(SeenFrom(frame, model)).inner;
  const double farthest = 1.5 * Quantile(inner, 0.5);
  Eigen::Matrix3d normal = Eigen::Matrix3d::Zero();
  Eigen::Vector3d right = Eigen::Vector3d::Zero();
  for (int spoke = 0; spoke < kSpokes; ++spoke) {
    if (inner[spoke] >= farthest) continue;
    const Vec2 wall = inner[spoke] * Spoke(spoke);
    const Eigen::Vector3d row(2 * wall.x, 2 * wall.y, 1);
    normal += row * row.transpose();
    right += SquaredLength(wall) * row;
  }
  const Eigen::Vector3d fit = normal.ldlt().solve(right);
  const double radius = std::sqrt(fit[2] + Square(fit[0]) + Square(fit[1]));
  return radius > 0 ? frame * Transform::FromParts({fit[0], fit[1], 0}, {0, 0, 0, 1}, {radius, radius, radius}) : frame;
}

// Sets the axis by the hole's wall alone, since a stone to one side tilts the whole model's axes. The wall's normals
// are at right angles to the axis; its places settle a band too thin to have such normals.
Transform Straighten(const TriangleMesh& model, const Transform& frame) {
  constexpr double kPlaceWeight = 0.1;
  const TriangleMesh mesh = SeenFrom(frame, model);
  std::vector<int> wall;
  double area = 0, middle = 0;
  for (int face = 0; face < mesh.faces.size(); ++face) {
    const Vec3 centre = CentreOf(mesh, face), normal = mesh.AreaVector(face);
    const double radius = Length(Flat(centre));
    if (radius > 1 + kWallThickness || std::abs(Dot(Flat(normal), Flat(centre))) <= 0.6 * radius * Length(normal))
      continue;
    wall.push_back(face);
    area += Length(normal);
    middle += Length(normal) * centre.z;
  }
  if (wall.empty()) return frame;
  const Vec3 origin{0, 0, middle / area};
  Spread spread;
  for (const int face : wall) {
    const Vec3 normal = mesh.AreaVector(face);
    spread.Add(Normalized(normal), Length(normal));
    AddPlaces(mesh, face, origin, kPlaceWeight * Length(normal), spread);
  }
  const Vec3 axis = spread.Axes()[0];
  return frame * FrameAlong(std::abs(axis.z) > 0.8 ? axis : Vec3{0, 0, 1}, origin, 1);
}

// Turns +y to what stands out from the band, or else to where most of the band is. The model's first vertices break
// the ties of a symmetric ring, so that turning the model changes nothing.
Transform StoneUp(const TriangleMesh& model, const Transform& frame) {
  constexpr double kStoneWeight = 200;  // For each radius of height.
  const TriangleMesh mesh = SeenFrom(frame, model);
  const double band = 1.03 * Quantile(WallsOf(mesh).outer, 0.4);
  Vec2 pull;
  for (int face = 0; face < mesh.faces.size(); ++face) {
    const Vec2 centre = Flat(CentreOf(mesh, face));
    const double radius = Length(centre), weight = 1 + kStoneWeight * std::max(0.0, radius - band);
    if (radius > 0) pull += (weight * Length(mesh.AreaVector(face)) / radius) * centre;
  }
  if (Length(pull) < 0.02 * mesh.Area()) pull = Flat(mesh.Corner(0, 0));
  const auto aside = std::ranges::find_if(mesh.positions, [](const Vec3& p) { return std::abs(p.z) > 0.02; });
  const Vec3 y = Normalized({pull.x, pull.y, 0}), z{0, 0, aside != mesh.positions.end() && aside->z < 0 ? -1.0 : 1.0};
  return frame * Transform{Cross(y, z), y, z, {}};
}

}  // namespace

Walls WallsOf(const TriangleMesh& mesh) {
  std::vector<double> bearings(mesh.positions.size());
  std::ranges::transform(mesh.positions, bearings.begin(), Bearing);
  Walls walls;
  for (const auto& face : mesh.faces) {
    for (int i = 0; i < 3; ++i) {
      const int a = face[i], b = face[(i + 1) % 3];
      const double from = bearings[a] / kSpokeAngle, to = from + Centred(bearings[b] - bearings[a]) / kSpokeAngle;
      const int last = static_cast<int>(std::ceil(std::max(from, to)));
      for (int spoke = static_cast<int>(std::floor(std::min(from, to))); spoke <= last; ++spoke) {
        const double distance = Meet(spoke, Flat(mesh.positions[a]), Flat(mesh.positions[b]));
        if (!std::isfinite(distance)) continue;
        double &inner = walls.inner[Wrap(spoke)], &outer = walls.outer[Wrap(spoke)];
        outer = std::isfinite(outer) ? std::max(outer, distance) : distance;
        inner = std::min(inner, distance);
      }
    }
  }
  return walls;
}

std::optional<Transform> FindHole(const TriangleMesh& model) {
  constexpr int kRounds = 4;
  if (const double area = model.Area(); area <= 0 || !std::isfinite(area)) return std::nullopt;
  std::optional<Transform> hole;
  double widest = 0;
  for (const Transform& frame : LikelyFrames(model)) {
    const Circle circle = WidestOpening(SeenFrom(frame, model));
    if (circle.radius <= widest) continue;
    widest = circle.radius;
    hole = frame * FrameAlong({0, 0, 1}, circle.centre, circle.radius);
  }
  if (!hole) return std::nullopt;
  for (int round = 0; round < kRounds; ++round) hole = StoneUp(model, Straighten(model, Recentre(model, *hole)));
  return hole;
}

}  // namespace vix::fit::ring
