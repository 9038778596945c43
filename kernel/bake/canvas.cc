#include "kernel/bake/canvas.h"

#include <algorithm>

#include "kernel/base/vec_lanes.h"
#include "kernel/base/wide.h"

namespace vix::bake {
namespace {

FlatTriangle OutlineOf(const PlacedSurface& low, int face, Vec2 corner, int resolution) {
  const Patch& patch = low.PatchOf(face);
  const Channel uvs = patch.Find(kTextureCoordinates, 2);
  FlatTriangle outline;
  for (int k = 0; k < 3; ++k) {
    const float* const uv = uvs.Row(*patch.primitive, patch.Corner(face, k));
    outline[k] = resolution * (Vec2{uv[0], uv[1]} - corner);
  }
  return outline;
}

CanvasTriangle TriangleOf(const PlacedSurface& low, std::span<const Vec3> outwards, int face) {
  constexpr double kLeastRise = 0.3;  // At a knife's edge, the shared direction runs along the face.
  const Patch& patch = low.PatchOf(face);
  const Channel normals = patch.Find(kNormals, 3), tangents = patch.Find(kTangents, 4);
  const Vec3 own = Normalized(low.mesh.AreaVector(face));
  CanvasTriangle triangle{.material = patch.primitive->material, .positions = low.Corners(face), .face_normal = own};
  for (int k = 0; k < 3; ++k) {
    const Vec3& shared = outwards[low.Place(face, k)];
    triangle.outwards[k] = Normalized(shared + std::max(0.0, kLeastRise - Dot(shared, own)) * own);

    const int corner = patch.Corner(face, k);
    const Transform frame = patch.FrameAt(corner);
    const Vec3 normal = TurnedNormal(frame, VectorAt(normals.Row(*patch.primitive, corner)));
    triangle.normals[k] = normal == Vec3() ? own : normal;
    if (!tangents) continue;
    const float* const tangent = tangents.Row(*patch.primitive, corner);
    triangle.tangents[k] = UnitOrZero(frame.Direction(VectorAt(tangent)));
    triangle.handedness = (tangent[3] < 0) != patch.mirrored ? -1 : 1;
  }
  return triangle;
}

using lanes::Doubles;
using Vec3s = lanes::Vec3s<Doubles>;

constexpr int kLanes = lanes::kCount<Doubles>;

Vec3s Blend(const std::array<Vec3, 3>& corners, const Vec3s& weights) {
  return weights.x * Vec3s::All(corners[0]) + weights.y * Vec3s::All(corners[1]) + weights.z * Vec3s::All(corners[2]);
}

void FindLines(const CanvasTriangle& triangle, std::span<const Weights> points, std::span<Line> lines) {
  // A slanted line shifts detail sideways. So lines are square to the face, and fan out only along its edges.
  constexpr double kFanWidth = 1.0 / 6;  // Of the triangle's height.
  const Vec3s square = Vec3s::All(triangle.face_normal);
  for (size_t first = 0; first < points.size(); first += kLanes) {
    const Vec3s weights = Vec3s::From(points, first), fanned = Blend(triangle.outwards, weights);
    const Doubles least = lanes::Lesser(lanes::Lesser(weights.x, weights.y), weights.z);
    const Doubles square_on = lanes::Greater(least, Doubles{}) * (1 / kFanWidth);
    const Vec3s origins = Blend(triangle.positions, weights);
    const Vec3s directions = Choose(square_on >= 1, square, Normalized(fanned + square_on * (square - fanned)));
    for (size_t i = 0; i < kLanes && first + i < lines.size(); ++i) lines[first + i] = {origins[i], directions[i]};
  }
}

void Localise(const CanvasTriangle& triangle, std::span<const Weights> points, std::span<Vec3> vectors) {
  constexpr double kLeastRise = 0.02;
  for (size_t first = 0; first < points.size(); first += kLanes) {
    const Vec3s weights = Vec3s::From(points, first), normal = Vec3s::From(vectors, first);
    // Between corners the tangent is not square to the normal, and viewers leave it so: this inverts their sum.
    const Vec3s n = Normalized(Blend(triangle.normals, weights)), t = Normalized(Blend(triangle.tangents, weights));
    const Doubles lean = Dot(n, t), along_t = Dot(normal, t), along_n = Dot(normal, n);
    const Vec3s local = Normalized(
        Vec3s{along_t - lean * along_n, triangle.handedness * Dot(normal, Cross(n, t)), along_n - lean * along_t});
    for (size_t i = 0; i < kLanes && first + i < vectors.size(); ++i) {
      vectors[first + i] = local.z[i] >= kLeastRise ? local[i] : Normalized(Vec3{local.x[i], local.y[i], kLeastRise});
    }
  }
}

}  // namespace

void CanvasTriangle::LinesAt(std::span<const Weights> points, std::span<Line> lines) const {
  RunWide([&] { FindLines(*this, points, lines); });
}

Line CanvasTriangle::LineAt(const Weights& point) const {
  Line line;
  LinesAt({&point, 1}, {&line, 1});
  return line;
}

void CanvasTriangle::ToTangentSpace(std::span<const Weights> points, std::span<Vec3> vectors) const {
  RunWide([&] { Localise(*this, points, vectors); });
}

Canvas::Canvas(const PlacedSurface& low, std::span<const Vec3> outwards, std::span<const int> faces, Vec2 corner,
               int resolution) {
  // Where two halves of a model share texels, the half that is not mirrored gets them.
  for (const double side : {-1, 1}) {
    for (const int face : faces) {
      const FlatTriangle outline = OutlineOf(low, face, corner, resolution);
      const double texels = side * 0.5 * Cross(outline[1] - outline[0], outline[2] - outline[0]);
      const double area = Length(low.mesh.AreaVector(face));
      if (texels <= 0 || area == 0) continue;
      outlines.push_back(outline);
      triangles.push_back(TriangleOf(low, outwards, face));
      triangles.back().texel_area = area / texels;
    }
  }
  owners = FindOwners(outlines, resolution);
}

Weights Canvas::WeightsWithin(int triangle, Vec2 point) const {
  constexpr double kInset = 1e-3;
  const FlatTriangle& outline = outlines[triangle];
  Weights weights = WeightsAt(outline, point);
  if (Least(weights) < 0) weights = WeightsAt(outline, ClosestOnOutline(outline, point));
  for (double& weight : weights) weight = std::max(weight, kInset);
  const double total = weights[0] + weights[1] + weights[2];
  for (double& weight : weights) weight /= total;
  return weights;
}

}  // namespace vix::bake
