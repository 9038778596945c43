// Putting a mesh on a character, so that it moves with the skin.
#pragma once

#include <span>
#include <vector>

#include "kernel/rig/character.h"

namespace vix::rig {

inline constexpr int kWornWeights = 4;  // For each vertex.

// Those of the skin at a point on one of the character's faces.
std::vector<BoneWeight> WeightsAt(const Character& character, int face, const Vec3& point);

// Adds up each node's weights, and keeps the `most` heaviest, the heaviest first, with a sum of 1.
void Condense(std::vector<BoneWeight>& weights, int most = kWornWeights);

// Adds one vertex to a worn mesh's influences.
void AppendWeights(std::vector<BoneWeight> weights, Influences& influences);

// A worn mesh is in world space, on the body as `world` poses it, and the joints of its influences are nodes. This
// takes it, with its normals, tangents and morph targets, to the space of the body's own skin, and shows it under a
// new root, which it returns. The skin keeps its joints, their order and its bind matrices, and gains any that it
// lacks.
int PutOn(Scene& scene, std::span<const Transform> world, Mesh worn);

// The body's nodes, under the same numbers, and its skins, with nothing to show.
Scene BareSkeleton(const Scene& body);

// For a scene with no annex that names a skin.
void DropUnusedSkins(Scene& scene);

}  // namespace vix::rig
