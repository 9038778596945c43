#include "kernel/remesh/all_quads.h"

#include <queue>

#include "absl/container/flat_hash_map.h"

namespace vix {
namespace {

// In quads split. A turn adds two irregular vertices. A triangle split on a curve has a flat corner that cannot move.
constexpr double kTurnCost = 6, kFlatCornerCost = 12, kCurveCost = 0.5;

bool IsTriangle(const HalfEdgeMesh& mesh, int f) { return f != kNone && mesh.HasFace(f) && mesh.Sides(f).size() == 3; }

// The least sine among the corners of the quad that two triangles would make.
double JoinedQuality(const HalfEdgeMesh& mesh, int h) {
  const std::array<int, 4> sides{mesh.Next(h), mesh.Previous(h), mesh.Next(Twin(h)), mesh.Previous(Twin(h))};
  const Vec3 normal = Normalized(mesh.Facing(mesh.Face(h)) + mesh.Facing(mesh.Face(Twin(h))));
  double worst = 1;
  for (int i = 0; i < 4; ++i) {
    const int next = sides[(i + 1) % 4];
    const double sine = Dot(Cross(Normalized(mesh.Vector(sides[i])), Normalized(mesh.Vector(next))), normal);
    worst = std::min(worst, mesh.OnCurve(sides[i]) && mesh.OnCurve(next) && sine < 0.3 ? -1 : sine);
  }
  return worst;
}

void JoinTriangles(HalfEdgeMesh& mesh) {
  const auto joinable = [&](int h) {
    return mesh.HasEdge(h) && !mesh.OnCurve(h) && IsTriangle(mesh, mesh.Face(h)) &&
           IsTriangle(mesh, mesh.Face(Twin(h))) && mesh.Spokes(mesh.From(h)).size() > 2 &&
           mesh.Spokes(mesh.To(h)).size() > 2;
  };
  std::vector<std::pair<double, int>> order;
  for (int h = 0; h < mesh.HalfEdgeSlots(); h += 2) {
    if (joinable(h) && JoinedQuality(mesh, h) > -0.5) order.emplace_back(-JoinedQuality(mesh, h), h);
  }
  std::ranges::sort(order);
  for (const auto& [negative_quality, h] : order) {
    if (!joinable(h)) continue;
    mesh.SetFacing(mesh.Face(Twin(h)), Normalized(mesh.Facing(mesh.Face(h)) + mesh.Facing(mesh.Face(Twin(h)))));
    mesh.JoinFaces(h);
  }
}

// The half-edges crossed on the cheapest way from an odd face to another or to a border; none if it costs more than
// `limit`.
std::vector<int> RowToPartner(const HalfEdgeMesh& mesh, const std::vector<bool>& odd, int start, double limit) {
  absl::flat_hash_map<int, int> before;
  std::priority_queue<std::tuple<double, int, int>> queue;
  const auto cross = [&](double cost, int h, int previous) {
    const int face = mesh.Face(Twin(h));
    if (face == start || before.contains(h)) return;
    const bool ends = previous == kNone || (face != kNone && odd[face]);
    cost += 1 + (mesh.OnCurve(h) ? (ends ? kFlatCornerCost : kCurveCost) : 0);
    if (cost <= limit) queue.emplace(-cost, h, previous);
  };
  // A triangle's longest side is the best one to split.
  double longest = 0;
  for (const int h : mesh.Sides(start)) longest = std::max(longest, Length(mesh.Vector(h)));
  for (const int h : mesh.Sides(start)) cross(longest > 0 ? 2 * (1 - Length(mesh.Vector(h)) / longest) : 0, h, kNone);
  while (!queue.empty()) {
    const auto [negative_cost, h, previous] = queue.top();
    queue.pop();
    if (!before.emplace(h, previous).second) continue;
    const int entry = Twin(h), face = mesh.Face(entry);
    if (face == kNone || odd[face]) {
      std::vector<int> row;
      for (int crossed = h; crossed != kNone; crossed = before[crossed]) row.push_back(crossed);
      return row;
    }
    for (const int exit : mesh.Sides(face)) {
      const bool turns = exit == mesh.Next(entry) || exit == mesh.Previous(entry);
      if (exit != entry) cross((turns ? kTurnCost : 0) - negative_cost, exit, h);
    }
  }
  return {};
}

// For each edge, whether to split it so that every face has an even number of sides.
std::vector<bool> EvenOut(const HalfEdgeMesh& mesh) {
  std::vector<bool> odd(mesh.FaceSlots()), split(mesh.HalfEdgeSlots() / 2);
  for (int f = 0; f < mesh.FaceSlots(); ++f) odd[f] = IsTriangle(mesh, f);
  for (const double limit : {3.0, 5.0, 8.0, 12.0, 18.0, 30.0, 60.0, kInfinity}) {
    for (int f = 0; f < mesh.FaceSlots(); ++f) {
      if (!odd[f]) continue;
      for (const int h : RowToPartner(mesh, odd, f, limit)) {
        split[EdgeOf(h)].flip();
        for (const int face : {mesh.Face(h), mesh.Face(Twin(h))}) {
          if (face != kNone) odd[face].flip();
        }
      }
    }
  }
  return split;
}

void SplitIntoQuads(HalfEdgeMesh& mesh, const std::vector<bool>& split) {
  const int old_vertices = mesh.VertexSlots();
  for (int e = 0; e < split.size(); ++e) {
    if (split[e] && mesh.HasEdge(2 * e))
      mesh.SplitEdge(2 * e, mesh.Position(mesh.From(2 * e)) + 0.5 * mesh.Vector(2 * e));
  }
  for (int f = 0, faces = mesh.FaceSlots(); f < faces; ++f) {
    if (!mesh.HasFace(f)) continue;
    IndexList sides = mesh.Sides(f);
    if (sides.size() == 4) continue;
    const auto is_new = [&](int h) { return mesh.From(h) >= old_vertices; };
    std::ranges::rotate(sides, std::ranges::find_if(sides, is_new));
    if (sides.size() == 6 && is_new(sides[3])) {
      mesh.SplitFace(sides[0], sides[3]);
      continue;
    }
    IndexList alternate;
    for (int i = 0; i < sides.size(); i += 2) alternate.push_back(sides[i]);
    mesh.SplitFaceAround(alternate, mesh.Centre(f));
  }
}

}  // namespace

void MakeAllQuads(HalfEdgeMesh& mesh) {
  JoinTriangles(mesh);
  SplitIntoQuads(mesh, EvenOut(mesh));
}

void SplitRow(HalfEdgeMesh& mesh, int h) {
  std::vector<bool> split(mesh.HalfEdgeSlots() / 2);
  split[EdgeOf(h)] = true;
  for (int side : {h, Twin(h)}) {
    while (mesh.Face(side) != kNone) {
      side = Twin(mesh.Next(mesh.Next(side)));
      if (split[EdgeOf(side)]) break;
      split[EdgeOf(side)] = true;
    }
  }
  SplitIntoQuads(mesh, split);
}

void Subdivide(HalfEdgeMesh& mesh) {
  JoinTriangles(mesh);
  SplitIntoQuads(mesh, std::vector<bool>(mesh.HalfEdgeSlots() / 2, true));
}

}  // namespace vix
