#include "kernel/sample/ring.h"

#include <utility>

#include "kernel/base/portable_math.h"
#include "kernel/mesh/subset.h"

namespace vix {
namespace {

constexpr double kMillimetre = 0.001;
constexpr double kBore = 9, kThickness = 1.5, kWidth = 3.6;  // In millimetres, as are the outlines below.

// Turns an outline of (radius, height) about the frame's z axis. The solid is on the outline's left.
TriangleMesh Lathe(const std::vector<Vec2>& outline, int sides, const Transform& frame, bool closed = false) {
  TriangleMesh mesh;
  const int count = static_cast<int>(outline.size());
  for (int side = 0; side < sides; ++side) {
    const double angle = 2 * kPi * side / sides;
    for (const Vec2 point : outline) {
      mesh.positions.push_back(kMillimetre * frame.Point({point.x * Cos(angle), point.x * Sin(angle), point.y}));
    }
    const int here = side * count, next = (side + 1) % sides * count;
    for (int i = 0; i < (closed ? count : count - 1); ++i) {
      const int j = (i + 1) % count;
      if (outline[i].x > 0) mesh.faces.push_back({here + i, next + i, next + j});
      if (outline[j].x > 0) mesh.faces.push_back({here + i, next + j, here + j});
    }
  }
  return mesh;
}

TriangleMesh Shank() {
  constexpr int kSteps = 12;
  std::vector<Vec2> outline;
  for (int step = 0; step < kSteps; ++step) {
    const double angle = 2 * kPi * step / kSteps, out = Cos(angle);
    // Domed outside, and nearly flat against the finger.
    outline.push_back({kBore + kThickness * (0.2 + (out > 0 ? 0.8 : 0.2) * out), kWidth / 2 * Sin(angle)});
  }
  return Lathe(outline, 48, {}, true);
}

// Stands on the band, this far round from its top.
Transform Socket(double degrees, double size) {
  const Vec3 out{Sin(Radians(degrees)), Cos(Radians(degrees)), 0}, along{0, 0, 1};
  return {size * along, size * Cross(out, along), size * out, (kBore + 0.6 * kThickness) * out};
}

TriangleMesh Setting(const Transform& socket) {
  return Lathe({{0, 0}, {1.6, 0}, {2.5, 0.9}, {3, 2}, {2.9, 2.3}, {2.6, 2.2}, {0, 0.5}}, 24, socket);
}

TriangleMesh Brilliant(const Transform& socket) {
  return Lathe({{0, 0.6}, {2.7, 2.2}, {2.4, 2.9}, {1.5, 3.5}, {0, 3.5}}, 8, socket);
}

void AddPart(const TriangleMesh& part, bool faceted, int material, Mesh& mesh) {
  std::vector<Vec3> smooth(part.positions.size());
  for (int face = 0; face < part.faces.size(); ++face) {
    for (const int vertex : part.faces[face]) smooth[vertex] += part.AreaVector(face);
  }
  VertexSet set;
  Attribute normals{.name = std::string(kNormals), .width = 3};
  std::vector<int> corners, numbers(part.positions.size(), kNone);
  for (int face = 0; face < part.faces.size(); ++face) {
    for (const int vertex : part.faces[face]) {
      if (faceted || numbers[vertex] == kNone) {
        numbers[vertex] = static_cast<int>(set.positions.size());
        set.positions.push_back(part.positions[vertex]);
        const Vec3 normal = Normalized(faceted ? part.AreaVector(face) : smooth[vertex]);
        for (int axis = 0; axis < 3; ++axis) normals.values.push_back(static_cast<float>(normal[axis]));
      }
      corners.push_back(numbers[vertex]);
    }
  }
  set.attributes.push_back(std::move(normals));
  mesh.primitives.push_back({.vertex_set = static_cast<int>(mesh.vertex_sets.size()),
                             .material = material,
                             .faces = Polygons(std::move(corners))});
  mesh.vertex_sets.push_back(std::move(set));
}

}  // namespace

Scene MakeSampleRing() {
  const Transform middle = Socket(0, 1);
  TriangleMesh settings = Setting(middle), diamonds;
  for (const double degrees : {-24.0, 24.0}) {
    Append(settings, Setting(Socket(degrees, 0.55)));
    Append(diamonds, Brilliant(Socket(degrees, 0.55)));
  }
  Mesh mesh{.name = "Ring"};
  AddPart(Shank(), false, 0, mesh);
  AddPart(settings, false, 0, mesh);
  AddPart(Brilliant(middle), true, 1, mesh);
  AddPart(diamonds, true, 2, mesh);
  Scene scene;
  scene.materials = {{.name = "Gold", .base_colour = {1, 0.71, 0.29, 1}, .metallic = 0.8, .roughness = 0.3},
                     {.name = "Ruby", .base_colour = {0.55, 0.01, 0.05, 1}, .roughness = 0.1},
                     {.name = "Diamond", .base_colour = {0.85, 0.92, 1, 1}, .roughness = 0.1}};
  scene.AddRoot(std::move(mesh));
  return scene;
}

}  // namespace vix
