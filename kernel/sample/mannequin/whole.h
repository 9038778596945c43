// From the left half to a whole, skinned mesh.
#pragma once

#include <array>
#include <span>

#include "kernel/sample/mannequin/cage.h"
#include "kernel/scene/scene.h"

namespace vix::mannequin {

// The half and its mirror image, as triangles that share the vertices between them. Each of `shapes` is the half with
// other points, and becomes a morph target. `joints` gives each bone's place in the skin.
Mesh Whole(const Cage& half, std::span<const Cage> shapes, const std::array<int, kBoneCount>& joints);

}  // namespace vix::mannequin
