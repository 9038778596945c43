// The low mesh as one sheet's image sees it: from a place in the image to a line in space, and a tangent frame.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "kernel/bake/face_finder.h"
#include "kernel/bake/texel_owners.h"

namespace vix::bake {

// In world space.
struct CanvasTriangle {
  int material = 0;
  std::array<Vec3, 3> positions, normals, tangents;
  // Shared by all faces at a place, hard edge or not, so that lines leave no part of the source out.
  std::array<Vec3, 3> outwards;
  Vec3 face_normal;
  double handedness = 1;
  double texel_area = 0;

  void LinesAt(std::span<const Weights> points, std::span<Line> lines) const;
  Line LineAt(const Weights& point) const;

  // Replaces each normal by the unit vector that a glTF viewer turns into it. That never points into the surface.
  void ToTangentSpace(std::span<const Weights> points, std::span<Vec3> vectors) const;
};

struct Canvas {
  std::vector<FlatTriangle> outlines;
  std::vector<CanvasTriangle> triangles;
  TexelOwners owners;

  // Of the `faces` in the square at `corner`. `outwards` is the surface's SmoothNormals().
  Canvas(const PlacedSurface& low, std::span<const Vec3> outwards, std::span<const int> faces, Vec2 corner,
         int resolution);

  int Resolution() const { return owners.triangles.width; }

  // kNone outside the image too.
  int Owner(int x, int y) const {
    return std::min(x, y) >= 0 && std::max(x, y) < Resolution() ? owners.triangles.At(x, y) : kNone;
  }

  // Of the point of a triangle that is closest to `point`, moved just clear of the edges.
  Weights WeightsWithin(int triangle, Vec2 point) const;
};

}  // namespace vix::bake
