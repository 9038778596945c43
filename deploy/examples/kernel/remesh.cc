// Remeshes a ring of triangles into quads, in this process, and prints them as an OBJ file.

#include <vix/kernel/remesh/retopo.h>

#include <cmath>
#include <iostream>
#include <numbers>

namespace {

// Any triangles will do: they need not be welded, closed or of one piece.
vix::TriangleMesh Ring(int around, int across) {
  constexpr double kTurn = 2 * std::numbers::pi, kThickness = 0.4;
  const auto vertex = [&](int i, int j) { return i % around * across + j % across; };
  vix::TriangleMesh mesh;
  for (int i = 0; i < around; ++i) {
    for (int j = 0; j < across; ++j) {
      const double u = kTurn * i / around, v = kTurn * j / across, radius = 1 + kThickness * std::cos(v);
      mesh.positions.push_back({radius * std::cos(u), radius * std::sin(u), kThickness * std::sin(v)});
      mesh.faces.push_back({vertex(i, j), vertex(i + 1, j), vertex(i + 1, j + 1)});
      mesh.faces.push_back({vertex(i, j), vertex(i + 1, j + 1), vertex(i, j + 1)});
    }
  }
  return mesh;
}

void PrintObj(const vix::QuadMesh& mesh) {
  for (const vix::Vec3& point : mesh.positions)
    std::cout << "v " << point.x << ' ' << point.y << ' ' << point.z << '\n';
  for (const auto& [a, b, c, d] : mesh.faces)
    std::cout << "f " << a + 1 << ' ' << b + 1 << ' ' << c + 1 << ' ' << d + 1 << '\n';
}

}  // namespace

int main() {
  vix::Progress progress([](const std::string& stage, double /*done*/) { std::cerr << stage << '\n'; });
  const absl::StatusOr<vix::Retopology> result = vix::Retopologize({.soup = Ring(120, 48)}, {.quads = 500}, progress);
  if (!result.ok()) {
    std::cerr << result.status().message() << '\n';
    return 1;
  }
  std::cerr << result->quality.quads << " quads, with " << result->quality.irregular << " irregular vertices\n";
  PrintObj(result->mesh);
}
