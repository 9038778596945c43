#include "kernel/condition/condition.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "kernel/base/status_macros.h"
#include "kernel/condition/hard_surface.h"
#include "kernel/condition/mend.h"
#include "kernel/condition/piece.h"
#include "kernel/condition/rebuild.h"
#include "kernel/condition/reduce.h"
#include "kernel/condition/untangle.h"
#include "kernel/mesh/adjacency.h"

namespace vix {
namespace {

// A surface keeps this many faces, and is reduced only if it has half as many again.
constexpr double kFacesPerQuad = 24, kLeastFaces = 80'000, kWorthReducing = 1.5;
constexpr double kLeastFacesOfAPiece = 500;

// A raw isosurface is pinched all over. A model that is pinched this often is not worth mending.
constexpr int kLeastPinches = 200;
constexpr double kMostPinchedShare = 0.1;  // Of the edges. More are those of faces that were written twice.
constexpr double kMostBorderQuads = 10;    // In all. Longer borders might be those of a sheet.

constexpr double kLeastQuad = 1e-7;  // Of the diagonal. Less area than this gives is the rounding error of a line.

absl::Status NoSurface() { return absl::InvalidArgumentError("The mesh has no face with any area."); }

int CountFaces(std::span<const Piece> pieces) {
  size_t faces = 0;
  for (const Piece& piece : pieces) faces += piece.mesh.faces.size();
  return static_cast<int>(faces);
}

double FaceBudget(int quads) { return std::max(kFacesPerQuad * quads, kLeastFaces); }

// Whether a soup is dense, closed, of one part and sure to be rebuilt, so that mending and reducing it, which take
// most of the time, can be skipped.
bool IsRawVolume(const TriangleMesh& mesh, const Buckets& edges, const Scale& scale, const ConditionOptions& options) {
  const std::vector<int>& parts = options.part_of_region;
  if (static_cast<double>(mesh.faces.size()) <= kWorthReducing * FaceBudget(options.quads) ||
      std::ranges::adjacent_find(parts, std::not_equal_to()) != parts.end()) {
    return false;
  }
  int pinches = 0;
  double border_length = 0;
  for (int edge = 0; edge < edges.size(); ++edge) {
    if (edges[edge].size() == 2) continue;
    const int h = edges[edge][0];
    const double length = Distance(mesh.positions[TailOf(mesh, h)], mesh.positions[HeadOf(mesh, h)]);
    pinches += edges[edge].size() > 2 && length < FineRadius(scale);
    if (edges[edge].size() == 1) border_length += length;
  }
  return pinches >= kLeastPinches && pinches < kMostPinchedShare * edges.size() &&
         border_length <= kMostBorderQuads * scale.quad;
}

// Returns the number of faces removed.
int ReduceIfDense(std::vector<Piece>& pieces, const Scale& scale, int quads) {
  const double budget = FaceBudget(quads), area = TotalArea(pieces);
  const int faces = CountFaces(pieces);
  if (faces <= kWorthReducing * budget) return 0;
  for (Piece& piece : pieces) {
    const int share = static_cast<int>(std::max(budget * piece.area / area, kLeastFacesOfAPiece));
    if (static_cast<double>(piece.mesh.faces.size()) <= kWorthReducing * share) continue;
    std::vector<int> twins = Twins(piece.mesh);
    const bool exact = !piece.rebuilt && IsHardSurface(piece.mesh, twins, scale.quad);
    Reduce(piece.mesh, std::move(twins), {.faces = share, .exact = exact});
    piece.area = piece.mesh.Area();
  }
  return faces - CountFaces(pieces);
}

ConditionedSurface Assemble(const std::vector<Piece>& pieces, const ConditionReport& report) {
  ConditionedSurface surface{.mesh = Combine(pieces), .report = report};
  if (std::ranges::any_of(pieces, &Piece::rebuilt)) {
    for (const int piece : PieceOfFace(pieces)) surface.rebuilt.push_back(pieces[piece].rebuilt);
  }
  return surface;
}

absl::StatusOr<std::vector<Piece>> MakePieces(TriangleMesh mesh, const Scale& scale, const ConditionOptions& options,
                                              ConditionReport& report, Progress& progress) {
  Buckets edges = HalfEdgesByEdge(mesh);
  if (IsRawVolume(mesh, edges, scale, options)) {
    VIX_RETURN_IF_ERROR(progress.Begin("rebuild", 0.02));
    report.specks = RemoveSpecks(mesh, scale);
    std::vector<Piece> pieces = RebuildDenseSoup(mesh, scale, options.simplification);
    report.rebuilt_pieces = static_cast<int>(pieces.size());
    report.reduced_faces = std::max(0, static_cast<int>(mesh.faces.size()) - CountFaces(pieces));
    return pieces;
  }

  std::vector<Piece> pieces = Mend(std::move(mesh), std::move(edges), scale.diagonal, scale.quad, report);
  report.specks = RemoveSpecks(pieces, scale, options.part_of_region);
  if (pieces.empty()) return pieces;

  VIX_RETURN_IF_ERROR(progress.Begin("reduce", 0.02));
  report.reduced_faces = ReduceIfDense(pieces, scale, options.quads);

  VIX_RETURN_IF_ERROR(progress.Begin("rebuild", 0.05));
  return Untangle(std::move(pieces), scale, options, report);
}

}  // namespace

absl::StatusOr<ConditionedSurface> Condition(const TriangleMesh& soup, const ConditionOptions& options,
                                             Progress& progress) {
  VIX_RETURN_IF_ERROR(progress.Begin("mend", 0));
  return Condition(Weld(soup), options, progress);
}

absl::StatusOr<ConditionedSurface> Condition(Welded welded, const ConditionOptions& options, Progress& progress) {
  if (options.quads < 1 || options.simplification < 0 || options.simplification > kMaxSimplification) {
    return absl::InvalidArgumentError("The count of quads or the level of simplification is out of range.");
  }
  VIX_RETURN_IF_ERROR(progress.Begin("mend", 0));
  ConditionReport report{.welded_vertices = welded.merged_vertices, .degenerate_faces = welded.dropped_faces};
  const Scale scale{.diagonal = welded.mesh.Bounds().Diagonal(), .quad = std::sqrt(welded.mesh.Area() / options.quads)};
  if (scale.quad <= kLeastQuad * scale.diagonal) return NoSurface();

  VIX_ASSIGN_OR_RETURN(std::vector<Piece> pieces, MakePieces(std::move(welded.mesh), scale, options, report, progress));
  if (pieces.empty()) return NoSurface();
  report.specks += RemoveSpecks(pieces, scale, options.part_of_region);

  VIX_RETURN_IF_ERROR(progress.Begin("reduce", 0.09));
  ReduceIfDense(pieces, scale, options.quads);  // A rebuilt surface is as fine as its lattice.
  return Assemble(pieces, report);
}

}  // namespace vix
