#include "kernel/mesh/isosurface.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "kernel/base/parallel.h"

namespace vix {
namespace {

// Keeps vertices off the lattice's points, where several would coincide. A share of the spacing.
constexpr double kLeastOffset = 0.02;

// A cube's corner is three bits, one for each axis. Its edge is 3 * (the lower corner) + axis.
constexpr int kEdgeCodes = 24;
using CubeTriangles = std::vector<std::array<uint8_t, 3>>;

int EdgeBetween(int a, int b) { return 3 * std::min(a, b) + (a ^ b) / 2; }

bool ShareASide(int a, int b) {
  for (int axis = 0; axis < 3; ++axis) {
    if (axis != a % 3 && axis != b % 3 && (((a / 3) ^ (b / 3)) >> axis & 1) == 0) return true;
  }
  return false;
}

// For each edge that the surface crosses, the next one round its outline on the cube. On each side the outline cuts
// off every run of inner corners, which both cubes at that side agree on.
std::array<int, kEdgeCodes> TraceOutline(int inner_corners) {
  std::array<int, kEdgeCodes> next{};
  next.fill(kNone);
  for (int side = 0; side < 6; ++side) {
    const int axis = side / 2, base = (side % 2) << axis, u = 1 << (axis + 1) % 3, v = 1 << (axis + 2) % 3;
    std::array<int, 4> ring = {base, base + u, base + u + v, base + v};
    if (base == 0) std::ranges::reverse(ring);
    const auto inner = [&](int i) { return (inner_corners >> ring[i % 4] & 1) != 0; };
    for (int i = 0; i < 4; ++i) {
      if (inner(i) || !inner(i + 1)) continue;
      int last = i + 1;
      while (inner(last + 1)) ++last;
      next[EdgeBetween(ring[i], ring[(i + 1) % 4])] = EdgeBetween(ring[last % 4], ring[(last + 1) % 4]);
    }
  }
  return next;
}

// Fills each loop with a fan. A chord within a side of the cube could be drawn by the next cube too, which would
// not be manifold; every loop has a vertex whose fan needs none.
CubeTriangles Triangulate(int inner_corners) {
  std::array<int, kEdgeCodes> next = TraceOutline(inner_corners);
  CubeTriangles triangles;
  for (int start = 0; start < kEdgeCodes; ++start) {
    std::vector<uint8_t> loop;
    for (int edge = start; next[edge] != kNone; edge = std::exchange(next[edge], kNone)) loop.push_back(edge);
    if (loop.empty()) continue;
    while (std::any_of(loop.begin() + 2, loop.end() - 1, [&](int edge) { return ShareASide(loop[0], edge); })) {
      std::ranges::rotate(loop, loop.begin() + 1);
    }
    for (int i = 2; i < loop.size(); ++i) triangles.push_back({loop[0], loop[i - 1], loop[i]});
  }
  return triangles;
}

const std::array<CubeTriangles, 256>& CubeCases() {
  static const auto cases = [] {
    std::array<CubeTriangles, 256> all;
    for (int corners = 0; corners < all.size(); ++corners) all[corners] = Triangulate(corners);
    return all;
  }();
  return cases;
}

// What one plane of the lattice adds: the vertices on edges that start in it, and the faces just above it.
struct Layer {
  std::vector<int> edges;  // 3 * (the point's index within the plane) + axis, rising.
  std::vector<Vec3> positions;
  int first_vertex = 0;
  std::vector<std::array<int, 3>> faces;
};

Layer FindCrossings(const Lattice& lattice, const std::vector<float>& values, int z) {
  Layer layer;
  const std::array<int, 3> strides = lattice.Strides();
  const auto add = [&](int point, int axis) {
    const double here = values[point], there = values[point + strides[axis]];
    Vec3& position = layer.positions.emplace_back(lattice.Position(point));
    position[axis] += lattice.spacing * std::clamp(here / (here - there), kLeastOffset, 1 - kLeastOffset);
    layer.edges.push_back(3 * (point - z * strides[2]) + axis);
  };
  const int dz = z + 1 < lattice.size[2] ? strides[2] : 0;
  for (int y = 0; y < lattice.size[1]; ++y) {
    const int dy = y + 1 < lattice.size[1] ? strides[1] : 0;
    for (int i = lattice.Index(0, y, z), last = i + lattice.size[0] - 1; i <= last; ++i) {
      const bool inner = values[i] < 0;
      if (i < last && inner != (values[i + 1] < 0)) add(i, 0);
      if (inner != (values[i + dy] < 0)) add(i, 1);
      if (inner != (values[i + dz] < 0)) add(i, 2);
    }
  }
  return layer;
}

void MarchCubes(const Lattice& lattice, const std::vector<float>& values, int z, std::vector<Layer>& layers) {
  const auto& cases = CubeCases();
  const std::array<int, 3> strides = lattice.Strides();
  const auto inner_at_low_x = [&](int i) {
    return (values[i] < 0 ? 1 : 0) | (values[i + strides[1]] < 0 ? 4 : 0) | (values[i + strides[2]] < 0 ? 16 : 0) |
           (values[i + strides[1] + strides[2]] < 0 ? 64 : 0);
  };
  const auto row_is_crossed = [&](const Layer& layer, int y) {
    const auto first = std::ranges::lower_bound(layer.edges, 3 * lattice.Index(0, y, 0));
    return first != layer.edges.end() && *first < 3 * lattice.Index(0, y + 2, 0);
  };
  for (int y = 0; y + 1 < lattice.size[1]; ++y) {
    if (!row_is_crossed(layers[z], y) && !row_is_crossed(layers[z + 1], y)) continue;
    int low = inner_at_low_x(lattice.Index(0, y, z));
    for (int x = 0; x + 1 < lattice.size[0]; ++x) {
      const auto vertex_on = [&](int edge) {
        const int corner = edge / 3, code = 3 * lattice.Index(x + (corner & 1), y + (corner >> 1 & 1), 0) + edge % 3;
        const Layer& layer = layers[z + (corner >> 2)];
        return layer.first_vertex + static_cast<int>(std::ranges::lower_bound(layer.edges, code) - layer.edges.begin());
      };
      const int high = inner_at_low_x(lattice.Index(x + 1, y, z));
      for (const auto& [a, b, c] : cases[low | high << 1]) {
        layers[z].faces.push_back({vertex_on(a), vertex_on(b), vertex_on(c)});
      }
      low = high;
    }
  }
}

}  // namespace

Lattice Lattice::Around(const Box& box, double spacing, int margin) {
  Lattice lattice{.spacing = spacing};
  for (int axis = 0; axis < 3; ++axis) {
    lattice.size[axis] = static_cast<int>(std::ceil((box.high[axis] - box.low[axis]) / spacing)) + 1 + 2 * margin;
    lattice.origin[axis] = box.Centre()[axis] - spacing * (lattice.size[axis] - 1) / 2;
  }
  return lattice;
}

TriangleMesh ExtractIsosurface(const Lattice& lattice, const std::vector<float>& values) {
  if (std::ranges::min(lattice.size) < 2) return {};
  std::vector<Layer> layers(lattice.size[2]);
  ParallelFor(layers.size(), [&](int z) { layers[z] = FindCrossings(lattice, values, z); }, 1);
  TriangleMesh mesh;
  for (Layer& layer : layers) {
    layer.first_vertex = static_cast<int>(mesh.positions.size());
    mesh.positions.insert(mesh.positions.end(), layer.positions.begin(), layer.positions.end());
  }
  ParallelFor(layers.size() - 1, [&](int z) { MarchCubes(lattice, values, z, layers); }, 1);
  for (const Layer& layer : layers) mesh.faces.insert(mesh.faces.end(), layer.faces.begin(), layer.faces.end());
  return mesh;
}

TriangleMesh ExtractIsosurface(const Box& box, double spacing, absl::FunctionRef<double(const Vec3&)> function) {
  const Lattice lattice = Lattice::Around(box, spacing, 1);
  std::vector<float> values(lattice.Count());
  const auto evaluate = [&](int i) {
    const std::array<int, 3> at = lattice.Coordinates(i);
    bool on_boundary = false;
    for (int axis = 0; axis < 3; ++axis) on_boundary |= at[axis] == 0 || at[axis] + 1 == lattice.size[axis];
    const auto value = static_cast<float>(function(lattice.Position(i)));
    values[i] = on_boundary ? std::abs(value) : value;
  };
  ParallelFor(values.size(), evaluate, 4096);
  return ExtractIsosurface(lattice, values);
}

}  // namespace vix
