#include "kernel/remesh/extraction.h"

#include "kernel/remesh/charted_mesh.h"
#include "kernel/remesh/working_mesh.h"

namespace vix {
namespace {

using Triangle = ChartedMesh::Triangle;

bool OnLattice(Vec2 uv) { return uv.x == std::floor(uv.x) && uv.y == std::floor(uv.y); }

bool IsHalfCell(const Triangle& triangle) {
  if (triangle.ChartArea() != 0.5) return false;
  for (int i = 0; i < 3; ++i) {
    const Vec2 uv = triangle.corner[i].uv;
    if (!OnLattice(uv) || SquaredLength(uv - triangle.corner[(i + 1) % 3].uv) > 2) return false;
  }
  return true;
}

// 0 if the charts are unfolded; otherwise the folded area, with a little for each flat triangle.
double Folding(std::span<const Triangle> triangles) {
  double folding = 0;
  for (const Triangle& triangle : triangles) {
    if (const double area = triangle.ChartArea(); area <= 0) folding += 0x1p-20 - area;
  }
  return folding;
}

double WorstQuality(std::span<const Triangle> triangles) {
  double worst = 1;
  for (const Triangle& triangle : triangles) worst = std::min(worst, triangle.Quality());
  return worst;
}

class Extractor {
 public:
  Extractor(const HalfEdgeMesh& mesh, const GridMap& map, double tolerance)
      : charts_(mesh, map), mesh_(charts_.mesh()), tolerance_(tolerance) {}

  void InsertLatticePoints() {
    for (int f = 0; f < mesh_.FaceSlots(); ++f) {
      // A split edge also divides a face that has been visited, but that face had no points left.
      while (InsertLatticePoint(mesh_.Side(f))) {
      }
    }
  }

  // Returns whether any vertex went. With `by_shape` the charts have no say.
  bool RemoveSpareVertices(bool by_shape) {
    bool removed = false;
    for (int v = 0; v < mesh_.VertexSlots(); ++v) {
      if (!mesh_.HasVertex(v)) continue;
      const IndexList spokes = mesh_.Spokes(v);
      const bool needed = OnLattice(charts_.Uv(mesh_.Face(spokes[0]) != kNone ? spokes[0] : spokes[1]));
      absl::InlinedVector<std::pair<double, int>, 12> choices;
      for (const int h : spokes) {
        const double length = SquaredLength(charts_.ChartVector(h));
        if (!needed || length == 0) choices.emplace_back(by_shape ? SquaredLength(mesh_.Vector(h)) : length, h);
      }
      std::ranges::sort(choices);
      for (const auto& [length, h] : choices) {
        if (!MayCollapse(h, by_shape)) continue;
        std::vector<int> changed;
        for (const int spoke : spokes) changed.insert(changed.end(), {spoke, mesh_.Next(spoke)});
        charts_.Collapse(h);
        Flip(std::move(changed), by_shape);
        removed = true;
        break;
      }
    }
    return removed;
  }

  void FlipAll(bool by_shape) {
    std::vector<int> edges;
    for (int h = 0; h < mesh_.HalfEdgeSlots(); h += 2) edges.push_back(h);
    Flip(std::move(edges), by_shape);
  }

  HalfEdgeMesh JoinCells() && {
    std::vector<int> diagonals;
    for (int h = 0; h < mesh_.HalfEdgeSlots(); h += 2) {
      if (IsCellDiagonal(h)) diagonals.push_back(h);
    }
    HalfEdgeMesh mesh = std::move(charts_).Release();
    for (const int h : diagonals) {
      mesh.SetFacing(mesh.Face(Twin(h)), Normalized(mesh.Facing(mesh.Face(h)) + mesh.Facing(mesh.Face(Twin(h)))));
      mesh.JoinFaces(h);
    }
    return mesh.Compacted();
  }

 private:
  bool IsCellDiagonal(int h) const {
    return mesh_.HasEdge(h) && !mesh_.OnCurve(h) && SquaredLength(charts_.ChartVector(h)) == 2 &&
           IsHalfCell(charts_.TriangleAt(h)) && IsHalfCell(charts_.TriangleAt(Twin(h)));
  }

  // A folded triangle's points are also covered by unfolded ones. Only a curve takes points whatever lies beside it.
  bool InsertLatticePoint(int first) {
    const std::array<int, 3> sides = mesh_.Loop<3>(first);
    const std::array<Vec2, 3> uv{charts_.Uv(sides[0]), charts_.Uv(sides[1]), charts_.Uv(sides[2])};
    const bool unfolded = Cross(uv[1] - uv[0], uv[2] - uv[0]) > 0;
    const auto [low_x, high_x] = std::minmax({uv[0].x, uv[1].x, uv[2].x});
    const auto [low_y, high_y] = std::minmax({uv[0].y, uv[1].y, uv[2].y});
    for (auto x = std::lround(std::ceil(low_x)); static_cast<double>(x) <= high_x; ++x) {
      for (auto y = std::lround(std::ceil(low_y)); static_cast<double>(y) <= high_y; ++y) {
        const Vec2 point{static_cast<double>(x), static_cast<double>(y)};
        bool inside = unfolded;
        for (int i = 0; i < 3; ++i) {
          const Vec2 from = uv[i] - point, to = uv[(i + 1) % 3] - point;
          inside = inside && Cross(from, to) > 0;
          if (Cross(from, to) != 0 || Dot(from, to) >= 0 || !(unfolded || mesh_.OnCurve(sides[i]))) continue;
          charts_.SplitEdge(sides[i], point);
          return true;
        }
        if (!inside) continue;
        charts_.SplitFace(first, point);
        return true;
      }
    }
    return false;
  }

  bool MayCollapse(int h, bool by_shape) const {
    if (!CollapseKeepsCurves(mesh_, h)) return false;
    const ChartedMesh::Triangles after = charts_.AfterCollapse(h);
    if (const double folding = Folding(after); by_shape || folding > 0) {
      const ChartedMesh::Triangles before = charts_.AroundVertex(mesh_.From(h));
      if (!by_shape && folding > Folding(before)) return false;
      if (WorstQuality(after) < std::min(WorstQuality(before), 0.02)) return false;
    }
    if (!mesh_.CanCollapse(h)) return false;
    return after.empty() ? Length(mesh_.Vector(h)) <= tolerance_
                         : charts_.CollapseError(mesh_.From(h), after) <= tolerance_;
  }

  bool ShouldFlip(int h, bool by_shape) const {
    const std::array<Triangle, 2> before{charts_.TriangleAt(h), charts_.TriangleAt(Twin(h))};
    const std::array<Triangle, 2> after = charts_.AfterFlip(h);
    if (by_shape) {
      const auto in_cell = [&](int side) {
        return std::ranges::any_of(mesh_.Loop<3>(side), [&](int edge) { return IsCellDiagonal(edge); });
      };
      return !in_cell(h) && !in_cell(Twin(h)) && WorstQuality(after) > WorstQuality(before) + 0.05;
    }
    const double folding = Folding(before);
    if (folding > 0) return Folding(after) < folding;
    // The two angles opposite the edge add up to more than a half turn.
    const Vec2 a = before[0].corner[0].uv, b = before[0].corner[1].uv, c = before[0].corner[2].uv;
    const Vec2 d = after[0].corner[0].uv;
    return Dot(a - c, b - c) * before[1].ChartArea() + Dot(a - d, b - d) * before[0].ChartArea() < -1e-12 &&
           Folding(after) == 0;
  }

  void Flip(std::vector<int> pending, bool by_shape) {
    const size_t limit = 20 * pending.size();
    for (size_t i = 0; i < pending.size() && i < limit; ++i) {
      const int h = pending[i];
      if (!mesh_.HasEdge(h) || mesh_.OnCurve(h) || !ShouldFlip(h, by_shape) || !CanFlip(mesh_, h)) continue;
      pending.insert(pending.end(), {mesh_.Next(h), mesh_.Previous(h), mesh_.Next(Twin(h)), mesh_.Previous(Twin(h))});
      charts_.Flip(h);
    }
  }

  ChartedMesh charts_;
  const HalfEdgeMesh& mesh_;
  double tolerance_;
};

}  // namespace

HalfEdgeMesh ExtractGrid(const HalfEdgeMesh& mesh, const GridMap& map, double tolerance) {
  constexpr int kMostRounds = 8;
  Extractor extractor(mesh, map, tolerance);
  extractor.InsertLatticePoints();
  for (const bool by_shape : {false, true}) {
    extractor.FlipAll(by_shape);
    for (int round = 0; round < kMostRounds && extractor.RemoveSpareVertices(by_shape); ++round) {
    }
    extractor.FlipAll(by_shape);
  }
  return std::move(extractor).JoinCells();
}

}  // namespace vix
