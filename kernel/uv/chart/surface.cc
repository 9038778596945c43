#include "kernel/uv/chart/surface.h"

#include <algorithm>
#include <tuple>

#include "absl/strings/str_format.h"
#include "kernel/base/buckets.h"
#include "kernel/base/parallel.h"
#include "kernel/base/status_macros.h"

namespace vix::charting {
namespace {

constexpr int kMostPairedFaces = 8;  // On one edge. Pairing is quadratic, and a thicker fan is cut apart.

absl::Status Check(const PolygonMesh& mesh) {
  if (!mesh.regions.empty() && mesh.regions.size() != mesh.faces.Count()) {
    return absl::InvalidArgumentError(
        absl::StrFormat("The mesh has %d faces but %d region labels.", mesh.faces.Count(), mesh.regions.size()));
  }
  for (const int vertex : mesh.faces.Corners()) {
    if (vertex < 0 || vertex >= mesh.positions.size()) {
      return absl::InvalidArgumentError(
          absl::StrFormat("A face names vertex %d, but there are only %d.", vertex, mesh.positions.size()));
    }
    if (!std::isfinite(Square(SquaredLength(mesh.positions[vertex])))) {
      return absl::InvalidArgumentError(absl::StrFormat("Vertex %d is not a finite point.", vertex));
    }
  }
  return absl::OkStatus();
}

// Gives each face that it keeps a label, which its neighbours must share: the region, unless it repeats a vertex.
std::vector<int64_t> CopyFaces(const PolygonMesh& mesh, Patch& whole) {
  std::vector<int64_t> labels;
  std::vector<int> polygon, last_face(mesh.positions.size(), kNone);
  for (int face = 0; face < mesh.faces.Count(); ++face) {
    const std::span<const int> vertices = mesh.faces[face];
    const auto stays = [&](size_t i) { return vertices[i] == vertices[(i + 1) % vertices.size()]; };
    int distinct = 0, sides = 0;
    for (int i = 0; i < vertices.size(); ++i) {
      distinct += std::exchange(last_face[vertices[i]], face) != face;
      sides += !stays(i);
    }
    if (distinct < 3) continue;
    polygon.clear();
    for (int i = 0; i < vertices.size(); ++i) {
      if (sides == 3 && stays(i)) continue;  // Only a triangle is sure to be cut alike without its repeats.
      polygon.push_back(vertices[i]);
      whole.source.push_back(mesh.faces.Start(face) + i);
    }
    whole.faces.Add(polygon);
    const int region = mesh.regions.empty() ? 0 : mesh.regions[face];
    labels.push_back(distinct == polygon.size() ? region : (int64_t{1} << 32) + face);
  }
  return labels;
}

void PairAcrossEdge(std::span<const int> edges, const std::vector<int64_t>& labels, Patch& whole) {
  if (edges.size() > kMostPairedFaces) return;
  const auto normal = [&](int edge) { return Normalized(whole.AreaVector(whole.face_of[edge])); };
  for (int pair = 0; pair < edges.size() / 2; ++pair) {
    std::tuple<double, int, int> best{-kInfinity, kNone, kNone};
    for (const int a : edges) {
      for (const int b : edges) {
        const int face = whole.face_of[a], other = whole.face_of[b];
        if (face >= other || labels[face] != labels[other] || whole.Tail(a) != whole.Head(b)) continue;
        if (whole.partner[a] != kNone || whole.partner[b] != kNone) continue;
        best = std::max(best, {edges.size() == 2 ? 1 : Dot(normal(a), normal(b)), a, b});
      }
    }
    const auto [flatness, a, b] = best;
    if (a == kNone) return;
    whole.partner[a] = b;
    whole.partner[b] = a;
  }
}

void FindPartners(const std::vector<int64_t>& labels, Patch& whole) {
  const auto low = [&](int edge) { return std::min(whole.Tail(edge), whole.Head(edge)); };
  const auto high = [&](int edge) { return std::max(whole.Tail(edge), whole.Head(edge)); };
  Buckets by_low = Buckets::Sort(whole.VertexCount(), whole.CornerCount(), low);
  whole.partner.assign(whole.CornerCount(), kNone);
  const auto pair_up = [&](int vertex) {
    const std::span<int> edges = by_low[vertex];
    std::ranges::sort(edges, {}, [&](int edge) { return std::pair(high(edge), edge); });
    for (size_t begin = 0, end = 0; begin < edges.size(); begin = end) {
      while (end < edges.size() && high(edges[end]) == high(edges[begin])) ++end;
      PairAcrossEdge(edges.subspan(begin, end - begin), labels, whole);
    }
  };
  ParallelFor(by_low.size(), pair_up, 1024);
}

}  // namespace

absl::StatusOr<Surface> ReadSurface(const PolygonMesh& mesh) {
  VIX_RETURN_IF_ERROR(Check(mesh));
  Surface surface;
  Patch& whole = surface.whole;
  whole.positions = mesh.positions;
  const std::vector<int64_t> labels = CopyFaces(mesh, whole);
  whole.LinkCorners();
  FindPartners(labels, whole);
  for (const int partner : whole.partner) whole.cut.push_back(partner == kNone);
  whole.price.assign(whole.CornerCount(), 1);

  // A mesh of lines has no area, and its longest edge gives the scale.
  double longest = 0;
  for (int edge = 0; edge < whole.CornerCount(); ++edge) longest = std::max(longest, whole.EdgeLength(edge));
  if (longest > 0) surface.size = std::max(std::sqrt(whole.Area()), 1e-3 * longest);
  return surface;
}

}  // namespace vix::charting
