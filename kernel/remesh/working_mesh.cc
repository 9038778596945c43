#include "kernel/remesh/working_mesh.h"

#include "kernel/base/collect.h"
#include "kernel/base/parallel.h"
#include "kernel/base/portable_math.h"
#include "kernel/mesh/districts.h"
#include "kernel/mesh/quadric.h"

namespace vix {
namespace {

// Lengths are in quads.
constexpr double kLongest = 1.5, kShortest = 0.72;
constexpr double kTolerance = 0.03;  // Root-mean-square distance from the surface.
// Creases are held closely. Borders are often ragged, and a field that followed every tooth would be useless.
constexpr double kCreaseTolerance = 0.04, kBorderTolerance = 0.2;
// A shape with more detail than its quads can show is held more loosely, up to a point, to bound the work.
constexpr double kFacesPerQuad = 4;
constexpr int kMostLoosenings = 3;
constexpr double kFairQuality = 0.3;  // An edit may leave a triangle below this only if one was worse before.
constexpr double kCornerTurn = Radians(50);

double MeanAt(const Quadric& quadric, const Vec3& p) {
  return quadric.Weight() > 0 ? quadric.At(p) / quadric.Weight() : 0;
}

void FlipTowardDelaunay(HalfEdgeMesh& mesh, District& district, double size) {
  std::vector<int>& pending = district.edges;
  // Flips on a curved surface need not end by themselves.
  for (size_t i = 0; i < pending.size() && i < 10 * static_cast<size_t>(mesh.HalfEdgeSlots()); ++i) {
    const int h = pending[i];
    if (!mesh.HasEdge(h) || mesh.OnCurve(h)) continue;
    const Vec3 a = mesh.Position(mesh.From(h)), b = mesh.Position(mesh.To(h));
    const Vec3 c = mesh.Position(mesh.To(mesh.Next(h))), d = mesh.Position(mesh.To(mesh.Next(Twin(h))));
    const double cosine_c = Dot(a - c, b - c), cosine_d = Dot(a - d, b - d);
    if (cosine_c >= 0 && cosine_d >= 0) continue;
    const Vec3 left = AreaVector(a, b, c), right = AreaVector(b, a, d), normal = Normalized(left + right);
    if (cosine_c * Length(right) + cosine_d * Length(left) >= -1e-9 * Square(SquaredLength(b - a))) continue;
    if (std::abs(Dot(c - a, normal)) > 2 * kTolerance * size) continue;  // The gap between the two diagonals.
    const double before = std::min(TriangleQuality(a, b, c, normal), TriangleQuality(b, a, d, normal));
    const double after = std::min(TriangleQuality(a, d, c, normal), TriangleQuality(b, c, d, normal));
    if (after < std::min(before, kFairQuality) || after <= 0) continue;
    // In this order, as CanFlip walks round a corner that may be another district's.
    if (!district.ClaimSides(h) || !CanFlip(mesh, h)) continue;
    pending.insert(pending.end(), {mesh.Next(h), mesh.Previous(h), mesh.Next(Twin(h)), mesh.Previous(Twin(h))});
    mesh.RotateEdge(h);
  }
}

// Halving in rounds, with flips between them, turns a fan of slivers into a fair mesh before it is fine.
void SplitLongEdges(HalfEdgeMesh& mesh, double size) {
  constexpr int kMostRounds = 60;
  for (int round = 0; round < kMostRounds; ++round) {
    const auto add_if_long = [&](int edge, auto& edges) {
      const double length = Length(mesh.Vector(2 * edge));
      if (length > kLongest * size) edges.emplace_back(-length, 2 * edge);
    };
    auto edges = ParallelCollect<std::pair<double, int>>(mesh.HalfEdgeSlots() / 2, add_if_long, 4096);
    if (edges.empty()) return;
    HalveLongest(mesh, std::move(edges));
    Districts(mesh).EditEdges([&](District& district) { FlipTowardDelaunay(mesh, district, size); });
  }
}

class Decimator {
 public:
  Decimator(HalfEdgeMesh& mesh, std::span<const Curve> curves, double size)
      : mesh_(mesh),
        curves_(curves),
        size_(size),
        origin_(mesh.Position(0)),
        surface_(mesh.VertexSlots()),
        lines_(mesh.VertexSlots()) {
    ParallelFor(mesh.VertexSlots(), [&](int v) {
      for (const int h : mesh.Spokes(v)) AddPlanes(v, h);
    });
  }

  // `looseness` multiplies the tolerances.
  void CollapseShorterThan(District& district, double limit, double looseness) {
    for (const int h : district.edges) {
      if (!mesh_.HasEdge(h) || SquaredLength(mesh_.Vector(h)) > Square(limit * size_)) continue;
      std::array<std::pair<double, int>, 2> ways = {{{Error(h), h}, {Error(Twin(h)), Twin(h)}}};
      if (ways[1] < ways[0]) std::swap(ways[0], ways[1]);
      if (ways[0].first > Square(looseness) || !district.ClaimEnds(h)) continue;
      if (!TryCollapse(ways[0].second) && ways[1].first <= Square(looseness)) TryCollapse(ways[1].second);
    }
  }

 private:
  Vec3 Local(int v) const { return mesh_.Position(v) - origin_; }

  void AddPlanes(int v, int spoke) {
    if (mesh_.Face(spoke) != kNone) {
      const Vec3 area = mesh_.AreaVector(mesh_.Face(spoke));
      surface_[v] = surface_[v] + Quadric::OfPlane(Local(v), Normalized(area), Length(area));
    }
    if (!mesh_.OnCurve(spoke)) return;
    const Vec3 along = Normalized(mesh_.Vector(spoke)), across = Perpendicular(along);
    lines_[v] = lines_[v] + Quadric::OfPlane(Local(v), across, Length(mesh_.Vector(spoke)));
    lines_[v] = lines_[v] + Quadric::OfPlane(Local(v), Cross(along, across), Length(mesh_.Vector(spoke)));
  }

  // As a share of what is allowed.
  double Error(int h) const {
    const Vec3 target = Local(mesh_.To(h));
    const double error = MeanAt(surface_[mesh_.From(h)], target) / Square(kTolerance * size_);
    if (!mesh_.OnCurve(h)) return error;
    const double tolerance = curves_[mesh_.Curve(h)].crease() ? kCreaseTolerance : kBorderTolerance;
    return std::max(error / 4, 2 * MeanAt(lines_[mesh_.From(h)], target) / Square(tolerance * size_));
  }

  bool KeepsShape(int h) const {
    const Vec3 &from = mesh_.Position(mesh_.From(h)), &to = mesh_.Position(mesh_.To(h));
    double before = kFairQuality, after = 1;
    for (const int spoke : mesh_.Spokes(mesh_.From(h))) {
      const Vec3 &b = mesh_.Position(mesh_.To(spoke)), &c = mesh_.Position(mesh_.To(mesh_.Next(spoke)));
      if (SquaredLength(b - to) > Square(kLongest * size_) && SquaredLength(b - to) > SquaredLength(b - from)) {
        return false;
      }
      if (mesh_.Face(spoke) == kNone) continue;
      const Vec3 normal = Normalized(AreaVector(from, b, c));
      before = std::min(before, TriangleQuality(from, b, c, normal));
      if (spoke == h || mesh_.Turn(spoke) == h || normal == Vec3{}) continue;
      const Vec3 area = AreaVector(to, b, c);
      if (Dot(area, normal) < 0.5 * Length(area)) return false;
      after = std::min(after, TriangleQuality(to, b, c, normal));
    }
    return after >= before;
  }

  bool TryCollapse(int h) {
    if (!CollapseKeepsCurves(mesh_, h) || !KeepsShape(h) || !mesh_.CanCollapse(h)) return false;
    surface_[mesh_.To(h)] = surface_[mesh_.To(h)] + surface_[mesh_.From(h)];
    lines_[mesh_.To(h)] = lines_[mesh_.To(h)] + lines_[mesh_.From(h)];
    mesh_.Collapse(h);
    return true;
  }

  HalfEdgeMesh& mesh_;
  std::span<const Curve> curves_;
  double size_;
  Vec3 origin_;  // Quadrics lose their digits far from the origin.
  std::vector<Quadric> surface_, lines_;
};

// Pins the vertices where curves meet or a seam ends, and with `turns` those where a curve turns sharply.
void PinCorners(HalfEdgeMesh& mesh, std::span<const Curve> curves, bool turns) {
  ParallelFor(mesh.VertexSlots(), [&](int v) {
    if (!mesh.HasVertex(v)) return;
    const IndexList spokes = mesh.CurveSpokes(v);
    if (spokes.empty() || (spokes.size() == 1 && curves[mesh.Curve(spokes[0])].crease())) return;
    if (spokes.size() != 2 || mesh.Curve(spokes[0]) != mesh.Curve(spokes[1]) ||
        (turns && Angle(-mesh.Vector(spokes[0]), mesh.Vector(spokes[1])) > kCornerTurn)) {
      mesh.SetPinned(v, true);
    }
  });
}

void SeparateCurves(HalfEdgeMesh& mesh) {
  std::vector<bool> on_curve(mesh.VertexSlots());
  for (int h = 0; h < mesh.HalfEdgeSlots(); ++h) {
    if (mesh.OnCurve(h)) on_curve[mesh.From(h)] = true;
  }
  for (int h = 0, slots = mesh.HalfEdgeSlots(); h < slots; h += 2) {
    if (mesh.OnCurve(h) || !on_curve[mesh.From(h)] || !on_curve[mesh.To(h)]) continue;
    SplitTriangleEdge(mesh, h, mesh.Position(mesh.From(h)) + 0.5 * mesh.Vector(h));
  }
  for (int f = 0, slots = mesh.FaceSlots(); f < slots; ++f) {
    const IndexList sides = mesh.Sides(f);
    if (std::ranges::all_of(sides, [&](int h) { return mesh.OnCurve(h); })) mesh.SplitFaceAround(sides, mesh.Centre(f));
  }
}

HalfEdgeMesh Resample(HalfEdgeMesh mesh, std::span<const Curve> curves, double size, double looseness) {
  SplitLongEdges(mesh, size);
  const double area = ParallelSum(mesh.FaceSlots(), [&](int f) { return Length(mesh.AreaVector(f)); });
  const double most_faces = kFacesPerQuad * area / Square(size);
  Decimator decimator(mesh, curves, size);
  const Districts districts(mesh);
  const auto decimate = [&](double share) {
    districts.EditEdges(
        [&](District& district) { decimator.CollapseShorterThan(district, share * kShortest, looseness); });
    districts.EditEdges([&](District& district) { FlipTowardDelaunay(mesh, district, size); });
  };
  for (const double share : {0.2, 0.4, 0.7, 1.0, 1.0}) decimate(share);
  for (int round = 0; round < kMostLoosenings && mesh.CountFaces() > most_faces; ++round) {
    looseness *= 1.4;
    decimate(0.6);
    decimate(1);
  }
  return mesh.Compacted();
}

void FaceOwnNormals(HalfEdgeMesh& mesh) {
  ParallelFor(mesh.FaceSlots(), [&](int f) {
    const Vec3 normal = Normalized(mesh.AreaVector(f));
    if (normal != Vec3{}) mesh.SetFacing(f, normal);
  });
}

}  // namespace

int SplitTriangleEdge(HalfEdgeMesh& mesh, int h, const Vec3& position) {
  const int rest = mesh.SplitEdge(h, position);
  for (const int spoke : {rest, Twin(h)}) {
    if (mesh.Face(spoke) != kNone) mesh.SplitFace(spoke, mesh.Next(mesh.Next(spoke)));
  }
  return mesh.From(rest);
}

bool CollapseKeepsCurves(const HalfEdgeMesh& mesh, int h) {
  if (mesh.Pinned(mesh.From(h))) return false;
  if (!mesh.OnCurve(h)) return mesh.CurveSpokes(mesh.From(h)).empty();
  return std::ranges::none_of(std::array{h, Twin(h)}, [&](int side) {
    return mesh.Face(side) != kNone && mesh.OnCurve(mesh.Next(side)) && mesh.OnCurve(mesh.Previous(side));
  });
}

bool CanFlip(const HalfEdgeMesh& mesh, int h) {
  if (mesh.OnCurve(h) || mesh.IsBorder(h)) return false;
  const int c = mesh.To(mesh.Next(h)), d = mesh.To(mesh.Next(Twin(h)));
  return c != d && mesh.Find(c, d) == kNone;
}

double TriangleQuality(const Vec3& a, const Vec3& b, const Vec3& c, const Vec3& normal) {
  const double squares = SquaredLength(b - a) + SquaredLength(c - b) + SquaredLength(a - c);
  return squares > 0 ? 4 * std::numbers::sqrt3 * Dot(AreaVector(a, b, c), normal) / squares : 0;
}

HalfEdgeMesh BuildWorkingMesh(HalfEdgeMesh surface, std::span<const Curve> curves, double quad_size) {
  PinCorners(surface, curves, false);
  HalfEdgeMesh mesh = Resample(std::move(surface), curves, quad_size, 1);
  PinCorners(mesh, curves, true);
  SeparateCurves(mesh);
  FaceOwnNormals(mesh);
  return mesh;
}

HalfEdgeMesh Coarsen(HalfEdgeMesh mesh, std::span<const Curve> curves, double size) {
  constexpr double kLooseness = 5;
  mesh = Resample(std::move(mesh), curves, size, kLooseness);
  FaceOwnNormals(mesh);
  return mesh;
}

void HalveLongest(HalfEdgeMesh& mesh, std::vector<std::pair<double, int>> edges) {
  std::ranges::sort(edges);
  for (const auto& [length, h] : edges) {
    if (length > edges[0].first / 2) break;
    SplitTriangleEdge(mesh, h, mesh.Position(mesh.From(h)) + 0.5 * mesh.Vector(h));
  }
}

}  // namespace vix
