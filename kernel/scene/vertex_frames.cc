#include "kernel/scene/vertex_frames.h"

#include "kernel/scene/decompose.h"

namespace vix {
namespace {

void Carry(const Transform& by, bool offsets, std::span<Attribute> attributes, size_t row) {
  const double size = std::sqrt(SquaredNorm(by) / 3), sense = by.Mirrors() ? -1 : 1;
  for (Attribute& attribute : attributes) {
    const bool normal = attribute.name == kNormals, tangent = attribute.name == kTangents;
    if (attribute.name == kPositions) SetVectorAt(attribute, row, by.Direction(VectorAt(attribute, row)));
    if (!normal && !tangent) continue;
    const Vec3 turned = normal ? sense / Square(size) * Cofactors(by).Direction(VectorAt(attribute, row))
                               : by.Direction(VectorAt(attribute, row)) / size;
    SetVectorAt(attribute, row, offsets ? turned : Normalized(turned));
    if (attribute.width == 4) attribute.values[4 * row + 3] *= static_cast<float>(sense);
  }
}

}  // namespace

Vec3 VectorAt(const Attribute& attribute, size_t row) { return VectorAt(&attribute.values[row * attribute.width]); }

void SetVectorAt(Attribute& attribute, size_t row, const Vec3& to) {
  for (const int axis : {0, 1, 2}) attribute.values[row * attribute.width + axis] = static_cast<float>(to[axis]);
}

void TurnFrame(VertexSet& set, size_t vertex, const Transform& by) {
  if (SquaredNorm(by) == 0) return;
  Carry(by, false, set.attributes, vertex);
  for (MorphTarget& target : set.targets) Carry(by, true, target.offsets, vertex);
}

}  // namespace vix
