// The algebra of transforms, and the way from one to its translation, rotation and scale.
// A mirror becomes a negative scale along x.
#pragma once

#include <optional>

#include "kernel/scene/quaternion.h"
#include "kernel/scene/transform.h"

namespace vix {

inline double SquaredNorm(const Transform& t) { return SquaredLength(t.x) + SquaredLength(t.y) + SquaredLength(t.z); }

// It takes normals where the transform takes their surfaces, up to length, and reversed if it mirrors.
constexpr Transform Cofactors(const Transform& t) { return {Cross(t.y, t.z), Cross(t.z, t.x), Cross(t.x, t.y), {}}; }

constexpr void AddScaled(Transform& sum, double weight, const Transform& t) {
  sum = {sum.x + weight * t.x, sum.y + weight * t.y, sum.z + weight * t.z, sum.origin + weight * t.origin};
}

// Of a map that flattens space into a plane, it is right for the points of that plane. Empty if less is left.
std::optional<Transform> Invert(const Transform& transform);
inline Transform InverseOrIdentity(const Transform& t) { return Invert(t).value_or(Transform()); }

// The largest cosine between two of the transform's axes.
double Shear(const Transform& transform);

// Exact unless the transform shears, and then that of its axes set at right angles.
TransformParts PartsWithoutShear(const Transform& transform);

// Any affine map is a turn followed by a scale, a turn and a move. A node's parts can hold only the last three.
struct Decomposition {
  std::optional<Quaternion> first_turn;  // Only if the map shears by more than rounding.
  TransformParts parts;
};

Decomposition Decompose(const Transform& transform);

}  // namespace vix
