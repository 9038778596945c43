#include "kernel/bake/canvas.h"

#include <algorithm>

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

}  // namespace

Line CanvasTriangle::LineAt(const Weights& weights) const {
  // A slanted line shifts detail sideways. So lines are square to the face, and fan out only along its edges.
  constexpr double kFanWidth = 1.0 / 6;  // Of the triangle's height.
  const double square_on = std::max(Least(weights), 0.0) * (1 / kFanWidth);
  return {Blend(positions, weights),
          square_on >= 1 ? face_normal : Normalized(Lerp(Blend(outwards, weights), face_normal, square_on))};
}

Vec3 CanvasTriangle::ToTangentSpace(const Vec3& normal, const Weights& weights) const {
  constexpr double kLeastRise = 0.02;
  // Between corners the tangent is not square to the normal, and viewers leave it so: this inverts their sum.
  const Vec3 n = Normalized(Blend(normals, weights)), t = Normalized(Blend(tangents, weights));
  const double lean = Dot(n, t), along_t = Dot(normal, t), along_n = Dot(normal, n);
  Vec3 local = Normalized({along_t - lean * along_n, handedness * Dot(normal, Cross(n, t)), along_n - lean * along_t});
  if (local.z >= kLeastRise) return local;
  local.z = kLeastRise;
  return Normalized(local);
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
