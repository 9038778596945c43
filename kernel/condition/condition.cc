#include "kernel/condition/condition.h"

#include <utility>

#include "kernel/base/status_macros.h"
#include "kernel/condition/mend.h"
#include "kernel/condition/piece.h"
#include "kernel/mesh/adjacency.h"
#include "kernel/mesh/weld.h"

namespace vix {

absl::StatusOr<ConditionedSurface> Condition(const TriangleMesh& soup, const ConditionOptions& options,
                                             Progress& progress) {
  VIX_RETURN_IF_ERROR(progress.Begin("mend", 0));
  Welded welded = Weld(soup);
  ConditionReport report{.welded_vertices = welded.merged_vertices, .degenerate_faces = welded.dropped_faces};
  const Scale scale{.diagonal = welded.mesh.Bounds().Diagonal(), .quad = std::sqrt(welded.mesh.Area() / options.quads)};
  Buckets edges = HalfEdgesByEdge(welded.mesh);
  std::vector<Piece> pieces = Mend(std::move(welded.mesh), std::move(edges), scale.diagonal, scale.quad, report);
  if (pieces.empty()) return absl::InvalidArgumentError("The mesh has no face with any area.");
  report.specks = RemoveSpecks(pieces, scale, options.part_of_region);
  return ConditionedSurface{.mesh = Combine(pieces), .report = report};
}

}  // namespace vix
