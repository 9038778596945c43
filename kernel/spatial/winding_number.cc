#include "kernel/spatial/winding_number.h"

#include <algorithm>

#include "kernel/base/portable_math.h"

namespace vix {
namespace {

constexpr double kFarRadii = 2;  // From this many of its radii away, a cluster counts as a dipole.

// Van Oosterom and Strackee 1983, for a triangle seen from the origin.
double SolidAngle(const Vec3& a, const Vec3& b, const Vec3& c) {
  const double la = Length(a), lb = Length(b), lc = Length(c);
  return 2 * Atan2(Dot(a, Cross(b, c)), la * lb * lc + Dot(a, b) * lc + Dot(b, c) * la + Dot(c, a) * lb);
}

}  // namespace

WindingNumber::WindingNumber(const TriangleMesh& mesh) {
  for (const auto& [a, b, c] : mesh.faces)
    triangles_.push_back({mesh.positions[a], mesh.positions[b], mesh.positions[c]});
  if (!triangles_.empty()) Build(0, static_cast<int>(triangles_.size()));
}

void WindingNumber::Build(int begin, int end) {
  const auto first = triangles_.begin() + begin, last = triangles_.begin() + end;
  const auto centre = [](const Triangle& t) { return (t[0] + t[1] + t[2]) / 3; };
  Node node;
  Box centres;
  double area = 0;
  for (auto t = first; t != last; ++t) {
    const Vec3 area_vector = AreaVector((*t)[0], (*t)[1], (*t)[2]);
    node.area_vector += area_vector;
    node.centre += Length(area_vector) * centre(*t);
    area += Length(area_vector);
    centres.Add(centre(*t));
  }
  node.centre = area > 0 ? node.centre / area : centres.Centre();
  for (auto t = first; t != last; ++t) {
    for (const Vec3& corner : *t) node.radius = std::max(node.radius, SquaredLength(corner - node.centre));
  }
  node.radius = std::sqrt(node.radius);
  if (end - begin == 1) node.triangle = begin;

  const size_t index = nodes_.size();
  nodes_.push_back(node);
  if (node.triangle == kNone) {
    const Vec3 extent = centres.high - centres.low;
    const int axis = extent.x >= std::max(extent.y, extent.z) ? 0 : extent.y >= extent.z ? 1 : 2;
    const int middle = (begin + end) / 2;
    std::ranges::nth_element(first, triangles_.begin() + middle, last, {},
                             [&](const Triangle& t) { return t[0][axis] + t[1][axis] + t[2][axis]; });
    Build(begin, middle);
    Build(middle, end);
  }
  nodes_[index].after = static_cast<int>(nodes_.size());
}

double WindingNumber::At(const Vec3& p) const {
  double angle = 0;
  for (int i = 0; i < nodes_.size();) {
    const Node& node = nodes_[i];
    const double distance2 = SquaredLength(node.centre - p);
    if (distance2 > Square(kFarRadii * node.radius)) {
      angle += Dot(node.centre - p, node.area_vector) / (distance2 * std::sqrt(distance2));
      i = node.after;
      continue;
    }
    if (node.triangle != kNone) {
      const auto& [a, b, c] = triangles_[node.triangle];
      angle += SolidAngle(a - p, b - p, c - p);
    }
    ++i;
  }
  return angle / (4 * kPi);
}

}  // namespace vix
