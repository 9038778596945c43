#include "kernel/condition/holes.h"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "kernel/mesh/adjacency.h"
#include "kernel/mesh/subset.h"
#include "kernel/mesh/topology.h"

namespace vix {
namespace {

constexpr double kSlitWidth = 0.15;   // Of the size of a hole, on average along the slit.
constexpr double kMostOfPiece = 0.4;  // A patch with more of its piece's area than this would be the sheet's back.

using Triangles = std::vector<std::array<int, 3>>;
using EdgeSet = std::set<std::pair<int, int>>;

// Clips the ear with the shortest base first, which zips a slit from its ends. Fails where every ear would repeat
// an edge that the mesh has.
std::optional<Triangles> ClipEars(const TriangleMesh& mesh, const std::vector<int>& ring, const EdgeSet& edges) {
  const int count = static_cast<int>(ring.size());
  const auto at = [&](int i) { return mesh.positions[ring[i]]; };
  std::vector<int> before(count), after(count);
  Vec3 normal;
  double perimeter = 0;
  for (int i = 0; i < count; ++i) {
    after[i] = (i + 1) % count;
    before[after[i]] = i;
    normal += AreaVector(at(0), at(i), at(after[i]));
    perimeter += Distance(at(i), at(after[i]));
  }
  const auto ear = [&](int i) {
    const bool folds = Dot(AreaVector(at(before[i]), at(i), at(after[i])), normal) < 0;
    const bool repeats = edges.contains(std::minmax(ring[before[i]], ring[after[i]]));
    return std::pair(repeats ? kInfinity : Distance(at(before[i]), at(after[i])) + (folds ? perimeter : 0), i);
  };
  std::set<std::pair<double, int>> ears;
  for (int i = 0; i < count; ++i) ears.insert(ear(i));

  Triangles patch;
  while (true) {
    const auto [cost, i] = *ears.begin();
    const int a = before[i], b = after[i];
    patch.push_back({ring[a], ring[i], ring[b]});
    if (ears.size() == 3) return patch;
    if (cost == kInfinity) return std::nullopt;
    for (const int changed : {a, i, b}) ears.erase(ear(changed));
    after[a] = b;
    before[b] = a;
    ears.insert({ear(a), ear(b)});
  }
}

// Adds the fan's centre to the mesh.
Triangles Fan(TriangleMesh& mesh, const std::vector<int>& ring, const Vec3& centre) {
  Triangles patch;
  for (int i = 0; i < ring.size(); ++i) {
    patch.push_back({ring[i], ring[(i + 1) % ring.size()], static_cast<int>(mesh.positions.size())});
  }
  mesh.positions.push_back(centre);
  return patch;
}

EdgeSet EdgesBetweenBorderVertices(const TriangleMesh& mesh, const std::vector<int>& twins) {
  std::vector<bool> on_border(mesh.positions.size());
  for (int h = 0; h < twins.size(); ++h) {
    if (twins[h] == kNone) on_border[TailOf(mesh, h)] = true;
  }
  EdgeSet edges;
  for (int h = 0; h < twins.size(); ++h) {
    const int a = TailOf(mesh, h), b = HeadOf(mesh, h);
    if (on_border[a] && on_border[b]) edges.insert(std::minmax(a, b));
  }
  return edges;
}

}  // namespace

int CloseSmallHoles(TriangleMesh& mesh, double size) {
  const std::vector<int> twins = Twins(mesh);
  const std::vector<std::vector<int>> loops = BorderLoops(twins);
  if (loops.empty()) return 0;
  const EdgeSet edges = EdgesBetweenBorderVertices(mesh, twins);
  const double mesh_area = mesh.Area();

  int closed = 0;
  for (const std::vector<int>& loop : loops) {
    std::vector<int> ring;
    Vec3 sum;
    double perimeter = 0, radius = 0;
    for (size_t i = loop.size(); i-- > 0;) {
      ring.push_back(TailOf(mesh, loop[i]));
      sum += mesh.positions[ring.back()];
      perimeter += Distance(mesh.positions[ring.back()], mesh.positions[HeadOf(mesh, loop[i])]);
    }
    const Vec3 centre = sum / static_cast<double>(ring.size());
    for (const int vertex : ring) radius = std::max(radius, Distance(mesh.positions[vertex], centre));

    const size_t vertex_count = mesh.positions.size();
    std::optional<Triangles> patch = ClipEars(mesh, ring, edges);
    if (!patch) patch = Fan(mesh, ring, centre);
    double area = 0;
    for (const auto& [a, b, c] : *patch) {
      area += Length(AreaVector(mesh.positions[a], mesh.positions[b], mesh.positions[c]));
    }
    const bool small = 2 * radius < size || 2 * area / perimeter < kSlitWidth * size;
    if (!small || area >= kMostOfPiece * mesh_area) {
      mesh.positions.resize(vertex_count);
      continue;
    }
    for (const auto& face : *patch) AddFaceLike(mesh, face, loop[0] / 3);
    ++closed;
  }
  return closed;
}

}  // namespace vix
