#include "kernel/remesh/charted_mesh.h"

#include "kernel/base/parallel.h"
#include "kernel/remesh/working_mesh.h"
#include "kernel/spatial/closest_point.h"

namespace vix {

double ChartedMesh::Triangle::Quality() const {
  return TriangleQuality(position[0], position[1], position[2], Facing());
}

ChartedMesh::ChartedMesh(HalfEdgeMesh mesh, const GridMap& map) : mesh_(std::move(mesh)), turn_(map.turn) {
  Grow();
  for (int h = 0; h < mesh_.HalfEdgeSlots(); ++h) corners_[h].uv = map.corner[h];
  ParallelFor(mesh_.VertexSlots(), [&](int v) {
    IndexList starts = mesh_.CurveSpokes(v);
    if (starts.empty()) starts.push_back(mesh_.Out(v));
    for (const int start : starts) {
      if (mesh_.Face(start) == kNone) continue;
      IndexList sector{start};
      for (int h = mesh_.Turn(start); h != start && !mesh_.OnCurve(h); h = mesh_.Turn(h)) sector.push_back(h);
      Vec3 normal;
      for (const int h : sector) normal += mesh_.CornerAngle(h) * mesh_.Facing(mesh_.Face(h));
      for (const int h : sector) corners_[h].normal = Normalized(normal);
    }
  });
}

void ChartedMesh::Grow() {
  corners_.resize(mesh_.HalfEdgeSlots());
  turn_.resize(mesh_.HalfEdgeSlots());
  removed_.resize(mesh_.FaceSlots());
}

Vec2 ChartedMesh::ChartVector(int h) const {
  return mesh_.Face(h) == kNone ? -ChartVector(Twin(h)) : Uv(mesh_.Next(h)) - Uv(h);
}

ChartedMesh::Triangle ChartedMesh::TriangleAt(int h) const {
  const int next = mesh_.Next(h), last = mesh_.Previous(h);
  return {{mesh_.Position(mesh_.From(h)), mesh_.Position(mesh_.From(next)), mesh_.Position(mesh_.From(last))},
          {corners_[h], corners_[next], corners_[last]}};
}

Vec2 ChartedMesh::Across(int h, Vec2 uv) const { return Uv(mesh_.Next(Twin(h))) + Turned(uv - Uv(h), turn_[h]); }

void ChartedMesh::AdoptNeighbourChart(int h) {
  if (mesh_.IsBorder(h)) return;
  const int turn = turn_[h];
  const Vec2 from = Uv(h), to = Uv(mesh_.Next(Twin(h)));
  for (const int side : mesh_.Loop<3>(h)) {
    corners_[side].uv = to + Turned(Uv(side) - from, turn);
    turn_[side] -= turn;
    turn_[Twin(side)] += turn;
  }
}

void ChartedMesh::SplitEdge(int h, Vec2 uv) {
  const double t = Length(uv - Uv(h)) / Length(ChartVector(h));
  const std::array<int, 2> sides{h, Twin(h)};
  std::array<Triangle, 2> old;
  std::array<Corner, 2> middle;
  for (int i = 0; i < 2; ++i) {
    if (mesh_.Face(sides[i]) == kNone) continue;
    old[i] = TriangleAt(sides[i]);
    middle[i] = {i == 0 ? uv : Across(h, uv),
                 Normalized(Lerp(old[i].corner[0].normal, old[i].corner[1].normal, i == 0 ? t : 1 - t))};
  }
  const int rest = mesh_.SplitEdge(h, Lerp(old[0].position[0], old[0].position[1], t));
  Grow();
  turn_[rest] = turn_[h];
  turn_[Twin(rest)] = turn_[Twin(h)];
  corners_[Twin(rest)] = old[1].corner[0];
  for (int i = 0; i < 2; ++i) {
    const int spoke = i == 0 ? rest : Twin(h);
    if (mesh_.Face(spoke) == kNone) continue;
    const int added = mesh_.SplitFace(spoke, mesh_.Next(mesh_.Next(spoke)));
    Grow();
    corners_[spoke] = corners_[added] = middle[i];
    corners_[Twin(added)] = old[i].corner[2];
  }
}

void ChartedMesh::SplitFace(int h, Vec2 uv) {
  const Triangle old = TriangleAt(h);
  const auto [a, b, c] = mesh_.Loop<3>(h);
  Vec3 position = old.position[0], normal;
  for (int i = 0; i < 3; ++i) {
    const double share =
        Cross(old.corner[(i + 1) % 3].uv - uv, old.corner[(i + 2) % 3].uv - uv) / (2 * old.ChartArea());
    position += share * (old.position[i] - old.position[0]);
    normal += share * old.corner[i].normal;
  }
  mesh_.SplitFaceAround({a, b, c}, position);
  Grow();
  for (int i = 0; const int side : {a, b, c}) {
    corners_[mesh_.Previous(side)] = {uv, Normalized(normal)};
    corners_[mesh_.Next(side)] = old.corner[++i % 3];
  }
}

ChartedMesh::Triangles ChartedMesh::AroundVertex(int v) const {
  Triangles triangles;
  for (const int h : mesh_.Spokes(v)) {
    if (mesh_.Face(h) != kNone) triangles.push_back(TriangleAt(h));
  }
  return triangles;
}

// Visits each spoke of From(h) whose face outlives the collapse, with what To(h) would be as its corner.
template <typename Visit>
void ChartedMesh::ForEachMergedCorner(int h, Visit visit) const {
  const int last = mesh_.Next(Twin(h));
  int spoke = h;
  if (mesh_.Face(h) != kNone) {
    Vec2 offset = ChartVector(h);
    while (true) {
      offset = Turned(offset, turn_[mesh_.Previous(spoke)]);
      spoke = mesh_.Turn(spoke);
      if (spoke == last || mesh_.OnCurve(spoke)) break;
      visit(spoke, Corner{Uv(spoke) + offset, corners_[mesh_.Next(h)].normal});
    }
  }
  // Past a curve, the other side's normal applies.
  if (mesh_.Face(last) == kNone) return;
  Vec2 offset = Uv(Twin(h)) - Uv(last);
  for (int back = last; back != spoke && mesh_.Face(Twin(back)) != kNone;) {
    offset = Turned(offset, turn_[back]);
    back = mesh_.Next(Twin(back));
    visit(back, Corner{Uv(back) + offset, corners_[Twin(h)].normal});
  }
}

ChartedMesh::Triangles ChartedMesh::AfterCollapse(int h) const {
  Triangles triangles;
  ForEachMergedCorner(h, [&](int spoke, const Corner& corner) {
    Triangle& triangle = triangles.emplace_back(TriangleAt(spoke));
    triangle.position[0] = mesh_.Position(mesh_.To(h));
    triangle.corner[0] = corner;
  });
  return triangles;
}

double ChartedMesh::CollapseError(int v, const Triangles& triangles) const {
  double error = 0;
  const auto measure = [&](const Vec3& point) {
    double least = kInfinity;
    for (const auto& [p, corner] : triangles) {
      least = std::min(least, SquaredLength(point - ClosestOnTriangle(point, p[0], p[1], p[2])));
      if (least <= error) return;
    }
    error = least;
  };
  measure(mesh_.Position(v));
  for (const int h : mesh_.Spokes(v)) {
    if (mesh_.Face(h) != kNone) std::ranges::for_each(removed_[mesh_.Face(h)], measure);
  }
  return std::sqrt(error);
}

void ChartedMesh::Reattach(const IndexList& faces, Points points) {
  for (const int f : faces) {
    points.insert(points.end(), removed_[f].begin(), removed_[f].end());
    removed_[f].clear();
  }
  for (const Vec3& point : points) {
    int nearest = kNone;
    double least = kInfinity;
    for (const int f : faces) {
      if (!mesh_.HasFace(f)) continue;
      const auto [a, b, c] = mesh_.Corners<3>(mesh_.Side(f));
      const double distance =
          SquaredLength(point - ClosestOnTriangle(point, mesh_.Position(a), mesh_.Position(b), mesh_.Position(c)));
      if (distance < least) std::tie(least, nearest) = std::pair(distance, f);
    }
    if (nearest != kNone) removed_[nearest].push_back(point);
  }
}

void ChartedMesh::Collapse(int h) {
  // The side that stays of each vanishing triangle moves into the face beyond it.
  if (mesh_.Face(h) != kNone) AdoptNeighbourChart(mesh_.Previous(h));
  if (mesh_.Face(Twin(h)) != kNone) AdoptNeighbourChart(mesh_.Next(Twin(h)));
  absl::InlinedVector<std::pair<int, Corner>, 10> merged;
  ForEachMergedCorner(h, [&](int spoke, const Corner& corner) { merged.emplace_back(spoke, corner); });
  for (const auto& [spoke, corner] : merged) corners_[spoke] = corner;
  IndexList faces;
  for (const int spoke : mesh_.Spokes(mesh_.From(h))) {
    if (mesh_.Face(spoke) != kNone) faces.push_back(mesh_.Face(spoke));
  }
  const Vec3 position = mesh_.Position(mesh_.From(h));
  mesh_.Collapse(h);
  Reattach(faces, {position});
}

std::array<ChartedMesh::Triangle, 2> ChartedMesh::AfterFlip(int h) const {
  const Triangle left = TriangleAt(h);
  const int far = mesh_.Previous(Twin(h));
  const Vec3& d = mesh_.Position(mesh_.From(far));
  const Corner corner{Across(Twin(h), Uv(far)), corners_[far].normal};
  return {Triangle{{d, left.position[2], left.position[0]}, {corner, left.corner[2], left.corner[0]}},
          Triangle{{left.position[2], d, left.position[1]}, {left.corner[2], corner, left.corner[1]}}};
}

void ChartedMesh::Flip(int h) {
  AdoptNeighbourChart(h);
  corners_[h] = corners_[mesh_.Previous(Twin(h))];
  corners_[Twin(h)] = corners_[mesh_.Previous(h)];
  mesh_.RotateEdge(h);
  Reattach({mesh_.Face(h), mesh_.Face(Twin(h))}, {});
}

HalfEdgeMesh ChartedMesh::Release() && {
  ParallelFor(mesh_.FaceSlots(), [&](int f) {
    if (mesh_.HasFace(f)) mesh_.SetFacing(f, TriangleAt(mesh_.Side(f)).Facing());
  });
  return std::move(mesh_);
}

}  // namespace vix
