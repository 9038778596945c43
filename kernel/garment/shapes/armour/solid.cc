#include "kernel/garment/shapes/armour/solid.h"

namespace vix::garment::armour {

std::vector<Vec3> Oblong(Vec2 centre, Vec2 half, double corner, double z) {
  std::vector<Vec3> points;
  for (const Vec2 sign : {Vec2{1, 1}, Vec2{-1, 1}, Vec2{-1, -1}, Vec2{1, -1}}) {
    const Vec3 at{centre.x + sign.x * half.x, centre.y + sign.y * half.y, z};
    const Vec3 a = at - Vec3{0, sign.y * corner, 0}, b = at - Vec3{sign.x * corner, 0, 0};
    points.push_back(sign.x == sign.y ? a : b);
    if (corner > 0) points.push_back(sign.x == sign.y ? b : a);
  }
  return points;
}

Panel Mound(const Loops& loops, bool filled, Part part, const Look& look) {
  Panel panel{.look = look, .turned = false, .crease_degrees = 50};
  const int count = static_cast<int>(loops.front().size());
  for (const std::vector<Vec3>& loop : loops)
    panel.mesh.positions.insert(panel.mesh.positions.end(), loop.begin(), loop.end());
  // Walls are unfolded by their depth, so that they have some area in the plane.
  const Vec3 middle = panel.mesh.Bounds().Centre();
  const auto uv = [&](int vertex) {
    const Vec3& at = panel.mesh.positions[vertex];
    const Vec3 flat = at + (middle.z - at.z) * Normalized(Vec3{at.x - middle.x, at.y - middle.y, 0});
    return Vec2{flat.x, -flat.y};
  };
  const int last = count * (static_cast<int>(loops.size()) - 1);
  for (int a = 0; a < last; ++a) {
    const int b = a / count * count + (a + 1) % count;
    panel.AddQuad({a, b, b + count, a + count}, {uv(a), uv(b), uv(b + count), uv(a + count)}, part);
  }
  for (int i = last + 1; filled && i + 1 < last + count; ++i)
    panel.AddTriangle({last, i, i + 1}, {uv(last), uv(i), uv(i + 1)}, part);
  return panel;
}

void AddUnderside(Panel& mound, int corners) {
  const auto uv = [&](int vertex) { return Vec2{mound.mesh.positions[vertex].x, mound.mesh.positions[vertex].y}; };
  for (int i = 1; i + 1 < corners; ++i)
    mound.AddTriangle({0, i + 1, i}, {uv(0), uv(i + 1), uv(i)}, mound.PartOfFace(0));
}

}  // namespace vix::garment::armour
