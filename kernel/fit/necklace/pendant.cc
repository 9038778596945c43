#include "kernel/fit/necklace/pendant.h"

#include <optional>

#include "kernel/base/disjoint_sets.h"
#include "kernel/base/portable_math.h"
#include "kernel/base/status_macros.h"
#include "kernel/fit/item.h"
#include "kernel/fit/necklace/scatter.h"
#include "kernel/fit/necklace/separate.h"
#include "kernel/scene/decompose.h"
#include "kernel/spatial/triangle_tree.h"

namespace vix::fit::necklace {
namespace {

constexpr double kInset = 0.06;  // How far a cord lies below what bears on it, in lengths of the pendant.

struct Shape {
  TriangleTree tree;
  Spread spread;
  std::vector<Vec3> points;
};

// The shape seen with a chosen top and front.
struct Stand {
  Transform frame;  // To the item's space.
  Box bounds;       // In the frame.

  Stand(const Shape& shape, const Vec3& up, const Vec3& front)
      : frame{Cross(up, front), up, front, shape.spread.centre} {
    for (const Vec3& point : shape.tree.mesh().positions) bounds.Add(Local(point));
  }
  Vec3 Local(const Vec3& point) const {
    const Vec3 offset = point - frame.origin;
    return {Dot(offset, frame.x), Dot(offset, frame.y), Dot(offset, frame.z)};
  }
  double Extent(int axis) const { return bounds.high[axis] - bounds.low[axis]; }
  double At(int axis, double share) const { return bounds.low[axis] + share * Extent(axis); }
};

Vec3 Flattened(const Vec3& v, const Vec3& normal) { return Normalized(v - Dot(v, normal) * normal); }

constexpr double kLopsided = 0.04;

// How far the shape is from its mirror image, on average, as a share of its size.
double Misfit(const Shape& shape, const Vec3& normal) {
  double sum = 0;
  for (const Vec3& point : shape.points) {
    sum += shape.tree.Closest(point - 2 * Dot(point - shape.spread.centre, normal) * normal).distance;
  }
  return sum / (shape.spread.deviations[0] * static_cast<double>(shape.points.size()));
}

// The direction across `front`, within `sweep` of `guess`, about which the shape is most nearly its own mirror image.
// If it is far from that about all of them, or about all alike, the guess stands.
Vec3 MirrorLine(const Shape& shape, const Vec3& front, const Vec3& guess, double sweep) {
  constexpr double kLoyalty = 0.004;  // The misfit that a radian from the guess is worth.
  constexpr int kSteps = 9;
  const auto line_at = [&](double angle) { return Cos(angle) * guess + Sin(angle) * Cross(front, guess); };
  double best = 0, least = kInfinity;
  for (int level = 0; level < 4; ++level) {
    const int steps = level == 0 ? static_cast<int>(kSteps * sweep) + 1 : 2;
    const double middle = best;
    for (int step = -steps; step <= steps; ++step) {
      const double angle = middle + sweep * step / steps;
      const double misfit = Misfit(shape, Cross(line_at(angle), front)) + kLoyalty * std::abs(angle);
      if (misfit < least) std::tie(least, best) = std::pair(misfit, angle);
    }
    sweep /= 1.5 * steps;
  }
  return least < kLopsided ? line_at(best) : guess;
}

// Where a cord would lie in the highest hole through the top, seen along the frame's x (0) or z (2).
std::optional<Vec3> HoleAlong(const Shape& shape, const Stand& stand, int axis) {
  constexpr int kCells = 32;
  constexpr double kUpperPart = 0.45, kThickestRim = 0.16;
  const int across = 2 - axis, outside = kCells * kCells;
  const auto place = [&](int cell) {
    const int row = cell / kCells, column = cell % kCells;
    Vec3 point{0, stand.At(1, 1 - kUpperPart * (row + 0.5) / kCells), 0};
    point[across] = stand.At(across, (column + 0.5) / kCells);
    return point;
  };
  Vec3 sight;
  sight[axis] = 1;
  std::vector<bool> open(outside);
  DisjointSets gaps(outside + 1);
  for (int cell = 0; cell < outside; ++cell) {
    open[cell] = !shape.tree.AnyHit(stand.frame.Point(place(cell) - stand.bounds.Diagonal() * sight),
                                    stand.frame.Direction(sight));
    if (!open[cell]) continue;
    const int row = cell / kCells, column = cell % kCells;
    if (std::min(row, column) == 0 || std::max(row, column) == kCells - 1) gaps.Join(cell, outside);
    if (column > 0 && open[cell - 1]) gaps.Join(cell, cell - 1);
    if (row > 0 && open[cell - kCells]) gaps.Join(cell, cell - kCells);
  }
  for (int first = 0; first < outside; ++first) {
    if (!open[first] || gaps.Find(first) != first || gaps.Find(outside) == first) continue;
    std::vector<Vec3> hole;
    for (int cell = first; cell < outside; ++cell) {
      if (gaps.Find(cell) == first) hole.push_back(place(cell));
    }
    if (hole.size() < 4 || hole[0].y < stand.At(1, 1 - kThickestRim)) continue;
    Vec3 middle = SpreadOf(hole).centre;
    middle.y = std::max(middle.y, hole[0].y - kInset * stand.Extent(1));
    if (axis == 0 || std::abs(middle.x) < 0.3 * middle.y) return middle;  // A pendant balances under its eye.
  }
  return std::nullopt;
}

// The box of what lies within a share of the length from the top.
Box Crown(const Shape& shape, const Stand& stand, double share) {
  const TriangleMesh& mesh = shape.tree.mesh();
  const double level = stand.At(1, 1 - share);
  Box crown;
  for (int face = 0; face < mesh.faces.size(); ++face) {
    for (const int corner : {0, 1, 2}) {
      const Vec3 a = stand.Local(mesh.Corner(face, corner)), b = stand.Local(mesh.Corner(face, (corner + 1) % 3));
      if (a.y >= level) crown.Add(a);
      if ((a.y >= level) != (b.y >= level)) crown.Add(Lerp(a, b, (level - a.y) / (b.y - a.y)));
    }
  }
  return crown;
}

// Where a cord would pass through a hole, in the frame.
std::optional<Vec3> EyeOf(const Shape& shape, const Stand& stand) {
  std::optional<Vec3> eye;
  for (const int axis : {0, 2}) {
    std::optional<Vec3> hole = HoleAlong(shape, stand, axis);
    if (!hole || (eye && eye->y >= hole->y)) continue;
    (*hole)[axis] = Crown(shape, stand, (stand.bounds.high.y - hole->y) / stand.Extent(1)).Centre()[axis];
    eye = hole;
  }
  return eye;
}

// Without an eye, the cord runs through the back of the top.
Vec3 HangingPoint(const Shape& shape, const Stand& stand) {
  if (const std::optional<Vec3> eye = EyeOf(shape, stand)) return *eye;
  // Between two lobes, as of a heart, the top is in the notch.
  const auto top = shape.tree.FirstHit(stand.frame.Point({0, stand.At(1, 2), 0}), -stand.frame.y);
  const double notch = top ? top->distance / stand.Extent(1) - 1 : 0;
  if (notch > kInset && notch < 0.4) return {0, stand.At(1, 1 - notch - kInset / 2), 0};
  const Box crown = Crown(shape, stand, 2 * kInset);
  return {crown.Centre().x, crown.Centre().y, std::min(crown.Centre().z, crown.low.z + kInset * stand.Extent(1))};
}

// How much there is to see from the front: how uneven it is, and a little for each face that shows.
double Relief(const Shape& shape, const Stand& stand) {
  constexpr int kCells = 24;
  constexpr double kFaceWorth = 2e-5;
  std::vector<double> depths;
  std::vector<int> faces;
  for (int row = 0; row < kCells; ++row) {
    for (int column = 0; column < kCells; ++column) {
      const Vec3 from{stand.At(0, (column + 0.5) / kCells), stand.At(1, (row + 0.5) / kCells), stand.bounds.Diagonal()};
      const auto hit = shape.tree.FirstHit(stand.frame.Point(from), -stand.frame.z);
      if (!hit) continue;
      depths.push_back(hit->distance / stand.bounds.Diagonal());
      faces.push_back(hit->face);
    }
  }
  std::ranges::sort(depths);
  std::ranges::sort(faces);
  double relief = kFaceWorth * static_cast<double>(std::unique(faces.begin(), faces.end()) - faces.begin());
  for (const double depth : depths)
    relief += std::abs(depth - depths[depths.size() / 2]) / static_cast<double>(depths.size());
  return relief;
}

// The direction in which the shape is thinnest, set square to its flat faces if it has any that look that way.
Vec3 FlatSide(const Shape& shape) {
  const TriangleMesh& mesh = shape.tree.mesh();
  Vec3 side = shape.spread.axes[2];
  for (const double degrees : {10, 3}) {
    const double least = Cos(Radians(degrees));
    Vec3 sum;
    for (int face = 0; face < mesh.faces.size(); ++face) {
      const Vec3 area = mesh.AreaVector(face);
      if (std::abs(Dot(area, side)) > least * Length(area)) sum += Dot(area, side) > 0 ? area : -area;
    }
    if (Length(sum) > 0.15 * mesh.Area()) side = Normalized(sum);
  }
  return side;
}

struct Bearing {
  Vec3 up, front;  // The front may yet be the back.
  TopSign by = TopSign::kShape;
};

Bearing BearingOnCord(const Shape& shape, const TriangleMesh& cord) {
  constexpr double kFlat = 0.85;
  const Spread& spread = shape.spread;
  const std::vector<Vec3> points = ScatterOver(cord, 4000).points;
  const Vec3 nearest = std::ranges::min(points, {}, [&](const Vec3& at) { return SquaredLength(at - spread.centre); });
  const Spread held = SpreadOf(Within(points, spread.centre, Distance(nearest, spread.centre) + spread.deviations[0]));
  const Vec3 toward = Normalized(held.centre - spread.centre);
  Vec3 front = FlatSide(shape);
  if (spread.deviations[2] > kFlat * spread.deviations[1]) {
    // A rod or a ball has no face of its own, and keeps the one that the cord gave it.
    const bool rod = spread.deviations[1] < kFlat * spread.deviations[0] && std::abs(Dot(toward, spread.axes[0])) > 0.7;
    front = Normalized(Cross(held.axes[0], rod ? spread.axes[0] : toward));
  }
  Vec3 up = Flattened(toward, front);
  if (!(Length(Cross(up, front)) > 0.5)) return {spread.axes[0], spread.axes[2]};
  return {MirrorLine(shape, front, up, Radians(30)), front, TopSign::kCord};
}

Bearing BearingAlone(const Shape& shape) {
  const Vec3 front = FlatSide(shape), line = MirrorLine(shape, front, Flattened(shape.spread.axes[0], front), kPi / 2);
  std::optional<Vec3> by_eye;
  double least = kInfinity;
  for (const Vec3& up : {line, -line, Cross(line, front), Cross(front, line)}) {
    const Stand stand(shape, up, front);
    const std::optional<Vec3> eye = EyeOf(shape, stand);
    if (!eye || stand.bounds.high.y - eye->y >= least) continue;
    least = stand.bounds.high.y - eye->y;
    by_eye = up;
  }
  if (by_eye) return {*by_eye, front, TopSign::kEye};
  if (std::abs(front.y) < 0.2) {
    const Vec3 up = Flattened({0, 1, 0}, front);
    if (Dot(MirrorLine(shape, front, up, Radians(10)), up) > Cos(Radians(1))) return {up, front, TopSign::kFile};
  }
  // A round thing, such as a skull, has no flat side to tell its front by.
  if (shape.spread.deviations[2] > 0.6 * shape.spread.deviations[0] && Misfit(shape, {1, 0, 0}) < kLopsided / 4) {
    return {{0, 1, 0}, {0, 0, 1}, TopSign::kFile};
  }
  const auto width = [&](const Vec3& up) { return Crown(shape, Stand(shape, up, front), 0.15).Diagonal(); };
  return {width(line) <= width(-line) ? line : -line, front};
}

}  // namespace

absl::StatusOr<Pendant> ReadPendant(const Mesh& item) {
  absl::Status empty = absl::InvalidArgumentError("It has no surface to make a pendant of.");
  const TriangleMesh soup = SoupOf(item);
  if (const double area = soup.Area(); !std::isfinite(area) || area <= 1e-12 * Square(soup.Bounds().Diagonal())) {
    return empty;
  }
  VIX_ASSIGN_OR_RETURN(std::vector<bool> faces, FindPendantFaces(soup));
  Pendant pendant{.mesh = PartOf(item, faces)};
  faces.flip();
  pendant.own_cord = PartOf(item, faces);

  const TriangleMesh own = SoupOf(pendant.mesh), cord = SoupOf(pendant.own_cord);
  if (own.Area() == 0) return empty;
  const Shape shape{TriangleTree(own), SpreadOf(own), ScatterOver(own, 200).points};
  const Bearing bearing = cord.Area() > 0 ? BearingOnCord(shape, cord) : BearingAlone(shape);
  const Stand one(shape, bearing.up, bearing.front), other(shape, bearing.up, -bearing.front);
  const Stand& stand = Relief(shape, one) >= Relief(shape, other) ? one : other;

  const double length = stand.Extent(1);
  const Transform& frame = stand.frame;
  pendant.from_item = InverseOrIdentity(
      {length * frame.x, length * frame.y, length * frame.z, frame.Point(HangingPoint(shape, stand))});
  pendant.top_by = bearing.by;
  MoveItem(pendant.mesh, pendant.from_item);
  return pendant;
}

}  // namespace vix::fit::necklace
