#include "kernel/condition/wrap.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "kernel/base/parallel.h"
#include "kernel/condition/outside.h"
#include "kernel/condition/tunnels.h"
#include "kernel/mesh/adjacency.h"
#include "kernel/mesh/isosurface.h"
#include "kernel/spatial/distance_field.h"
#include "kernel/spatial/edge_tree.h"
#include "kernel/spatial/winding_number.h"

namespace vix {
namespace {

// In spacings. Half a cell's diagonal is 0.87: a wire that thick is unbroken on the lattice, and a line of points
// that far from the surface does not cross it.
constexpr float kHalfDiagonal = 0.87F;
constexpr float kLeastHalfThickness = 1;
constexpr float kThickeningSlack = 0.2F;  // A right-angled edge looks this much too thin, and is left alone.

constexpr int kLeastViews = 3;  // Of 26. A place with fewer is a crevice or the inside of a wall.
constexpr int kChunk = 1 << 14;

void CloseUnseenGaps(const Lattice& lattice, const std::vector<float>& distances, float sealing, Mask& open) {
  const std::vector<uint8_t> views = CountViews(lattice, Above(distances, kHalfDiagonal));
  ParallelFor(open.size(), [&](int i) { open[i] &= distances[i] > sealing || views[i] >= kLeastViews; }, kChunk);
}

// The points within `reach` of a border. None if there is no border.
Mask NearBorders(const TriangleMesh& mesh, const Lattice& lattice, double reach) {
  const Buckets edges = HalfEdgesByEdge(mesh);
  std::vector<int> border;
  for (int edge = 0; edge < edges.size(); ++edge) {
    if (edges[edge].size() == 1) border.push_back(edges[edge][0]);
  }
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

double Interpolate(const Lattice& lattice, const std::vector<float>& field, const Vec3& p) {
  const int x = static_cast<int>(p.x), y = static_cast<int>(p.y), z = static_cast<int>(p.z);
  const auto mix = [](double a, double b, double t) { return a + t * (b - a); };
  const auto along_x = [&](int dy, int dz) {
    const int i = lattice.Index(x, y + dy, z + dz);
    return mix(field[i], field[i + 1], p.x - x);
  };
  return mix(mix(along_x(0, 0), along_x(1, 0), p.y - y), mix(along_x(0, 1), along_x(1, 1), p.y - y), p.z - z);
}

// Grows sheets, wires and rims to the least thickness, and leaves the rest. Each point looks that far in beneath its
// closest surface point: in a wall half as thick as `w`, it finds the value kLeastHalfThickness - 2 w.
std::vector<float> Thicken(const Lattice& lattice, const std::vector<float>& field, float reach) {
  const std::array<int, 3> strides = lattice.Strides();
  std::vector<float> thick = field;
  const auto grow = [&](int i) {
    if (field[i] >= reach || field[i] <= -kLeastHalfThickness) return;
    Vec3 slope;
    for (int axis = 0; axis < 3; ++axis) slope[axis] = field[i + strides[axis]] - field[i - strides[axis]];
    const auto [x, y, z] = lattice.Coordinates(i);
    const Vec3 beneath = Vec3{1.0 * x, 1.0 * y, 1.0 * z} - (field[i] + kLeastHalfThickness) * Normalized(slope);
    const auto lack = static_cast<float>(kLeastHalfThickness + Interpolate(lattice, field, beneath)) / 2;
    thick[i] -= std::clamp((lack - kThickeningSlack) / (1 - 2 * kThickeningSlack), 0.0F, kLeastHalfThickness);
  };
  ParallelFor(field.size(), grow, kChunk);
  return thick;
}

}  // namespace

TriangleMesh Wrap(const TriangleTree& soup, const WrapOptions& options) {
  const auto in_spacings = [&](double length) { return static_cast<float>(std::max(length / options.spacing, 1.0)); };
  const float closing = in_spacings(options.closing), sealing = in_spacings(options.sealing);
  const float plugging = in_spacings(options.plugging);
  const float reach = std::max({closing, sealing, plugging}) + kLeastHalfThickness;
  const int margin = static_cast<int>(reach) + 4;
  const Lattice lattice = Lattice::Around(soup.mesh().Bounds(), options.spacing, margin);

  std::vector<float> field = SampleDistances(soup, lattice, reach + 0.5F);
  Mask open = Above(field, closing);
  CloseUnseenGaps(lattice, field, sealing, open);
  const Mask outside = StopAtHoles(soup.mesh(), lattice, options.spanning, Flood(lattice, std::move(open)));
  field = SweepBalls(lattice, field, outside, kLeastHalfThickness + 0.5F);

  // Thickening narrows the gaps, so they are closed once more.
  field = Thicken(lattice, field, reach);
  field = SweepBalls(lattice, field, Flood(lattice, Above(field, closing)), 1);
  PlugTunnels(lattice, plugging, field);
  return ExtractIsosurface(lattice, field);
}

}  // namespace vix
