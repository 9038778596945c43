#include "kernel/field/signed_distance.h"

#include <algorithm>
#include <cstdint>

#include "kernel/base/parallel.h"
#include "kernel/base/status_macros.h"
#include "kernel/condition/manifold.h"
#include "kernel/mesh/adjacency.h"
#include "kernel/mesh/isosurface.h"
#include "kernel/mesh/weld.h"
#include "kernel/spatial/triangle_tree.h"
#include "kernel/spatial/winding_number.h"

namespace vix {
namespace {

using Mask = std::vector<uint8_t>;

constexpr double kSeedBand = 2;  // In spacings: samples this near a face lend their closest point to the others.

class Solid {
 public:
  explicit Solid(TriangleMesh mesh) : winding_(mesh), tree_(std::move(mesh)) {}

  const TriangleTree& faces() const { return tree_; }
  // Positive inside, and 0.5 or more in size where the surface is closed.
  double Depth(const Vec3& p) const { return std::abs(winding_.At(p)) - 0.5; }
  bool Contains(const Vec3& p) const { return Depth(p) > 0; }

 private:
  WindingNumber winding_;
  TriangleTree tree_;
};

// The winding number needs neighbours to agree on which side is out.
TriangleMesh Oriented(const TriangleMesh& soup) {
  TriangleMesh mesh = Weld(soup).mesh;
  MakeManifold(mesh, HalfEdgesByEdge(mesh));
  return mesh;
}

Lattice LatticeOver(const Box& box, int resolution) {
  const Vec3 extent = box.high - box.low;
  Lattice lattice{.spacing = std::max({extent.x, extent.y, extent.z}) / (resolution - 1 - 2 * kFieldMargin)};
  for (int axis = 0; axis < 3; ++axis) {
    const int cells = static_cast<int>(std::ceil(extent[axis] / lattice.spacing)) + 2 * kFieldMargin;
    lattice.size[axis] = std::min(cells + 1, resolution);
    lattice.origin[axis] = box.Centre()[axis] - 0.5 * (lattice.size[axis] - 1) * lattice.spacing;
  }
  return lattice;
}

// The winding number changes slowly far from the faces, so there one value that is far from one half settles a block.
Mask FindInside(const Solid& solid, const Lattice& lattice) {
  constexpr int kBlock = 4;
  constexpr double kClearance = 1.5 * kBlock, kSure = 0.3;
  Lattice blocks{.origin = lattice.origin + 0.5 * (kBlock - 1) * lattice.spacing * Vec3{1, 1, 1},
                 .spacing = kBlock * lattice.spacing};
  for (int axis = 0; axis < 3; ++axis) blocks.size[axis] = (lattice.size[axis] + kBlock - 1) / kBlock;

  Mask inside(lattice.Count());
  const auto fill = [&](int block) {
    const Vec3 centre = blocks.Position(block);
    const double depth = solid.faces().ClosestWithin(centre, kClearance * lattice.spacing) ? 0 : solid.Depth(centre);
    const auto [bx, by, bz] = blocks.Coordinates(block);
    for (int z = kBlock * bz; z < std::min(kBlock * (bz + 1), lattice.size[2]); ++z) {
      for (int y = kBlock * by; y < std::min(kBlock * (by + 1), lattice.size[1]); ++y) {
        for (int x = kBlock * bx; x < std::min(kBlock * (bx + 1), lattice.size[0]); ++x) {
          inside[lattice.Index(x, y, z)] =
              std::abs(depth) > kSure ? depth > 0 : solid.Contains(lattice.Position(x, y, z));
        }
      }
    }
  };
  ParallelFor(blocks.Count(), fill, 8);
  return inside;
}

// For each sample, the nearest point of the boundary that is known so far.
class NearestPoints {
 public:
  NearestPoints(const Solid& solid, const Lattice& lattice, const Mask& inside)
      : solid_(solid), lattice_(lattice), inside_(inside), nearest_(lattice.Count(), kNone) {
    std::vector<std::vector<std::pair<int, Vec3>>> found(lattice.size[2]);
    const int plane = lattice.size[0] * lattice.size[1];
    const auto seed_plane = [&](int z) {
      for (int sample = z * plane; sample < (z + 1) * plane; ++sample) {
        if (const std::optional<Vec3> point = BoundaryNear(sample)) found[z].emplace_back(sample, *point);
      }
    };
    ParallelFor(found.size(), seed_plane, 1);
    for (const auto& seeds : found) {
      for (const auto& [sample, point] : seeds) {
        nearest_[sample] = static_cast<int>(points_.size());
        points_.push_back(point);
      }
    }
  }

  // Samples borrow from their neighbours, up and down each axis (Danielsson 1980).
  void Spread() {
    const std::array<int, 3> strides = lattice_.Strides();
    for (int axis = 0; axis < 3; ++axis) {
      const int across = axis == 0 ? 1 : 0, planes = 3 - axis - across;
      const auto sweep_plane = [&](int plane) {
        const auto borrow_row = [&](int along, int step) {
          std::array<int, 3> at{};
          at[planes] = plane;
          at[axis] = along;
          for (; at[across] < lattice_.size[across]; ++at[across]) {
            const int sample = lattice_.Index(at[0], at[1], at[2]);
            Offer(sample, lattice_.Position(at[0], at[1], at[2]), nearest_[sample + step * strides[axis]]);
          }
        };
        for (int along = 1; along < lattice_.size[axis]; ++along) borrow_row(along, -1);
        for (int along = lattice_.size[axis] - 2; along >= 0; --along) borrow_row(along, 1);
      };
      ParallelFor(lattice_.size[planes], sweep_plane, 1);
    }
  }

  // The borrowed point bounds a search for the nearest face, and stands if that face is buried.
  double DistanceOf(int sample) const {
    const Vec3 position = lattice_.Position(sample);
    const double bound = Distance(position, points_[nearest_[sample]]);
    const std::optional<SurfacePoint> foot = solid_.faces().ClosestWithin(position, bound);
    return foot && foot->distance < bound && !(inside_[sample] && IsBuried(*foot, position)) ? foot->distance : bound;
  }

 private:
  void Offer(int sample, const Vec3& position, int point) {
    int& known = nearest_[sample];
    if (point == kNone || point == known) return;
    if (known == kNone || SquaredLength(points_[point] - position) < SquaredLength(points_[known] - position)) {
      known = point;
    }
  }

  // Whether the solid goes on behind the face, as seen from a point inside it.
  bool IsBuried(const SurfacePoint& foot, const Vec3& from) const {
    const double step = 1e-3 * lattice_.spacing;
    if (foot.distance > step) return solid_.Contains(foot.position + step * Normalized(foot.position - from));
    const Vec3 across = step * Normalized(solid_.faces().mesh().AreaVector(foot.face));
    return solid_.Contains(foot.position + across) && solid_.Contains(foot.position - across);
  }

  Vec3 Crossing(Vec3 in, Vec3 out) const {
    constexpr int kHalvings = 7;
    for (int i = 0; i < kHalvings; ++i) {
      const Vec3 middle = Lerp(in, out, 0.5);
      (solid_.Contains(middle) ? in : out) = middle;
    }
    return Lerp(in, out, 0.5);
  }

  std::optional<Vec3> BoundaryNear(int sample) const {
    const Vec3 position = lattice_.Position(sample);
    const auto foot = solid_.faces().ClosestWithin(position, kSeedBand * lattice_.spacing);
    std::optional<Vec3> best;
    if (foot && !(inside_[sample] && IsBuried(*foot, position))) best = foot->position;

    // A neighbour on the other side, with no face between the two, lies across a cap.
    const std::array<int, 3> at = lattice_.Coordinates(sample), strides = lattice_.Strides();
    for (int axis = 0; axis < 3; ++axis) {
      for (const int step : {-1, 1}) {
        const int other = sample + step * strides[axis];
        if (at[axis] + step < 0 || at[axis] + step >= lattice_.size[axis] || inside_[other] == inside_[sample])
          continue;
        const Vec3 there = lattice_.Position(other);
        if (best && solid_.faces().ClosestWithin(Lerp(position, there, 0.5), 0.501 * lattice_.spacing)) continue;
        const Vec3 point = inside_[sample] ? Crossing(position, there) : Crossing(there, position);
        if (!best || Distance(point, position) < Distance(*best, position)) best = point;
      }
    }
    return best;
  }

  const Solid& solid_;
  const Lattice& lattice_;
  const Mask& inside_;
  std::vector<Vec3> points_;
  std::vector<int> nearest_;  // Into points_.
};

}  // namespace

absl::StatusOr<DistanceGrid> SignedDistance(const TriangleMesh& soup, int resolution, Progress& progress) {
  VIX_RETURN_IF_ERROR(progress.Begin("distance field", 0));
  const Solid solid(Oriented(soup));
  if (solid.faces().mesh().Area() == 0) return absl::InvalidArgumentError("It has no surface to measure distances to.");
  const Lattice lattice = LatticeOver(solid.faces().mesh().Bounds(), resolution);
  const Mask inside = FindInside(solid, lattice);

  VIX_RETURN_IF_ERROR(progress.Begin("distance field", 0));
  NearestPoints nearest(solid, lattice, inside);
  // The first round reaches every sample, and the second mends those that the order of the axes misled.
  nearest.Spread();
  nearest.Spread();

  DistanceGrid grid{lattice.origin, lattice.spacing, lattice.size, std::vector<float>(lattice.Count())};
  const auto store = [&](int i) {
    grid.distances[i] = static_cast<float>((inside[i] ? -1 : 1) * nearest.DistanceOf(i));
  };
  ParallelFor(grid.distances.size(), store, 4096);
  return grid;
}

}  // namespace vix
