#include "kernel/transfer/islands.h"

#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "kernel/base/parallel.h"
#include "kernel/mesh/adjacency.h"
#include "kernel/transfer/painted_surface.h"

namespace vix::transfer {
namespace {

// Lengths are in the distance from a face's centre to its corner.
constexpr double kSearch = 1.5, kMostSearch = 12;  // For the point under the centre.
constexpr double kCorridor = 0.65;                 // About the middle of the way to a corner.
constexpr double kSnug = 0.2, kOverhang = 0.5;     // From a corner to its island.
constexpr double kSameSpot = 0.2;  // Corners of one vertex that are this near in the texture lie on no seam.

struct Spot {
  int face = kNone;
  Vec3 position;
};

// The point of the region under a point of a face.
Spot Footing(const Donor& donor, const PaintedSurface& paint, int region, const Vec3& centre, const Vec3& normal,
             double size) {
  constexpr double kFacing = 0.1;
  Spot best{paint.FirstFace(region)};
  best.position = donor.ClosestOn(best.face, centre);
  double least = kInfinity;
  for (double reach = kSearch; least == kInfinity && reach <= kMostSearch; reach *= 2) {
    const Vec3 corner = reach * size * Vec3{1, 1, 1};
    donor.tree().ForEachNear({centre - corner, centre + corner}, [&](int face) {
      if (donor.soup().Region(face) != region) return;
      const Vec3 point = donor.ClosestOn(face, centre);
      const double facing = Dot(Normalized(donor.soup().AreaVector(face)), normal);
      const double price = Distance(point, centre) + kFacing * size * Square(1 - facing);
      if (std::pair(price, face) >= std::pair(least, best.face)) return;
      least = price;
      best = {face, point};
    });
  }
  return best;
}

// The point nearest to a corner that can be reached from the footing, along the way there and across no seam.
Spot Reach(const Donor& donor, const PaintedSurface& paint, const Spot& footing, const Vec3& corner) {
  // On a seam both sides are as near, and the one toward the footing must win.
  constexpr double kInward = 0.1, kTieBreak = 0.05;
  const Vec3 middle = Lerp(footing.position, corner, 0.5), inward = Lerp(corner, footing.position, kInward);
  const double radius = kCorridor * Distance(footing.position, corner);
  absl::flat_hash_set<int> wedges, faces{footing.face};
  std::vector<int> pending{footing.face};
  Spot best = footing;
  double least = kInfinity;
  for (size_t next = 0; next < pending.size(); ++next) {
    const int face = pending[next];
    if (next > 0 && Distance(donor.ClosestOn(face, middle), middle) > radius) continue;
    const Vec3 point = donor.ClosestOn(face, corner);
    const double price = Distance(point, corner) + kTieBreak * Distance(donor.ClosestOn(face, inward), inward);
    if (price < least) std::tie(least, best) = std::pair(price, Spot{face, point});
    for (int i = 0; i < 3; ++i) {
      const int wedge = paint.WedgeOf(3 * face + i);
      if (!wedges.insert(wedge).second) continue;
      for (const int other : paint.CornersOf(wedge)) {
        if (faces.insert(other / 3).second) pending.push_back(other / 3);
      }
    }
  }
  return best;
}

Vec2 CoordinatesAt(const Donor& donor, const PaintedSurface& paint, const Spot& spot) {
  const std::array<double, 3> weights = donor.Barycentric(spot.face, spot.position);
  Vec2 sum;
  for (int i = 0; i < 3; ++i) sum += weights[i] * paint.Coordinates(3 * spot.face + i);
  return sum;
}

struct Corner {
  Spot spot;
  Vec2 coordinates;
  double span = 0;  // From its face's centre, in the texture.
};

template <int N>
struct Fit {
  std::array<Corner, N> corners;
  double overhang = 0;  // Of the farthest corner from its spot.
  double misfit = 0;    // The sum for all corners and the footing.
};

// Where surfaces were fused, the centre may lie over a small or a buried island. Then others under the face are tried.
template <int N>
Fit<N> BestFit(const Donor& donor, const PaintedSurface& paint, const FaceMesh<N>& mesh, int face) {
  Vec3 centre;
  for (int i = 0; i < N; ++i) centre += mesh.Corner(face, i) / N;
  double size = std::numeric_limits<double>::min();
  for (int i = 0; i < N; ++i) size = std::max(size, Distance(centre, mesh.Corner(face, i)));
  const auto fit_from = [&](const Vec3& start) {
    const Spot footing = Footing(donor, paint, mesh.Region(face), start, Normalized(mesh.AreaVector(face)), size);
    Fit<N> fit{.misfit = Distance(footing.position, start) / size};
    for (int i = 0; i < N; ++i) {
      const Spot spot = Reach(donor, paint, footing, mesh.Corner(face, i));
      const Vec2 coordinates = CoordinatesAt(donor, paint, spot);
      fit.corners[i] = {spot, coordinates, Length(coordinates - CoordinatesAt(donor, paint, footing))};
      const double overhang = Distance(spot.position, mesh.Corner(face, i)) / size;
      fit.overhang = std::max(fit.overhang, overhang);
      fit.misfit += overhang;
    }
    return fit;
  };
  Fit<N> best = fit_from(centre);
  for (int i = 0; i < N && best.overhang > kSnug; ++i) {
    const Fit<N> fit = fit_from(Lerp(centre, mesh.Corner(face, i), 0.5));
    if (fit.misfit < best.misfit) best = fit;
  }
  return best;
}

// Faces that meet on no seam must agree to the last bit, or each would be an island.
template <int N>
void JoinCorners(const FaceMesh<N>& mesh, const PaintedSurface& paint, std::vector<Corner>& corners) {
  constexpr size_t kMostCompared = 32;
  const Buckets at_vertex = HalfEdgesByTail(mesh);
  const auto join = [&](int vertex) {
    const std::span<const int> fan = at_vertex[vertex];
    for (size_t i = 1; i < fan.size(); ++i) {
      Corner& corner = corners[fan[i]];
      for (const int earlier : fan.first(std::min(i, kMostCompared))) {
        const Corner& other = corners[earlier];
        if (paint.IslandOf(other.spot.face) != paint.IslandOf(corner.spot.face) ||
            Length(other.coordinates - corner.coordinates) > kSameSpot * std::min(corner.span, other.span)) {
          continue;
        }
        corner.spot = other.spot;
        corner.coordinates = other.coordinates;
        break;
      }
    }
  };
  ParallelFor(at_vertex.size(), join);
}

}  // namespace

template <int N>
CornerValues CarryCorners(const Scene& source, const Donor& donor, const FaceMesh<N>& remeshed) {
  const PaintedSurface paint(source, donor);
  std::vector<Corner> corners(N * remeshed.faces.size());
  const std::vector<std::vector<Attribute>> kinds = paint.EmptyAttributes();
  const auto place = [&](int face) {
    const Fit<N> fit = BestFit(donor, paint, remeshed, face);
    std::ranges::copy(fit.corners, &corners[N * face]);
    const bool mapped = FindAttribute(kinds[remeshed.Region(face)], kTextureCoordinates) != nullptr;
    return mapped && fit.overhang > kOverhang ? 1.0 : 0.0;
  };
  CornerValues values{.of_region = kinds,
                      .overhanging_faces = static_cast<int>(ParallelSum(remeshed.faces.size(), place, 64))};
  JoinCorners(remeshed, paint, corners);

  for (int h = 0; h < corners.size(); ++h) {
    const Spot& spot = corners[h].spot;
    for (Attribute& attribute : values.of_region[remeshed.Region(h / N)]) {
      paint.AppendValue(spot.face, donor.Barycentric(spot.face, spot.position), attribute);
    }
  }
  return values;
}

template CornerValues CarryCorners(const Scene&, const Donor&, const TriangleMesh&);
template CornerValues CarryCorners(const Scene&, const Donor&, const QuadMesh&);

}  // namespace vix::transfer
