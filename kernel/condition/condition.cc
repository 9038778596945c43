#include "kernel/condition/condition.h"

#include <algorithm>
#include <utility>

#include "kernel/base/status_macros.h"
#include "kernel/condition/hard_surface.h"
#include "kernel/condition/mend.h"
#include "kernel/condition/piece.h"
#include "kernel/condition/reduce.h"
#include "kernel/condition/untangle.h"
#include "kernel/mesh/adjacency.h"
#include "kernel/mesh/weld.h"

namespace vix {
namespace {

// A surface keeps this many faces, and is reduced only if it has half as many again.
constexpr double kFacesPerQuad = 24, kLeastFaces = 80'000, kWorthReducing = 1.5;
constexpr double kLeastFacesOfAPiece = 500;

// Returns the number of faces removed.
int ReduceIfDense(std::vector<Piece>& pieces, const Scale& scale, int quads) {
  const double budget = std::max(kFacesPerQuad * quads, kLeastFaces), area = TotalArea(pieces);
  int faces = 0, removed = 0;
  for (const Piece& piece : pieces) faces += static_cast<int>(piece.mesh.faces.size());
  if (faces <= kWorthReducing * budget) return 0;
  for (Piece& piece : pieces) {
    const int before = static_cast<int>(piece.mesh.faces.size());
    const int share = static_cast<int>(std::max(budget * piece.area / area, kLeastFacesOfAPiece));
    if (before <= kWorthReducing * share) continue;
    std::vector<int> twins = Twins(piece.mesh);
    const bool exact = !piece.rebuilt && IsHardSurface(piece.mesh, twins, scale.quad);
    Reduce(piece.mesh, std::move(twins), {.faces = share, .exact = exact});
    piece.area = piece.mesh.Area();
    removed += before - static_cast<int>(piece.mesh.faces.size());
  }
  return removed;
}

ConditionedSurface Assemble(const std::vector<Piece>& pieces, const ConditionReport& report) {
  ConditionedSurface surface{.mesh = Combine(pieces), .report = report};
  if (std::ranges::any_of(pieces, &Piece::rebuilt)) {
    for (const int piece : PieceOfFace(pieces)) surface.rebuilt.push_back(pieces[piece].rebuilt);
  }
  return surface;
}

}  // namespace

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

  VIX_RETURN_IF_ERROR(progress.Begin("reduce", 0.02));
  report.reduced_faces = ReduceIfDense(pieces, scale, options.quads);

  VIX_RETURN_IF_ERROR(progress.Begin("untangle", 0.05));
  pieces = Untangle(std::move(pieces), scale, options, report);
  report.specks += RemoveSpecks(pieces, scale, options.part_of_region);

  VIX_RETURN_IF_ERROR(progress.Begin("reduce", 0.09));
  ReduceIfDense(pieces, scale, options.quads);
  return Assemble(pieces, report);
}

}  // namespace vix
