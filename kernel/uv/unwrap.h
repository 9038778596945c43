// Lays a mesh flat as a few large islands, ready for Pack. docs/unwrapper.md gives the method.
//
// Any mesh will do. No triangle of Triangulate() is flipped, no island overlaps itself or spans two regions, and no
// polygon is split. Each island lies anywhere in the plane, with the area that it has on the surface.
#pragma once

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "kernel/base/progress.h"
#include "kernel/uv/layout.h"

namespace vix {

struct UnwrapOptions {
  double feature_angle = 35;  // Seams prefer edges that bend by more degrees than this.
};

// Where a mesh is to be cut. Each value is for a corner, and is about the edge from there to the face's next corner.
struct Seams {
  std::vector<uint8_t> cut;  // An edge is cut if either of its faces says so.
  std::vector<float> price;  // What a further cut costs for each unit of length, above 0; empty when all are 1.
};

// Chooses seams along which the surface opens with little stretch. They prefer creases, hidden places and edge loops.
// +y is up. Fails on a position that is not finite or a corner that names no vertex.
absl::StatusOr<Seams> Chart(const PolygonMesh& mesh, const UnwrapOptions& options, Progress& progress);

enum class IslandSize : uint8_t {
  kLarge,
  kModest,  // One with much of the surface is cut too, though its shape is good.
};

// Lays flat what any seams leave. Cuts further where an island would overlap itself, stretch badly or pack badly, and
// closes a slit whose sides would lie on each other.
absl::StatusOr<Layout> Flatten(const PolygonMesh& mesh, const Seams& seams, Progress& progress,
                               IslandSize wanted = IslandSize::kLarge);

// The cut alone, to look at: the islands that Flatten makes, each only projected on the plane that it faces most, flips
// and overlaps and all.
absl::StatusOr<Layout> ProjectCharts(const PolygonMesh& mesh, const Seams& seams, Progress& progress);

// Chart, then Flatten.
absl::StatusOr<Layout> Unwrap(const PolygonMesh& mesh, const UnwrapOptions& options, Progress& progress);

}  // namespace vix
