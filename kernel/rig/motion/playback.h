// Where a clip puts the nodes, and when it must be looked at so that nothing in it is missed.
#pragma once

#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "kernel/rig/character.h"

namespace vix::rig {

// Whether the track has keys for a node's translation, rotation or scale.
bool MovesNode(const Track& track);

// The world transform of every node. `skeleton` is the scene's, at rest.
std::vector<Transform> WorldAt(const Scene& scene, const Skeleton& skeleton, const Clip& clip, double seconds);

// For each of the clips: the times of its keys, one just before each step, and more where they lie over 1/30 s apart.
// Linear keys at these times follow any interpolation. Fails past 200,000 times in all, or 100 million times `nodes`.
absl::StatusOr<std::vector<std::vector<double>>> SampleTimes(const Scene& scene, std::span<const int> clips,
                                                             size_t nodes);

// The turn in world space that takes one transform's axes to the other's.
std::array<double, 4> TurnFrom(const Transform& rest, const Transform& now);

}  // namespace vix::rig
