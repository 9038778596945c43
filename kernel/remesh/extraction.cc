#include "kernel/remesh/extraction.h"

#include <atomic>

#include "kernel/base/collect.h"
#include "kernel/mesh/districts.h"
#include "kernel/remesh/charted_mesh.h"
#include "kernel/remesh/working_mesh.h"

namespace vix {
namespace {

using Triangle = ChartedMesh::Triangle;

bool OnLattice(Vec2 uv) { return uv.x == std::floor(uv.x) && uv.y == std::floor(uv.y); }

bool IsHalfCell(const ChartTriangle& uv) {
  if (ChartArea(uv) != 0.5) return false;
  for (int i = 0; i < 3; ++i) {
    if (!OnLattice(uv[i]) || SquaredLength(uv[i] - uv[(i + 1) % 3]) > 2) return false;
  }
  return true;
}

// 0 if a chart of this area is unfolded; otherwise the folded area, with a little for a flat triangle.
double Folding(double area) { return area > 0 ? 0 : 0x1p-20 - area; }

double Folding(std::span<const Triangle> triangles) {
  double folding = 0;
  for (const Triangle& triangle : triangles) folding += Folding(triangle.ChartArea());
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

  // Leaves only the lattice's points, as far as it can. With `by_shape` the charts have no say in how.
  void RemoveSpareVertices(bool by_shape) {
    constexpr int kMostRounds = 8;
    const Districts districts(mesh_);
    const auto flip = [&](District& district) { Flip(district, district.edges, by_shape); };
    districts.EditEdges(flip);
    std::atomic<bool> removed = true;
    for (int round = 0; round < kMostRounds && removed.exchange(false); ++round) {
      districts.EditVertices([&](District& district) {
        flip(district);
        bool any = false;
        for (const int v : district.vertices) any = RemoveIfSpare(district, v, by_shape) || any;
        if (any) removed = true;
      });
    }
    districts.EditEdges(flip);
  }

  HalfEdgeMesh JoinCells() && {
    const std::vector<int> diagonals = ParallelCollect<int>(mesh_.HalfEdgeSlots() / 2, [&](int edge, auto& found) {
      if (IsCellDiagonal(2 * edge)) found.push_back(2 * edge);
    });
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
           IsHalfCell(charts_.ChartAt(h)) && IsHalfCell(charts_.ChartAt(Twin(h)));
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

  bool RemoveIfSpare(District& district, int v, bool by_shape) {
    if (!mesh_.HasVertex(v)) return false;
    const IndexList spokes = mesh_.Spokes(v);
    const bool needed = OnLattice(charts_.Uv(mesh_.Face(spokes[0]) != kNone ? spokes[0] : spokes[1]));
    absl::InlinedVector<std::pair<double, int>, 12> choices;
    for (const int h : spokes) {
      const double length = SquaredLength(charts_.ChartVector(h));
      if (!needed || length == 0) choices.emplace_back(by_shape ? SquaredLength(mesh_.Vector(h)) : length, h);
    }
    if (choices.empty() || !district.ClaimVertex(v)) return false;
    std::ranges::sort(choices);
    for (const auto& [length, h] : choices) {
      if (!MayCollapse(h, by_shape)) continue;
      std::vector<int> changed;
      changed.reserve(6 * spokes.size());
      for (const int spoke : spokes) changed.insert(changed.end(), {spoke, mesh_.Next(spoke)});
      charts_.Collapse(h);
      Flip(district, changed, by_shape);
      return true;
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

  bool IsBetterShapedFlipped(int h) const {
    const auto in_cell = [&](int side) {
      return std::ranges::any_of(mesh_.Loop<3>(side), [&](int edge) { return IsCellDiagonal(edge); });
    };
    if (in_cell(h) || in_cell(Twin(h))) return false;
    const std::array<Triangle, 2> before{charts_.TriangleAt(h), charts_.TriangleAt(Twin(h))};
    return WorstQuality(charts_.AfterFlip(h)) > WorstQuality(before) + 0.05;
  }

  bool IsBetterChartedFlipped(int h) const {
    const auto [a, b, c] = charts_.ChartAt(h);
    const ChartTriangle beyond = charts_.ChartAt(Twin(h));
    const Vec2 d = charts_.Across(Twin(h), beyond[2]);
    const double left = ChartArea({a, b, c}), right = ChartArea(beyond);
    const double before = Folding(left) + Folding(right);
    const double after = Folding(ChartArea({d, c, a})) + Folding(ChartArea({c, d, b}));
    if (before > 0) return after < before;
    // The two angles opposite the edge add up to more than a half turn.
    return Dot(a - c, b - c) * right + Dot(a - d, b - d) * left < -1e-12 && after == 0;
  }

  void Flip(District& district, std::vector<int>& pending, bool by_shape) {
    const size_t limit = 20 * pending.size();
    for (size_t i = 0; i < pending.size() && i < limit; ++i) {
      const int h = pending[i];
      if (!mesh_.HasEdge(h) || mesh_.OnCurve(h) || !district.ClaimSides(h)) continue;
      if (!(by_shape ? IsBetterShapedFlipped(h) : IsBetterChartedFlipped(h)) || !CanFlip(mesh_, h)) continue;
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
  Extractor extractor(mesh, map, tolerance);
  extractor.InsertLatticePoints();
  for (const bool by_shape : {false, true}) extractor.RemoveSpareVertices(by_shape);
  return std::move(extractor).JoinCells();
}

}  // namespace vix
