#pragma once

#include "kernel/scene/scene.h"

namespace vix {

// The first three numbers of a row.
Vec3 VectorAt(const Attribute& attribute, size_t row);
void SetVectorAt(Attribute& attribute, size_t row, const Vec3& to);

// Takes one vertex's normal, tangent and morph offsets through the transform. Its position stays.
void TurnFrame(VertexSet& set, size_t vertex, const Transform& by);

}  // namespace vix
