#include "kernel/garment/shapes/ends/making.h"

#include <algorithm>
#include <map>

#include "kernel/garment/loft.h"
#include "kernel/mesh/adjacency.h"
#include "kernel/mesh/subset.h"

namespace vix::garment::ends {
namespace {

Vec3 MiddleOf(const Row& row) {
  Vec3 sum;
  for (const Vec3& point : row) sum += point;
  return sum / static_cast<double>(row.size());
}

// The share of the way from a, where the field is positive, to b at which it is zero.
double Crossing(const Vec3& a, const Vec3& b, absl::FunctionRef<double(const Vec3&)> field) {
  double kept = 0, lost = 1;
  for (int round = 0; round < 14; ++round) {
    const double middle = 0.5 * (kept + lost);
    (field(Lerp(a, b, middle)) > 0 ? kept : lost) = middle;
  }
  return kept;
}

// The field at each vertex. One that is near the cut slides onto it, or it would leave slivers.
std::vector<double> Snap(TriangleMesh& mesh, absl::FunctionRef<double(const Vec3&)> field) {
  constexpr double kNear = 0.3;
  const std::vector<Vec3> before = mesh.positions;
  const std::vector<bool> border = BorderVertices(mesh);
  const Buckets neighbours = VertexNeighbours(mesh);
  std::vector<double> values;
  for (const Vec3& point : before) values.push_back(field(point));
  std::vector<double> snapped = values;
  for (int a = 0; a < before.size(); ++a) {
    double nearest = kInfinity;
    for (const int b : neighbours[a]) {
      if ((values[a] > 0) == (values[b] > 0) || (border[a] && !border[b])) continue;
      const double share =
          values[a] > 0 ? Crossing(before[a], before[b], field) : 1 - Crossing(before[b], before[a], field);
      if (share > kNear || share * Distance(before[a], before[b]) >= nearest) continue;
      nearest = share * Distance(before[a], before[b]);
      mesh.positions[a] = Lerp(before[a], before[b], share);
      snapped[a] = 0;
    }
  }
  return snapped;
}

}  // namespace

int ColumnsFor(double girth, double spacing, int fewest) {
  return std::max(fewest, 2 * static_cast<int>(std::min(0.5 * girth / spacing + 0.5, 48.0)));
}

Panel Tube(std::span<const Row> rows, Part part, const Look& look) {
  Row centres;
  for (const Row& row : rows) centres.push_back(MiddleOf(row));
  return LoftRows(rows, centres, true, part, look);
}

void Cap(Panel& tube, int columns, const Vec3& apex) {
  const int tip = static_cast<int>(tube.mesh.positions.size());
  tube.mesh.positions.push_back(apex);
  for (const int half_edge : LoneHalfEdges(HalfEdgesByEdge(tube.mesh))) {
    const int a = TailOf(tube.mesh, half_edge), b = HeadOf(tube.mesh, half_edge), face = half_edge / 3;
    if (std::min(a, b) < tip - columns) continue;
    const Vec2 at_a = tube.uvs[face][half_edge % 3], at_b = tube.uvs[face][(half_edge + 1) % 3];
    tube.AddTriangle({b, a, tip}, {at_b, at_a, 0.5 * (at_a + at_b) + Vec2{0, Distance(apex, tube.mesh.positions[a])}},
                     tube.PartOfFace(face));
  }
}

void Trim(Panel& panel, absl::FunctionRef<double(const Vec3&)> field) {
  const std::vector<double> values = Snap(panel.mesh, field);
  const TriangleMesh whole = panel.mesh;
  const std::vector<std::array<Vec2, 3>> uvs = std::exchange(panel.uvs, {});
  panel.mesh.faces.clear();
  panel.mesh.regions.clear();
  std::map<std::pair<int, int>, int> cuts;
  for (int face = 0; face < whole.faces.size(); ++face) {
    if (std::ranges::none_of(whole.faces[face], [&](int vertex) { return values[vertex] > 0; })) continue;
    std::array<int, 4> corners{};
    std::array<Vec2, 4> uv{};
    int count = 0;
    for (const int corner : {0, 1, 2}) {
      int from = corner, to = (corner + 1) % 3;
      if (values[whole.faces[face][from]] >= 0) {
        corners[count] = whole.faces[face][from];
        uv[count++] = uvs[face][from];
      } else {
        std::swap(from, to);
      }
      const int a = whole.faces[face][from], b = whole.faces[face][to];
      if (values[a] <= 0 || values[b] >= 0) continue;
      const double share = std::clamp(Crossing(whole.positions[a], whole.positions[b], field), 0.02, 0.98);
      const auto [cut, fresh] = cuts.try_emplace({a, b}, static_cast<int>(panel.mesh.positions.size()));
      if (fresh) panel.mesh.positions.push_back(Lerp(whole.positions[a], whole.positions[b], share));
      corners[count] = cut->second;
      uv[count++] = uvs[face][from] + share * (uvs[face][to] - uvs[face][from]);
    }
    const auto part = static_cast<Part>(whole.Region(face));
    if (count == 4) panel.AddQuad(corners, uv, part);
    if (count == 3) panel.AddTriangle({corners[0], corners[1], corners[2]}, {uv[0], uv[1], uv[2]}, part);
  }
  RemoveUnusedVertices(panel.mesh);
}

void DropFaces(Panel& panel, absl::FunctionRef<bool(int)> unwanted) {
  Panel kept{.mesh = {.positions = panel.mesh.positions}};
  for (int face = 0; face < panel.mesh.faces.size(); ++face) {
    if (!unwanted(face)) kept.AddTriangle(panel.mesh.faces[face], panel.uvs[face], panel.PartOfFace(face));
  }
  RemoveUnusedVertices(kept.mesh);
  panel.mesh = std::move(kept.mesh);
  panel.uvs = std::move(kept.uvs);
}

std::vector<std::vector<int>> Borders(const TriangleMesh& mesh) {
  std::vector<int> next(mesh.positions.size(), kNone);
  for (const int half_edge : LoneHalfEdges(HalfEdgesByEdge(mesh)))
    next[TailOf(mesh, half_edge)] = HeadOf(mesh, half_edge);
  std::vector<std::vector<int>> borders;
  for (int start = 0; start < next.size(); ++start) {
    std::vector<int> border;
    for (int vertex = start; next[vertex] != kNone; vertex = std::exchange(next[vertex], kNone))
      border.push_back(vertex);
    if (border.size() >= 3) borders.push_back(std::move(border));
  }
  return borders;
}

void EvenBorders(TriangleMesh& mesh) {
  for (const std::vector<int>& border : Borders(mesh)) {
    const size_t count = border.size();
    for (int round = 0; round < 16; ++round) {
      Row before;
      for (const int vertex : border) before.push_back(mesh.positions[vertex]);
      for (size_t i = 0; i < count; ++i) {
        const Vec3 &last = before[(i + count - 1) % count], &next = before[(i + 1) % count];
        const double back = Distance(last, before[i]), on = Distance(next, before[i]);
        const Vec3 pull = Lerp(last, next, back / (back + on + 1e-12)) - before[i];
        mesh.positions[border[i]] += (round % 2 == 0 ? 0.5 : -0.48) * pull;
      }
    }
  }
}

Panel Binding(const Panel& panel, std::span<const int> border, double width, double rise, const Look& look) {
  const std::vector<Vec3> normals = VertexNormals(panel.mesh);
  const TriangleTree tree(panel.mesh);
  const size_t count = border.size();
  const auto at = [&](size_t i) { return panel.mesh.positions[border[i % count]]; };
  std::vector<Row> rows(4);
  for (size_t i = 0; i < count; ++i) {
    const Vec3 normal = Normalized(normals[border[(i + count - 1) % count]] + 2 * normals[border[i]] +
                                   normals[border[(i + 1) % count]]);
    const Vec3 inward = Normalized(Cross(normal, at(i + 1) - at(i + count - 1)));
    const Vec3 inner = tree.Closest(at(i) + width * inward).position;
    rows[0].push_back(at(i) - 0.4 * rise * inward - 0.5 * std::min(rise, panel.look.thickness) * normal);
    rows[1].push_back(at(i) - 0.4 * rise * inward + rise * normal);
    rows[2].push_back(Lerp(at(i), inner, 0.85) + rise * normal);
    rows[3].push_back(inner);
  }
  Panel binding = Tube(rows, VertexParts(panel.mesh)[border.front()], look);
  double outward = 0;
  for (int face = 0; face < binding.mesh.faces.size(); ++face)
    outward += Dot(binding.mesh.AreaVector(face), normals[border[binding.mesh.faces[face][0] % count]]);
  if (outward < 0) binding.TurnOver();
  binding.turned = binding.bears = false;
  binding.bone = panel.bone;
  for (size_t i = 0; i < rows.size() * count && !panel.weights.empty(); ++i)
    binding.weights.push_back(panel.weights[border[i % count]]);
  return binding;
}

Panel Rib(std::span<const Vec3> path, std::span<const Vec3> normals, double width, double rise, Part part,
          const Look& look) {
  std::vector<Row> rows;
  Row centres;
  for (size_t i = 0; i < path.size(); ++i) {
    const Vec3 along = path[std::min(i + 1, path.size() - 1)] - path[std::max<size_t>(i, 1) - 1];
    const Vec3 across = 0.5 * width * Normalized(Cross(along, normals[i])), foot = path[i] - 0.002 * normals[i];
    rows.push_back({foot - across, path[i] + (i == 0 || i + 1 == path.size() ? 0 : rise) * normals[i], foot + across});
    centres.push_back(path[i] - width * normals[i]);
  }
  Panel rib = LoftRows(rows, centres, false, part, look);
  rib.turned = false;
  rib.crease_degrees = 40;
  return rib;
}

Panel Buckle(const Section& seat, double size, Part part, const Look& look) {
  constexpr std::array<Vec2, 8> kCorners = {
      {{1, 0.7}, {0.7, 1}, {-0.7, 1}, {-1, 0.7}, {-1, -0.7}, {-0.7, -1}, {0.7, -1}, {1, -0.7}}};
  const auto at = [&](Vec2 flat, double out) {
    return seat.centre + 0.5 * size * (0.85 * flat.x * seat.side + flat.y * seat.along + out * seat.front);
  };
  std::vector<Row> rows;
  for (const auto& [share, out] : {std::pair{1.0, -0.15}, {0.85, 0.22}, {0.62, -0.05}}) {
    Row& row = rows.emplace_back();
    for (const Vec2 corner : kCorners) row.push_back(at(share * corner, out));
  }
  Panel buckle = LoftRows(rows, Row(rows.size(), at({}, -4)), true, part, look);
  const Panel prong = Rib(std::array{at({-0.8, 0}, 0.1), at({}, 0.1), at({0.9, 0}, 0.24)}, Row(3, seat.front),
                          0.14 * size, 0.07 * size, part, look);
  Append(buckle.mesh, prong.mesh);
  buckle.uvs.insert(buckle.uvs.end(), prong.uvs.begin(), prong.uvs.end());
  buckle.turned = buckle.bears = false;
  return buckle;
}

void Lift(Panel& plate, const Layers& under, Parts parts, double gap) {
  constexpr double kDeepest = 0.012;  // Anything further out is beside the plate.
  TriangleMesh& mesh = plate.mesh;
  double raise = 0;
  for (int face = 0; face < mesh.faces.size(); ++face) {
    const Vec3 normal = Normalized(mesh.AreaVector(face));
    for (const int corner : {0, 1, 2}) {
      const Vec3 below = Lerp(mesh.Corner(face, corner), mesh.Corner(face, (corner + 1) % 3), 0.5) - gap * normal;
      const double reach = under.Reach(parts, below, normal, kDeepest).value_or(0);
      raise = std::max(raise, reach);
    }
  }
  const std::vector<Vec3> normals = VertexNormals(mesh);
  for (size_t vertex = 0; vertex < normals.size(); ++vertex) mesh.positions[vertex] += raise * normals[vertex];
}

void AssignParts(Panel& panel, const Layers& under, Parts parts) {
  const TriangleMesh& mesh = panel.mesh;
  for (int face = 0; face < mesh.faces.size(); ++face) {
    const Vec3 middle = (mesh.Corner(face, 0) + mesh.Corner(face, 1) + mesh.Corner(face, 2)) / 3;
    if (const std::optional<Contact> skin = under.ClosestSkin(parts, middle))
      panel.mesh.regions[face] = static_cast<int>(skin->patch->part);
  }
}

}  // namespace vix::garment::ends
