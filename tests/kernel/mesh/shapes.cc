#include "tests/kernel/mesh/shapes.h"

#include <map>
#include <utility>

#include "kernel/base/portable_math.h"
#include "kernel/mesh/adjacency.h"
#include "kernel/mesh/subset.h"

namespace vix::shapes {

QuadMesh Sheet(int n) {
  QuadMesh mesh;
  for (int y = 0, i = 0; y <= n; ++y) {
    for (int x = 0; x <= n; ++x, ++i) {
      mesh.positions.push_back({1.0 * x / n, 1.0 * y / n, 0});
      if (x < n && y < n) mesh.faces.push_back({i, i + 1, i + n + 2, i + n + 1});
    }
  }
  return mesh;
}

QuadMesh Cube(int n) {
  QuadMesh mesh;
  std::map<std::array<int, 3>, int> vertices;
  for (int side = 0; side < 6; ++side) {
    const auto vertex = [&](int u, int v) {
      if (side % 2 == 0) std::swap(u, v);
      std::array<int, 3> at{};
      at[side / 2] = side % 2 * n;
      at[(side / 2 + 1) % 3] = u;
      at[(side / 2 + 2) % 3] = v;
      const auto [entry, added] = vertices.emplace(at, vertices.size());
      if (added) mesh.positions.push_back({2.0 * at[0] / n - 1, 2.0 * at[1] / n - 1, 2.0 * at[2] / n - 1});
      return entry->second;
    };
    for (int u = 0; u < n; ++u) {
      for (int v = 0; v < n; ++v) {
        mesh.faces.push_back({vertex(u, v), vertex(u + 1, v), vertex(u + 1, v + 1), vertex(u, v + 1)});
      }
    }
  }
  return mesh;
}

QuadMesh Torus(int n, double tube_radius) {
  QuadMesh mesh;
  const auto vertex = [n](int i, int j) { return i % n * n + j % n; };
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < n; ++j) {
      // The twist keeps the quads from being flat, as a drawn model's would be.
      const double u = 2 * kPi * i / n, v = 2 * kPi * j / n - u, radius = 1 + tube_radius * Cos(v);
      mesh.positions.push_back({radius * Cos(u), radius * Sin(u), tube_radius * Sin(v)});
      mesh.faces.push_back({vertex(i, j), vertex(i + 1, j), vertex(i + 1, j + 1), vertex(i, j + 1)});
    }
  }
  return mesh;
}

TriangleMesh Triangles(const QuadMesh& quads) {
  TriangleMesh mesh{.positions = quads.positions};
  for (const auto& [a, b, c, d] : quads.faces) mesh.faces.insert(mesh.faces.end(), {{a, b, c}, {a, c, d}});
  return mesh;
}

TriangleMesh Ball(const Vec3& centre, double radius, int n) {
  TriangleMesh mesh = Triangles(Cube(n));
  for (Vec3& position : mesh.positions) position = centre + radius * Normalized(position);
  return mesh;
}

TriangleMesh Placed(TriangleMesh mesh, double scale, const Vec3& shift) {
  for (Vec3& position : mesh.positions) position = scale * position + shift;
  return mesh;
}

TriangleMesh Both(TriangleMesh a, const TriangleMesh& b) {
  Append(a, b);
  return a;
}

TriangleMesh Reversed(TriangleMesh mesh) {
  TurnOver(mesh);
  return mesh;
}

TriangleMesh Unwelded(const TriangleMesh& mesh) {
  TriangleMesh soup{.regions = mesh.regions};
  for (int face = 0; face < mesh.faces.size(); ++face) {
    for (const int vertex : mesh.faces[face]) soup.positions.push_back(mesh.positions[vertex]);
    soup.faces.push_back({3 * face, 3 * face + 1, 3 * face + 2});
  }
  return soup;
}

TriangleMesh Scrambled(TriangleMesh mesh, uint64_t seed) {
  Random random(seed);
  const Vec3 x = Normalized(RandomPoint(random)), y = Normalized(Cross(x, RandomPoint(random))), z = Cross(x, y);
  const Vec3 shift = 100 * RandomPoint(random);
  const double scale = Pow(10, random.Uniform(-6, 6));
  for (Vec3& p : mesh.positions) p = scale * (p.x * x + p.y * y + p.z * z + shift);
  for (int face = 1; face < mesh.faces.size(); ++face) {
    const int other = random.Below(face + 1);
    std::swap(mesh.faces[face], mesh.faces[other]);
    if (!mesh.regions.empty()) std::swap(mesh.regions[face], mesh.regions[other]);
  }
  return mesh;
}

Vec3 RandomPoint(Random& random) { return {random.Uniform(-1, 1), random.Uniform(-1, 1), random.Uniform(-1, 1)}; }

TriangleMesh RandomSoup(int faces, double size, uint64_t seed) {
  Random random(seed);
  TriangleMesh soup;
  for (int face = 0; face < faces; ++face) {
    const Vec3 centre = RandomPoint(random);
    for (int corner = 0; corner < 3; ++corner) soup.positions.push_back(centre + size * RandomPoint(random));
    soup.faces.push_back({3 * face, 3 * face + 1, 3 * face + 2});
  }
  return soup;
}

double Volume(const TriangleMesh& mesh) {
  double volume = 0;
  for (int face = 0; face < mesh.faces.size(); ++face) {
    volume += Dot(mesh.Corner(face, 0) - mesh.positions[0], mesh.AreaVector(face)) / 3;
  }
  return volume;
}

Topology TopologyOf(const TriangleMesh& mesh) { return FindTopology(mesh, Twins(mesh)); }

testing::AssertionResult IsOrientedManifold(const TriangleMesh& mesh) {
  // The edges opposite a vertex must form one chain or one ring.
  std::vector<std::vector<std::pair<int, int>>> links(mesh.positions.size());
  for (const auto& [a, b, c] : mesh.faces) {
    if (a == b || b == c || c == a) return testing::AssertionFailure() << "a face repeats a vertex";
    links[a].emplace_back(b, c);
    links[b].emplace_back(c, a);
    links[c].emplace_back(a, b);
  }
  for (int vertex = 0; vertex < links.size(); ++vertex) {
    const auto& link = links[vertex];
    if (link.empty() || !std::isfinite(SquaredLength(mesh.positions[vertex]))) {
      return testing::AssertionFailure() << "vertex " << vertex << " is unused or not finite";
    }
    const auto count = [&](auto end, int value) { return std::ranges::count(link, value, end); };
    int at = link[0].first;
    for (const auto& [from, to] : link) {
      if (count(&std::pair<int, int>::first, from) > 1 || count(&std::pair<int, int>::second, to) > 1) {
        return testing::AssertionFailure() << "two faces run the same way along an edge of vertex " << vertex;
      }
      if (count(&std::pair<int, int>::second, from) == 0) at = from;
    }
    const int start = at;
    for (size_t step = 0; step < link.size(); ++step) {
      const auto next = std::ranges::find(link, at, &std::pair<int, int>::first);
      if (next == link.end() || (step > 0 && at == start)) {
        return testing::AssertionFailure() << "vertex " << vertex << " has several fans";
      }
      at = next->second;
    }
  }
  return testing::AssertionSuccess();
}

}  // namespace vix::shapes
