#include "kernel/condition/mend.h"

#include <algorithm>
#include <utility>

#include "kernel/condition/cracks.h"
#include "kernel/condition/duplicates.h"
#include "kernel/condition/holes.h"
#include "kernel/condition/manifold.h"
#include "kernel/condition/slivers.h"
#include "kernel/mesh/adjacency.h"
#include "kernel/mesh/subset.h"
#include "kernel/spatial/edge_tree.h"

namespace vix {
namespace {

// Shares of the diagonal.
constexpr double kCrackWidth = 2e-5;  // Patches tessellated apart agree to five digits or so.
constexpr double kFlatHeight = 2e-7;  // A few roundings of a float.
constexpr double kTearReach = 0.01;   // A new border this near an old one is part of it.
constexpr double kLeastThickness = 1e-5;

// A piece faces inward if it encloses a negative volume, and its borders are too short to leave that in doubt: no
// longer than this, over the square root of its area.
constexpr double kMostBorderOfASolid = 0.5;

double SignedVolume(const TriangleMesh& mesh) {
  const Vec3 centre = mesh.Bounds().Centre();
  double volume = 0;
  for (int face = 0; face < mesh.faces.size(); ++face)
    volume += Dot(mesh.Corner(face, 0) - centre, mesh.AreaVector(face));
  return volume / 3;
}

struct Mender {
  double diagonal, hole_size;
  TriangleTree source_borders;
  ConditionReport& report;

  std::vector<Piece> CutIntoPieces(TriangleMesh mesh, Buckets edges) const {
    const ManifoldRepairs repairs = MakeManifold(mesh, std::move(edges));
    report.flipped_faces += repairs.flipped_faces;
    report.nonmanifold_repairs += repairs.cut_edges + repairs.split_vertices;
    std::vector<Piece> pieces;
    for (TriangleMesh& part : SplitIntoPieces(std::move(mesh))) {
      if (Piece piece = Finish(std::move(part)); piece.area > 0) pieces.push_back(std::move(piece));
    }
    return pieces;
  }

  Piece Finish(TriangleMesh connected) const {
    Piece piece = MakePiece(std::move(connected));
    if (piece.borders > 0) {
      const int closed = CloseSmallHoles(piece.mesh, hole_size);
      report.closed_holes += closed;
      piece.borders -= closed;
    }
    TriangleMesh& mesh = piece.mesh;
    report.degenerate_faces += RemoveFlatFaces(mesh, kFlatHeight * diagonal);

    double border_length = 0;
    for (const int h : piece.borders > 0 ? LoneHalfEdges(HalfEdgesByEdge(mesh)) : std::vector<int>{}) {
      const Vec3 &tail = mesh.positions[TailOf(mesh, h)], &head = mesh.positions[HeadOf(mesh, h)];
      border_length += Distance(tail, head);
      piece.torn |= !source_borders.ClosestWithin(Lerp(tail, head, 0.5), kTearReach * diagonal);
    }
    const double volume = SignedVolume(mesh);
    if (piece.borders == 0 && 2 * std::abs(volume) < kLeastThickness * diagonal * piece.area) {
      piece.torn = true;
    } else if (volume < 0 && border_length <= kMostBorderOfASolid * std::sqrt(piece.area)) {
      TurnOver(mesh);
      report.flipped_faces += static_cast<int>(mesh.faces.size());
    }
    return piece;
  }
};

}  // namespace

std::vector<Piece> Mend(TriangleMesh mesh, Buckets edges, double diagonal, double hole_size, ConditionReport& report) {
  const std::vector<int> border = LoneHalfEdges(edges);
  const Mender mender{diagonal, hole_size, EdgeTree(mesh, border), report};
  report.stitched_cracks = StitchCracks(mesh, border, kCrackWidth * diagonal);
  if (report.stitched_cracks > 0) edges = HalfEdgesByEdge(mesh);

  Duplicates duplicates = RemoveDuplicates(mesh, edges);
  report.duplicate_faces = duplicates.count;
  if (duplicates.count > 0) edges = HalfEdgesByEdge(mesh);

  std::vector<Piece> pieces = mender.CutIntoPieces(std::move(mesh), std::move(edges));
  for (Piece& sheet : mender.CutIntoPieces(duplicates.two_sided, HalfEdgesByEdge(duplicates.two_sided))) {
    sheet.two_sided = true;
    pieces.push_back(std::move(sheet));
  }
  return pieces;
}

}  // namespace vix
