// Scenes to simplify, and slow, obvious checks of what comes back. The checks share no code with kernel/lod.
#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <vector>

#include "kernel/mesh/mesh.h"
#include "kernel/scene/scene.h"

namespace vix::models {

Mesh Plain(const TriangleMesh& shape);

// Cut into that many islands, which go by turns to two primitives with vertex sets of their own. Every corner has its
// own vertex. Island i has the texture coordinates from u = i to i + 1, and flat normals if asked.
Mesh InIslands(const TriangleMesh& shape, int islands, uint64_t seed, bool flat = false);

Scene Showing(Mesh mesh);

TriangleMesh Bumpy(int triangles, uint64_t seed);  // Closed, with a handle and a thin part.
TriangleMesh Wavy(int n);                          // The unit square, with hills.

// Faces with vertices of their own, and their primitives as regions.
TriangleMesh Soup(const Mesh& mesh);

// The edges, by position, that more faces run along one way than the other.
std::vector<Segment> OpenEdges(const TriangleMesh& soup);

// Whether every open edge runs along one side of the unit square, and they go all the way round.
testing::AssertionResult IsOpenOnlyRoundTheSquare(const TriangleMesh& soup);

// Whether each face of the soup, given with the u of each of its vertices, lies in one island of its own primitive.
testing::AssertionResult StaysInIslands(const TriangleMesh& soup, const std::vector<float>& u);

// The largest distance from random points of `from` to `to`.
double SampledDistance(const TriangleMesh& from, const TriangleMesh& to);

}  // namespace vix::models
