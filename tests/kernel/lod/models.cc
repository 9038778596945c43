#include "tests/kernel/lod/models.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "kernel/base/portable_math.h"
#include "kernel/base/random.h"
#include "kernel/sample/figures.h"
#include "kernel/sample/sample.h"
#include "kernel/spatial/triangle_tree.h"
#include "tests/kernel/mesh/shapes.h"

namespace vix::models {

Mesh Plain(const TriangleMesh& shape) {
  Mesh mesh{.name = "shape", .vertex_sets = {{.positions = shape.positions}}, .primitives = {{}}};
  for (const auto& face : shape.faces) mesh.primitives[0].faces.Add(face);
  return mesh;
}

Mesh InIslands(const TriangleMesh& shape, int islands, uint64_t seed, bool flat) {
  Random random(seed);
  std::vector<Vec3> centres(islands);
  for (Vec3& centre : centres) centre = shape.positions[random.Below(static_cast<int>(shape.positions.size()))];
  Mesh mesh{.name = "islands", .primitives = {{.vertex_set = 0}, {.vertex_set = 1}}};
  mesh.vertex_sets.resize(2, {.attributes = {{.name = "TEXCOORD_0", .width = 2}}});
  for (VertexSet& set : mesh.vertex_sets) {
    if (flat) set.attributes.push_back({.name = "NORMAL", .width = 3});
  }
  for (int face = 0; face < shape.faces.size(); ++face) {
    const auto gap = [&](const Vec3& centre) { return Distance(centre, shape.Corner(face, 0)); };
    const auto island = static_cast<int>(std::ranges::min_element(centres, {}, gap) - centres.begin());
    VertexSet& set = mesh.vertex_sets[island % 2];
    const int first = static_cast<int>(set.positions.size());
    mesh.primitives[island % 2].faces.Add(std::array{first, first + 1, first + 2});
    const Vec3 normal = Normalized(shape.AreaVector(face));
    for (int corner = 0; corner < 3; ++corner) {
      const Vec3& p = set.positions.emplace_back(shape.Corner(face, corner));
      set.attributes[0].values.push_back(static_cast<float>(island + 0.5 + 0.08 * p.x + 0.02 * p.z));
      set.attributes[0].values.push_back(static_cast<float>(0.08 * p.y + 0.02 * p.z));
      for (int axis = 0; flat && axis < 3; ++axis) set.attributes[1].values.push_back(static_cast<float>(normal[axis]));
    }
  }
  return mesh;
}

Scene Showing(Mesh mesh) {
  Scene scene;
  scene.AddRoot(std::move(mesh));
  return scene;
}

TriangleMesh Bumpy(int triangles, uint64_t seed) {
  return MeshSample(RandomSolid(seed), {.triangles = triangles, .roughness = 0.002, .seed = seed});
}

TriangleMesh Wavy(int n) {
  TriangleMesh mesh = shapes::Triangles(shapes::Sheet(n));
  for (Vec3& p : mesh.positions) p.z = 0.04 * Sin(9 * p.x) * Cos(7 * p.y);
  return mesh;
}

TriangleMesh Soup(const Mesh& mesh) {
  TriangleMesh soup;
  for (int p = 0; p < mesh.primitives.size(); ++p) {
    const Primitive& primitive = mesh.primitives[p];
    for (const int vertex : primitive.faces.Corners()) {
      soup.positions.push_back(mesh.vertex_sets[primitive.vertex_set].positions[vertex]);
    }
    soup.regions.resize(soup.positions.size() / 3, p);
  }
  for (int i = 0; i < soup.positions.size(); i += 3) soup.faces.push_back({i, i + 1, i + 2});
  return soup;
}

std::vector<Segment> OpenEdges(const TriangleMesh& soup) {
  using Key = std::array<double, 3>;
  std::map<std::pair<Key, Key>, int> balance;
  for (int face = 0; face < soup.faces.size(); ++face) {
    for (int corner = 0; corner < 3; ++corner) {
      const Vec3 &p = soup.Corner(face, corner), &q = soup.Corner(face, (corner + 1) % 3);
      const Key a = {p.x, p.y, p.z}, b = {q.x, q.y, q.z};
      if (a != b) balance[std::minmax(a, b)] += a < b ? 1 : -1;
    }
  }
  std::vector<Segment> open;
  for (const auto& [edge, count] : balance) {
    const auto& [a, b] = edge;
    if (count != 0) open.push_back({Vec3{a[0], a[1], a[2]}, Vec3{b[0], b[1], b[2]}});
  }
  return open;
}

testing::AssertionResult IsOpenOnlyRoundTheSquare(const TriangleMesh& soup) {
  double length = 0;
  for (const auto& [a, b] : OpenEdges(soup)) {
    const auto on_side = [](double p, double q) { return p == q && (p == 0 || p == 1); };
    if (!on_side(a.x, b.x) && !on_side(a.y, b.y))
      return testing::AssertionFailure() << "open at " << a.x << ", " << a.y;
    length += std::abs(a.x - b.x) + std::abs(a.y - b.y);
  }
  if (std::abs(length - 4) > 1e-9) return testing::AssertionFailure() << "the outline is " << length << " long";
  return testing::AssertionSuccess();
}

testing::AssertionResult StaysInIslands(const TriangleMesh& soup, const std::vector<float>& u) {
  for (int face = 0; face < soup.faces.size(); ++face) {
    const auto island = [&](int corner) { return static_cast<int>(u[soup.faces[face][corner]]); };
    if (island(0) != island(1) || island(0) != island(2) || island(0) % 2 != soup.Region(face)) {
      return testing::AssertionFailure() << "face " << face << " spans islands";
    }
  }
  return testing::AssertionSuccess();
}

double SampledDistance(const TriangleMesh& from, const TriangleMesh& to) {
  const TriangleTree tree(to);
  Random random(5);
  double farthest = 0;
  for (int i = 0; i < std::max<size_t>(8000, 2 * from.faces.size()); ++i) {
    const int face = i % static_cast<int>(from.faces.size());
    // Past the ends, so that corners and edges get their share.
    const auto share = [&] { return std::clamp(random.Uniform(-0.1, 1.1), 0.0, 1.0); };
    const Vec3 on_edge = Lerp(from.Corner(face, 0), from.Corner(face, 1), share());
    farthest = std::max(farthest, tree.Closest(Lerp(on_edge, from.Corner(face, 2), share())).distance);
  }
  return farthest;
}

}  // namespace vix::models
