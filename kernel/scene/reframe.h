// Changing a scene's axes, units and origin.
#pragma once

#include <optional>

#include "absl/status/statusor.h"
#include "kernel/scene/scene.h"

namespace vix {

// Turns, then scales, then shifts.
struct Similarity {
  Transform turn;  // Takes each axis to an axis, in either direction. It may mirror.
  double scale = 1;
  Vec3 shift;

  Vec3 Direction(const Vec3& v) const { return scale * turn.Direction(v); }
  Vec3 Point(const Vec3& p) const { return Direction(p) + shift; }
  friend bool operator==(const Similarity&, const Similarity&) = default;
};

// Moves all that the scene shows, in every pose. The change is baked into vertices, nodes, bind matrices, morph targets
// and clips, so no node gains a turn or a scale. A scene whose annexes may hold places of their own, such as cameras,
// lights and VRM colliders, gets a new root instead. A distance field is dropped.
void Reframe(Scene& scene, const Similarity& change);

// Of the faces that the scene shows, at rest.
Box ShownBounds(const Scene& scene);

enum class Anchor : uint8_t {
  kBottom,  // The middle of the box's base.
  kCentre,
};

// How a model should stand. What is unset stays as it is.
struct Stance {
  // The model's own axes that become +y and +z. Given one, the other follows by the least turn, except that a model
  // that faces along y is taken to have z up.
  std::optional<Vec3> up, forward;
  std::optional<double> height;
  std::optional<Anchor> origin;
};

// The change that gives a model of these bounds that stance. Fails if up and forward are on one axis, or if the model
// has no height to scale.
absl::StatusOr<Similarity> ChangeFor(const Stance& stance, const Box& bounds);

}  // namespace vix
