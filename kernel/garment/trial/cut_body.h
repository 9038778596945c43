// Takes triangles out of meshes, and deals them into regions, with all that their vertices carry.
#pragma once

#include <vector>

#include "kernel/garment/trial/regions.h"

namespace vix::garment {

// `gone` is for each triangle, primitive by primitive. Vertices and primitives that are left unused go too.
Mesh WithoutTriangles(Mesh mesh, const std::vector<bool>& gone);

// `gone` is for each of the character's faces. Nodes and meshes keep their numbers, so annexes and clips still hold.
void LeaveOut(Scene& scene, const rig::Character& character, const std::vector<bool>& gone);

// Each region becomes a node and a mesh of its name, with ".1" and so on where it spans several of the scene's meshes.
// Vertices on a cut are copied with their normals, so it does not show. Returns each region's nodes.
std::vector<std::vector<int>> SplitIntoRegions(Scene& scene, const rig::Character& character,
                                               const BodyRegions& regions);

}  // namespace vix::garment
