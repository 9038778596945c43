#include "kernel/condition/wrap.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "kernel/base/parallel.h"
#include "kernel/base/portable_math.h"
#include "kernel/condition/bridges.h"
#include "kernel/condition/outside.h"
#include "kernel/condition/tunnels.h"
#include "kernel/mesh/adjacency.h"
#include "kernel/mesh/isosurface.h"
#include "kernel/spatial/distance_field.h"
#include "kernel/spatial/edge_tree.h"
#include "kernel/spatial/winding_number.h"

namespace vix {
namespace {

// In spacings.
constexpr float kLeastClearance = 0.6F;      // Over a half, so that no step along an axis crosses the surface.
constexpr float kLeastHalfThickness = 0.9F;  // Over half a cell's diagonal, so that a wire stays in one piece.
constexpr float kThickeningSlack = 0.2F;     // Of the half thickness. A right-angled edge seems this much too thin.
constexpr float kLargestBridge = 12;         // In cubes of the closing radius, and one spacing for the lattice.

constexpr int kLeastViews = 3;  // Of 26. A place with fewer is a crevice or the inside of a wall.
constexpr int kChunk = 1 << 14;

void CloseUnseenGaps(const Lattice& lattice, const std::vector<float>& distances, float sealing, Mask& open) {
  const std::vector<uint8_t> views = CountViews(lattice, Above(distances, kLeastClearance));
  ParallelFor(open.size(), [&](int i) { open[i] &= distances[i] > sealing || views[i] >= kLeastViews; }, kChunk);
}

// The points within `reach` of a border. None if there is no border.
Mask NearBorders(const TriangleMesh& mesh, const Lattice& lattice, double reach) {
  std::vector<int> border = LoneHalfEdges(HalfEdgesByEdge(mesh));
  std::erase_if(border, [&](int h) { return TailOf(mesh, h) == HeadOf(mesh, h); });
  if (border.empty()) return {};
  const TriangleTree borders = EdgeTree(mesh, border);

  constexpr int kBlock = 3;
  Lattice blocks{.origin = lattice.Position(1, 1, 1), .spacing = kBlock * lattice.spacing};
  for (int axis = 0; axis < 3; ++axis) blocks.size[axis] = lattice.size[axis] / kBlock;
  Mask near(lattice.Count());
  ParallelFor(blocks.Count(), [&](int block) {
    if (!borders.ClosestWithin(blocks.Position(block), reach)) return;
    const auto [x, y, z] = blocks.Coordinates(block);
    for (int row = 0; row < kBlock * kBlock; ++row) {
      std::fill_n(&near[lattice.Index(kBlock * x, kBlock * y + row % kBlock, kBlock * z + row / kBlock)], kBlock, 1);
    }
  });
  return near;
}

// Narrows `reached` to what can be reached without passing inward through a hole.
Mask StopAtHoles(const TriangleMesh& soup, const Lattice& lattice, double spanning, Mask reached) {
  const Mask near = NearBorders(soup, lattice, spanning);
  if (near.empty()) return reached;
  const WindingNumber winding(soup);
  // The winding number is smooth away from the surface, so one point speaks for its block of eight.
  Lattice blocks;
  for (int axis = 0; axis < 3; ++axis) blocks.size[axis] = lattice.size[axis] / 2;
  ParallelFor(blocks.Count(), [&](int block) {
    const auto [x, y, z] = blocks.Coordinates(block);
    std::optional<bool> inside;
    for (int corner = 0; corner < 8; ++corner) {
      const int i = lattice.Index(2 * x + corner % 2, 2 * y + corner / 2 % 2, 2 * z + corner / 4);
      if (!near[i] || !reached[i]) continue;
      if (!inside) inside = winding.At(lattice.Position(i)) > 0.5;
      reached[i] = !*inside;
    }
  });
  reached[0] = 1;
  return Flood(lattice, std::move(reached));
}

// `p` is in spacings from the origin.
double Interpolate(const Lattice& lattice, const std::vector<float>& field, Vec3 p) {
  p = Max({}, Min(p, {lattice.size[0] - 2.0, lattice.size[1] - 2.0, lattice.size[2] - 2.0}));
  const int x = static_cast<int>(p.x), y = static_cast<int>(p.y), z = static_cast<int>(p.z);
  const auto mix = [](double a, double b, double t) { return a + t * (b - a); };
  const auto along_x = [&](int dy, int dz) {
    const int i = lattice.Index(x, y + dy, z + dz);
    return mix(field[i], field[i + 1], p.x - x);
  };
  return mix(mix(along_x(0, 0), along_x(1, 0), p.y - y), mix(along_x(0, 1), along_x(1, 1), p.y - y), p.z - z);
}

// How far to grow the solid at each point, so that sheets, wires and rims reach the least thickness. A point looks
// half that far in beneath its closest surface point: in a wall 2 w thick, it finds the value `half` - 2 w.
std::vector<float> FindGrowth(const Lattice& lattice, const std::vector<float>& field, float half, float reach) {
  const std::array<int, 3> strides = lattice.Strides();
  std::vector<float> growth(field.size());
  const auto measure = [&](int i) {
    if (field[i] >= reach || field[i] <= -half) return;
    Vec3 slope;
    for (int axis = 0; axis < 3; ++axis) slope[axis] = field[i + strides[axis]] - field[i - strides[axis]];
    const auto [x, y, z] = lattice.Coordinates(i);
    const Vec3 beneath = Vec3{1.0 * x, 1.0 * y, 1.0 * z} - (field[i] + half) * Normalized(slope);
    const auto lack = static_cast<float>(half + Interpolate(lattice, field, beneath)) / 2;
    growth[i] = std::clamp((lack - kThickeningSlack * half) / (1 - 2 * kThickeningSlack), 0.0F, half);
  };
  ParallelFor(field.size(), measure, kChunk);
  return growth;
}

// The signed distance to all that is not plainly outside.
std::vector<float> FindSolid(const TriangleTree& soup, const Lattice& lattice, float limit, float sealing,
                             double spanning, float depth) {
  const std::vector<float> distances = SampleDistances(soup, lattice, limit);
  Mask open = Above(distances, kLeastClearance);
  CloseUnseenGaps(lattice, distances, sealing, open);
  const Mask outside = StopAtHoles(soup.mesh(), lattice, spanning, Flood(lattice, std::move(open)));
  return SweepBalls(lattice, distances, outside, depth);
}

}  // namespace

Wrapping Wrap(const TriangleTree& soup, const WrapOptions& options) {
  const auto in_spacings = [&](double length, float least) {
    return std::max(static_cast<float>(length / options.spacing), least);
  };
  const float closing = in_spacings(options.closing, kLeastClearance);
  const float sealing = in_spacings(options.sealing, kLeastClearance);
  const float plugging = in_spacings(options.plugging, kLeastClearance);
  const float half = in_spacings(options.thickness / 2, kLeastHalfThickness);
  // The outermost balls stand up to a spacing past their least radius, and must know of the growth.
  const float reach = std::max({closing + 1, sealing, plugging}) + half;
  const Lattice lattice = Lattice::Around(soup.mesh().Bounds(), options.spacing, static_cast<int>(reach) + 3);

  std::vector<float> solid = FindSolid(soup, lattice, reach + 0.5F, sealing, options.spanning, half + 0.5F);
  const std::vector<float> growth = FindGrowth(lattice, solid, half, reach);
  ParallelFor(solid.size(), [&](int i) { solid[i] -= growth[i]; }, kChunk);

  std::vector<float> closed = SweepBalls(lattice, solid, Flood(lattice, Above(solid, closing)), 1);
  ParallelFor(solid.size(), [&](int i) { closed[i] = std::min(closed[i], solid[i]); }, kChunk);
  RemoveBridges(lattice, solid, static_cast<int>(kLargestBridge * Pow(closing + 1, 3)), closed);
  PlugTunnels(lattice, plugging, closed);

  Wrapping wrapping{.mesh = ExtractIsosurface(lattice, closed)};
  for (const Vec3& position : wrapping.mesh.positions) {
    const Vec3 on_lattice = (position - lattice.origin) / lattice.spacing;
    wrapping.growth.push_back(lattice.spacing * Interpolate(lattice, growth, on_lattice));
  }
  return wrapping;
}

}  // namespace vix
