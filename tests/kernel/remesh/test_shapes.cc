#include "tests/kernel/remesh/test_shapes.h"

#include <map>
#include <set>

#include "kernel/base/portable_math.h"
#include "kernel/mesh/subset.h"
#include "kernel/mesh/weld.h"
#include "kernel/spatial/closest_point.h"

namespace vix::remesh_test {
namespace {

TriangleMesh Revolve(int steps, const std::function<Vec2(double)>& profile) {
  return Weld(Patch(64, steps,
                    [&](double u, double v) {
                      return Vec3{profile(v).x * Sin(2 * kPi * u), profile(v).y, profile(v).x * Cos(2 * kPi * u)};
                    }))
      .mesh;
}

}  // namespace

TriangleMesh Patch(int columns, int rows, const std::function<Vec3(double, double)>& place) {
  TriangleMesh mesh;
  for (int row = 0; row <= rows; ++row) {
    for (int column = 0; column <= columns; ++column) {
      const int v = static_cast<int>(mesh.positions.size());
      mesh.positions.push_back(place(static_cast<double>(column) / columns, static_cast<double>(row) / rows));
      if (row == rows || column == columns) continue;
      mesh.faces.insert(mesh.faces.end(), {{v, v + 1, v + columns + 2}, {v, v + columns + 2, v + columns + 1}});
    }
  }
  return mesh;
}

TriangleMesh Cuboid(const Vec3& size) {
  TriangleMesh mesh;
  for (int side = 0; side < 6; ++side) {
    Append(mesh, Patch(1, 1, [&](double u, double v) {
             Vec3 p;
             p[side / 2] = side % 2;
             p[(side / 2 + 1) % 3] = side % 2 == 1 ? u : v;
             p[(side / 2 + 2) % 3] = side % 2 == 1 ? v : u;
             return Vec3{p.x * size.x, p.y * size.y, p.z * size.z};
           }));
  }
  mesh = Weld(mesh).mesh;
  RemoveUnusedVertices(mesh);
  return mesh;
}

TriangleMesh Ball(const Vec3& centre, const Vec3& radii) {
  TriangleMesh mesh = Revolve(32, [](double v) { return Vec2{Sin(kPi * v), -Cos(kPi * v)}; });
  RemoveUnusedVertices(mesh);
  for (Vec3& p : mesh.positions) p = centre + Vec3{p.x * radii.x, p.y * radii.y, p.z * radii.z};
  return mesh;
}

TriangleMesh Doughnut(double radius, double tube_radius) {
  TriangleMesh mesh =
      Revolve(24, [&](double v) { return Vec2{radius, 0} + tube_radius * Vec2{Cos(2 * kPi * v), Sin(2 * kPi * v)}; });
  RemoveUnusedVertices(mesh);
  return mesh;
}

TriangleMesh Washer(double inner, double outer, double height) {
  const std::array<Vec2, 4> corners{{{inner, 0}, {outer, 0}, {outer, height}, {inner, height}}};
  TriangleMesh mesh = Revolve(4, [&](double v) { return corners[std::lround(4 * v) % 4]; });
  RemoveUnusedVertices(mesh);
  return mesh;
}

Retopology MustRetopologize(const RetopoSource& source, const RetopoOptions& options) {
  Progress progress;
  absl::StatusOr<Retopology> result = Retopologize(source, options, progress);
  EXPECT_TRUE(result.ok()) << result.status();
  return result.ok() ? *std::move(result) : Retopology{};
}

::testing::AssertionResult IsSound(const QuadMesh& mesh, int quads, double count_miss) {
  using ::testing::AssertionFailure;
  if (std::abs(static_cast<double>(mesh.faces.size()) - quads) > count_miss * quads) {
    return AssertionFailure() << mesh.faces.size() << " quads for " << quads;
  }
  std::map<std::pair<int, int>, int> face_of_side;
  for (int f = 0; f < mesh.faces.size(); ++f) {
    for (int i = 0; i < 4; ++i) {
      const Vec3 ahead = Normalized(mesh.Corner(f, (i + 1) % 4) - mesh.Corner(f, i));
      const Vec3 behind = Normalized(mesh.Corner(f, (i + 3) % 4) - mesh.Corner(f, i));
      if (!(Dot(Cross(ahead, behind), Normalized(mesh.AreaVector(f))) > 0.1))
        return AssertionFailure() << "flat quad " << f;
      if (!face_of_side.emplace(std::pair(mesh.faces[f][i], mesh.faces[f][(i + 1) % 4]), f).second) {
        return AssertionFailure() << "quad " << f << " repeats a side";
      }
    }
  }
  if (MeasureQuads(mesh).nonmanifold_vertices > 0) return AssertionFailure() << "a pinched vertex";
  return ::testing::AssertionSuccess();
}

int EulerCharacteristic(const QuadMesh& mesh) {
  std::set<std::pair<int, int>> edges;
  for (const auto& face : mesh.faces) {
    for (int i = 0; i < 4; ++i) edges.insert(std::minmax(face[i], face[(i + 1) % 4]));
  }
  return static_cast<int>(mesh.positions.size() + mesh.faces.size() - edges.size());
}

double DistanceToEdges(const QuadMesh& mesh, const Vec3& point) {
  double least = kInfinity;
  for (int f = 0; f < mesh.faces.size(); ++f) {
    for (int i = 0; i < 4; ++i) {
      least = std::min(least, Distance(point, ClosestOnSegment(point, mesh.Corner(f, i), mesh.Corner(f, (i + 1) % 4))));
    }
  }
  return least;
}

Vec3 CentreOf(const QuadMesh& mesh, int face) {
  return (mesh.Corner(face, 0) + mesh.Corner(face, 1) + mesh.Corner(face, 2) + mesh.Corner(face, 3)) / 4;
}

}  // namespace vix::remesh_test
