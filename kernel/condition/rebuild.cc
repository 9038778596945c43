#include "kernel/condition/rebuild.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "kernel/base/parallel.h"
#include "kernel/condition/coarsen.h"
#include "kernel/condition/condition.h"
#include "kernel/condition/settle.h"
#include "kernel/condition/wrap.h"
#include "kernel/mesh/isosurface.h"
#include "kernel/mesh/subset.h"
#include "kernel/mesh/surface_samples.h"
#include "kernel/spatial/edge_tree.h"

namespace vix {
namespace {

// The fine radius is a little over half a quad, but no more than the distance allowed from the source, unless the
// quads are so few that nothing could keep to that.
constexpr double kFineQuads = 0.6, kFineShareOfDiagonal = 0.007, kLeastFineQuads = 0.15;

// In fine radii, for each level of simplification.
struct Sizes {
  double thickness, closing, sealing, plugging;
};
constexpr std::array<Sizes, kMaxSimplification + 1> kSizes = {{
    {.thickness = 0.9, .closing = 0.55, .sealing = 1.1, .plugging = 1.1},
    {.thickness = 1.1, .closing = 0.75, .sealing = 1.3, .plugging = 1.35},
    {.thickness = 1.2, .closing = 1.0, .sealing = 1.7, .plugging = 1.65},
    {.thickness = 1.5, .closing = 1.4, .sealing = 2.4, .plugging = 2.4},
}};
constexpr double kMostClosingQuads = 0.37;  // Wider closing would web fingers that the quads could part.
constexpr double kSpacing = 0.5;
constexpr double kCoarseCell = 0.8;          // In spacings: the lattice could tell nothing finer apart.
constexpr double kMostLatticePoints = 10e6;  // About 200 MB and a second or two.

// Shares of the diagonal.
constexpr double kWidestSpan = 0.015;    // The radius of a hole that the volume may span.
constexpr double kFacingReach = 0.007;   // How far past its nearest point the source may vouch for a side.
constexpr double kLeastSealing = 0.005;  // More quads are no reason to line crevices that nobody sees into.
constexpr double kBorderReach = 0.02;

// In quads.
constexpr double kMostFalseArea = 1.5;      // Of all the surface that the source has no side for.
constexpr double kMostFalseAreaIfTorn = 5;  // Keeping a torn piece would leave a hole, which is worse.
constexpr double kLeastRegionArea = 4;

constexpr int kMostAttempts = 5;
constexpr double kCheckSamplesPerQuad = 3, kMostCheckSamples = 60'000;
constexpr double kCrumbArea = 6;  // In square spacings: what one point of the lattice leaves off a sharp corner.

WrapOptions ChooseOptions(const Box& bounds, const Scale& scale, int simplification) {
  const double fine = FineRadius(scale);
  double spacing = kSpacing * fine;
  const auto points = [&] {
    const std::array<int, 3> size = Lattice::Around(bounds, spacing, 8).size;
    return 1.0 * size[0] * size[1] * size[2];
  };
  while (points() > kMostLatticePoints) spacing *= 1.05;
  const Sizes& sizes = kSizes[simplification];
  return {.spacing = spacing,
          .thickness = sizes.thickness * fine,
          .closing = sizes.closing * std::min(fine, kMostClosingQuads * scale.quad),
          .sealing = sizes.sealing * std::max(fine, kLeastSealing * scale.diagonal),
          .plugging = sizes.plugging * fine,
          .spanning = kWidestSpan * scale.diagonal};
}

// The pieces that are not sheets, with both sides of those that have two.
TriangleMesh GatherSoup(std::span<const Piece> group, const std::vector<bool>& is_sheet) {
  TriangleMesh soup;
  for (int i = 0; i < group.size(); ++i) {
    if (is_sheet[i]) continue;
    const int first = static_cast<int>(soup.faces.size());
    Append(soup, group[i].mesh);
    for (int face = first; group[i].two_sided && face < first + group[i].mesh.faces.size(); ++face) {
      AddFaceLike(soup, {soup.faces[face][0], soup.faces[face][2], soup.faces[face][1]}, face);
    }
  }
  return soup;
}

bool CouldBeSheet(const Piece& piece) { return piece.borders > 0 && !piece.two_sided; }

// For each piece, in quads, the area of `wrapped` that lines its back or spans a wide hole in it. Both start at a
// border, so only what is near one is looked at.
std::vector<double> FalseAreas(const TriangleMesh& wrapped, const TriangleTree& source, std::span<const Piece> group,
                               const std::vector<bool>& is_sheet, const Scale& scale, double farthest) {
  TriangleMesh open;
  std::vector<int> piece_of;
  for (int i = 0; i < group.size(); ++i) {
    if (is_sheet[i] || !CouldBeSheet(group[i])) continue;
    Append(open, group[i].mesh);
    piece_of.resize(open.faces.size(), i);
  }
  std::vector<double> areas(group.size());
  if (open.faces.empty()) return areas;

  const TriangleTree borders = EdgeTree(open, LoneHalfEdges(HalfEdgesByEdge(open)));
  const TriangleTree open_tree(std::move(open));
  const double quads = wrapped.Area() / Square(scale.quad);
  const double count = std::ceil(std::min(kCheckSamplesPerQuad * quads, kMostCheckSamples));
  const std::vector<SurfaceSample> samples = SampleSurface(wrapped, static_cast<int>(count));
  std::vector<int> blamed(samples.size(), kNone);
  ParallelFor(samples.size(), [&](int i) {
    const Vec3& p = samples[i].position;
    if (!borders.ClosestWithin(p, farthest + kBorderReach * scale.diagonal)) return;
    const SurfacePoint nearest = source.Closest(p);
    const double reach = nearest.distance + kFacingReach * scale.diagonal;
    if (nearest.distance <= farthest &&
        source.ClosestFacing(p, wrapped.AreaVector(samples[i].face), reach, nearest.face)) {
      return;
    }
    if (const auto culprit = open_tree.ClosestWithin(p, reach)) blamed[i] = piece_of[culprit->face];
  });
  for (const int piece : blamed) {
    if (piece != kNone) areas[piece] += quads / count;
  }
  return areas;
}

// Returns false if the false area is harmless. If not, marks the worst pieces as sheets, and enough of them that the
// next attempt is not left on the brink.
bool MarkSheets(std::span<const Piece> group, const std::vector<double>& false_areas, std::vector<bool>& is_sheet) {
  std::vector<int> order(group.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int i) { return false_areas[i]; });
  const auto worst_beyond = [&](double allowed) {
    std::vector<int> worst;
    double total = 0;
    for (const int i : order) {
      if (!group[i].torn) total += false_areas[i];
      if (group[i].torn ? false_areas[i] > kMostFalseAreaIfTorn : total > allowed) worst.push_back(i);
    }
    return worst;
  };
  if (worst_beyond(kMostFalseArea).empty()) return false;
  for (const int i : worst_beyond(kMostFalseArea / 3)) is_sheet[i] = true;
  return true;
}

std::vector<Piece> Finish(Wrapping wrapping, const TriangleTree& source, const Scale& scale, double spacing) {
  std::vector<Piece> solids;
  for (TriangleMesh& mesh : SplitIntoPieces(Settle(std::move(wrapping), source, spacing))) {
    if (mesh.Area() < kCrumbArea * Square(spacing)) continue;
    TransferRegions(mesh, source, kLeastRegionArea * Square(scale.quad));
    solids.push_back(MakePiece(std::move(mesh)));
    solids.back().rebuilt = true;
  }
  return solids;
}

}  // namespace

double FineRadius(const Scale& scale) {
  return std::clamp(kFineShareOfDiagonal * scale.diagonal, kLeastFineQuads * scale.quad, kFineQuads * scale.quad);
}

std::vector<Piece> RebuildDenseSoup(const TriangleMesh& soup, const Scale& scale, int simplification) {
  const WrapOptions options = ChooseOptions(soup.Bounds(), scale, simplification);
  const TriangleTree source(Coarsen(soup, kCoarseCell * options.spacing));
  return Finish(Wrap(source, options), source, scale, options.spacing);
}

// Taking a sheet out can bare the back of another, so this repeats. The last attempt takes no chances.
Rebuilt RebuildGroup(std::span<const Piece> group, const Scale& scale, int simplification) {
  Rebuilt result{.is_sheet = std::vector<bool>(group.size())};
  for (int attempt = 1;; ++attempt) {
    for (int i = 0; attempt == kMostAttempts && i < group.size(); ++i) {
      if (CouldBeSheet(group[i]) && !group[i].torn) result.is_sheet[i] = true;
    }
    const TriangleTree source(GatherSoup(group, result.is_sheet));
    if (source.mesh().faces.empty()) return result;
    const WrapOptions options = ChooseOptions(source.mesh().Bounds(), scale, simplification);
    Wrapping wrapping = Wrap(source, options);
    const double farthest = std::max(options.spanning, std::max(options.sealing, options.plugging) + options.spacing);
    if (attempt == kMostAttempts ||
        !MarkSheets(group, FalseAreas(wrapping.mesh, source, group, result.is_sheet, scale, farthest),
                    result.is_sheet)) {
      result.solids = Finish(std::move(wrapping), source, scale, options.spacing);
      return result;
    }
  }
}

}  // namespace vix
