#include "kernel/measure/quad_quality.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "kernel/base/background.h"
#include "kernel/base/disjoint_sets.h"
#include "kernel/base/portable_math.h"
#include "kernel/mesh/adjacency.h"
#include "kernel/mesh/fan_triangles.h"
#include "kernel/spatial/crossings.h"

namespace vix {
namespace {

// Unit vectors from a corner to the next one and to the one before.
std::pair<Vec3, Vec3> Legs(const QuadMesh& mesh, int face, int corner) {
  const Vec3& at = mesh.Corner(face, corner);
  return {Normalized(mesh.Corner(face, (corner + 1) % 4) - at), Normalized(mesh.Corner(face, (corner + 3) % 4) - at)};
}

void MeasureShape(const QuadMesh& mesh, QuadQuality& quality) {
  double total_error = 0;
  for (int face = 0; face < mesh.faces.size(); ++face) {
    const double jacobian = ScaledJacobian(mesh, face);
    quality.jacobian_min = std::min(quality.jacobian_min, jacobian);
    quality.inverted += jacobian <= 0;
    for (int corner = 0; corner < 4; ++corner) {
      const auto [ahead, behind] = Legs(mesh, face, corner);
      total_error += std::abs(Acos(Dot(ahead, behind)) - kPi / 2);
    }
  }
  quality.angle_error = Degrees(total_error) / (4.0 * quality.quads);
}

void MeasureConnectivity(const QuadMesh& mesh, QuadQuality& quality) {
  const Buckets edges = HalfEdgesByEdge(mesh);
  DisjointSets fans(4 * mesh.faces.size());
  std::vector<bool> inner(mesh.positions.size(), true);
  for (int edge = 0; edge < edges.size(); ++edge) {
    const int uses = static_cast<int>(edges[edge].size()), a = edges[edge][0];
    if (uses != 2) {
      ++(uses == 1 ? quality.open_edges : quality.nonmanifold_edges);
      inner[TailOf(mesh, a)] = inner[HeadOf(mesh, a)] = false;
      continue;
    }
    const int b = edges[edge][1];
    const bool opposed = TailOf(mesh, a) != TailOf(mesh, b);
    quality.misoriented_edges += !opposed;
    fans.Join(a, opposed ? NextInFace<4>(b) : b);
    fans.Join(NextInFace<4>(a), opposed ? b : NextInFace<4>(b));
  }

  const Buckets corners = HalfEdgesByTail(mesh);
  for (int vertex = 0; vertex < corners.size(); ++vertex) {
    const std::span<const int> around = corners[vertex];
    quality.irregular += inner[vertex] && !around.empty() && around.size() != 4;
    quality.nonmanifold_vertices += std::ranges::count_if(around, [&](int h) { return fans.Find(h) == h; }) > 1;
  }
  quality.pieces = FindPieces(mesh).count;
}

int CountCrossing(const QuadMesh& mesh) {
  std::vector<bool> crossing(mesh.faces.size());
  for (const auto& [a, b] : FindCrossings(TriangleTree(FanTriangles(mesh)))) crossing[a / 2] = crossing[b / 2] = true;
  return static_cast<int>(std::count(crossing.begin(), crossing.end(), true));
}

}  // namespace

double ScaledJacobian(const QuadMesh& mesh, int face) {
  const Vec3 normal = Normalized(mesh.AreaVector(face));
  double least = 1;
  for (int corner = 0; corner < 4; ++corner) {
    const auto [ahead, behind] = Legs(mesh, face, corner);
    const double sine = Dot(Cross(ahead, behind), normal);
    least = std::isnan(sine) ? -1 : std::min(least, sine);
  }
  return least;
}

QuadQuality MeasureQuads(const QuadMesh& mesh) {
  QuadQuality quality{.quads = static_cast<int>(mesh.faces.size())};
  if (mesh.faces.empty()) return quality;
  BackgroundTask counting([&] { quality.crossing = CountCrossing(mesh); });
  MeasureShape(mesh, quality);
  MeasureConnectivity(mesh, quality);
  counting.Wait();
  return quality;
}

}  // namespace vix
