// Values that glTF constrains, made to comply. Each function leaves every bit of those that already do.
#pragma once

#include <span>
#include <vector>

#include "kernel/scene/scene.h"

namespace vix::gltf {

bool IsUnit(std::span<const float> vector);

// Scales it to length 1. False if it has no direction.
bool MakeUnit(std::span<float> vector);

// Whether they are of length 1, and each tangent's fourth number is 1 or -1.
bool AreSoundDirections(const Attribute& normals_or_tangents);

// A normal with no direction takes that of the triangles around it.
Attribute MendedNormals(Attribute normals, std::span<const Vec3> positions,
                        std::span<const Primitive* const> primitives);

// `normals` may be null. The result has width 4.
Attribute MendedTangents(const Attribute& tangents, const Attribute* normals);

// In whole sets of four. Each vertex names a joint once, and its weights add up to 1; if it had none, `spare_joint`
// gets it all.
Influences MendedInfluences(const Influences& influences, size_t vertex_count, int spare_joint);

// Rounds weights to multiples of 1 / 65535 that still add up to 1.
void RoundWeights(Influences& influences);

// Rounds unit vectors to multiples of 1 / 127 that are still of length 1, within kUnitTolerance.
void RoundDirections(Attribute& normals_or_tangents);

}  // namespace vix::gltf
