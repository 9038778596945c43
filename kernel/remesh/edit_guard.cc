#include "kernel/remesh/edit_guard.h"

#include <algorithm>
#include <cstdint>

#include "kernel/base/parallel.h"
#include "kernel/remesh/working_mesh.h"
#include "kernel/spatial/crossings.h"

namespace vix::thinning {
namespace {

constexpr double kLeastTurnCosine = 0.3;  // A face may turn by about 70 degrees in one collapse.
constexpr double kFoldCosine = -0.95;     // Between the normals of two faces that lie on each other.
// Shares of an edge: how much farther from the source it may lie for twice the quality, and at most.
constexpr double kFlipTolerance = 0.01, kMostFlipTolerance = 0.03;

// In rising order, without kNone.
IndexList Distinct(IndexList list) {
  std::ranges::sort(list);
  list.erase(std::unique(list.begin(), list.end()), list.end());
  if (!list.empty() && list.front() == kNone) list.erase(list.begin());
  return list;
}

// The faces that an edit changes, before or after it.
class Patch {
 public:
  Patch(const HalfEdgeMesh& mesh, const IndexList& faces) {
    for (const int face : Distinct(faces)) Add(mesh, face);
  }

  bool IsNoWorseThan(const Patch& before, double least_quality) const {
    return Shortfall(least_quality) <= before.Shortfall(least_quality) &&
           fold_cosine_ >= std::min(kFoldCosine, before.fold_cosine_);
  }

  // Every face must be in `before` too.
  bool HasTurnedFrom(const Patch& before) const {
    return std::ranges::any_of(faces_, [&](const Face& face) {
      const Face& was = *std::ranges::lower_bound(before.faces_, face.index, {}, &Face::index);
      if (Dot(face.normal, was.normal) >= kLeastTurnCosine) return false;
      // A sliver may face anywhere, and must be free to come round to its neighbours.
      return was.quality >= kFairQuality || Dot(face.normal, Normalized(before.area_)) < kLeastTurnCosine;
    });
  }

  bool HasMoreBackwardThan(const Patch& before, const SourceSurface& source) const {
    const ptrdiff_t count = CountBackward(source);
    return count > 0 && count > before.CountBackward(source);
  }

 private:
  struct Face {
    int index;
    Vec3 centre, normal;
    double quality;
  };

  static Vec3 NormalLeftOf(const HalfEdgeMesh& mesh, int h) {
    return Normalized(Cross(mesh.Vector(h), mesh.Vector(mesh.Next(h))));
  }

  void Add(const HalfEdgeMesh& mesh, int face) {
    const std::array<int, 3> sides = mesh.Loop<3>(mesh.Side(face));
    const auto [a, b, c] = mesh.Corners<3>(sides[0]);
    const Vec3 normal = NormalLeftOf(mesh, sides[0]);
    const Vec3 &p = mesh.Position(a), &q = mesh.Position(b), &r = mesh.Position(c);
    faces_.push_back({face, (p + q + r) / 3, normal, TriangleQuality(p, q, r, normal)});
    area_ += AreaVector(p, q, r);
    for (const int side : sides) {
      if (!mesh.IsBorder(side)) fold_cosine_ = std::min(fold_cosine_, Dot(normal, NormalLeftOf(mesh, Twin(side))));
    }
  }

  // A sum, not the worst: else one sliver would excuse the making of more.
  double Shortfall(double least_quality) const {
    constexpr double kNoArea = 1e-9;
    double sum = 0;
    for (const Face& face : faces_) sum += std::max(least_quality / std::max(face.quality, kNoArea) - 1, 0.0);
    return sum;
  }

  ptrdiff_t CountBackward(const SourceSurface& source) const {
    return std::ranges::count_if(faces_, [&](const Face& face) { return source.IsBackward(face.centre, face.normal); });
  }

  absl::InlinedVector<Face, 16> faces_;  // By index.
  Vec3 area_;
  double fold_cosine_ = 1;  // The worst.
};

IndexList FacesAround(const HalfEdgeMesh& mesh, std::initializer_list<int> vertices) {
  IndexList faces;
  for (const int v : vertices) {
    for (const int h : mesh.Spokes(v)) faces.push_back(mesh.Face(h));
  }
  return faces;
}

std::array<Vec3, 3> PlacesOf(const HalfEdgeMesh& mesh, int face) {
  const std::array<int, 3> corners = mesh.Corners<3>(mesh.Side(face));
  return {mesh.Position(corners[0]), mesh.Position(corners[1]), mesh.Position(corners[2])};
}

// How often the faces cut through those that touch them, as the sides of a thin tube or rim do when it is pinched.
int CountCrossings(const HalfEdgeMesh& mesh, const IndexList& faces) {
  constexpr size_t kMostPairs = 4096;  // Only the hub of a fan has more.
  IndexList vertices, near;
  for (const int face : faces) {
    if (face == kNone) continue;
    for (const int v : mesh.Corners<3>(mesh.Side(face))) vertices.push_back(v);
  }
  for (const int v : Distinct(vertices)) {
    for (const int h : mesh.Spokes(v)) near.push_back(mesh.Face(h));
  }
  near = Distinct(near);
  if (near.size() * faces.size() > kMostPairs) return 0;
  int count = 0;
  for (const int face : Distinct(faces)) {
    const std::array<Vec3, 3> own = PlacesOf(mesh, face);
    for (const int other : near) count += Intersect(own, PlacesOf(mesh, other));
  }
  return count;
}

// Makes an edit that turns the faces `before` into those that it returns, and takes it back unless `accept` agrees.
// Given a source, it also may add no backward face and no crossing.
template <typename Edit, typename Accept>
bool TryEdit(HalfEdgeMesh& mesh, const IndexList& before, const SourceSurface* source, const Edit& edit,
             const Accept& accept) {
  const Patch was(mesh, before);
  mesh.Checkpoint();
  const IndexList after = edit();
  const Patch now(mesh, after);
  if (!accept(now, was) || (source != nullptr && now.HasMoreBackwardThan(was, *source))) {
    mesh.Rollback();
    return false;
  }
  const int crossings = source == nullptr ? 0 : CountCrossings(mesh, after);
  if (crossings == 0) {
    mesh.Commit();
    return true;
  }
  mesh.Rollback();  // Seldom, so the old ones are counted only now.
  if (crossings > CountCrossings(mesh, before)) return false;
  edit();
  return true;
}

// Whether From(h) is the tip of a pimple on a face far smaller than its neighbours, as marching tetrahedra leave. Its
// normals mean nothing, and while it stays, the link condition keeps the needles round it.
bool IsSpeck(const HalfEdgeMesh& mesh, int h) {
  constexpr double kSmall = 0.2;  // Of the longest edge at To(h).
  const IndexList spokes = mesh.Spokes(mesh.From(h));
  if (spokes.size() != 3 || !mesh.CurveSpokes(mesh.From(h)).empty()) return false;
  double longest = 0;
  for (const int spoke : mesh.Spokes(mesh.To(h))) longest = std::max(longest, Length(mesh.Vector(spoke)));
  return std::ranges::all_of(spokes, [&](int spoke) { return Length(mesh.Vector(spoke)) < kSmall * longest; });
}

bool IsBetterFlipped(const HalfEdgeMesh& mesh, int h, const SourceSurface& source) {
  if (!mesh.HasEdge(h) || mesh.OnCurve(h) || mesh.IsBorder(h)) return false;
  if (mesh.Region(mesh.Face(h)) != mesh.Region(mesh.Face(Twin(h)))) return false;
  const Vec3 &a = mesh.Position(mesh.From(h)), &b = mesh.Position(mesh.To(h));
  const Vec3 &c = mesh.Position(mesh.To(mesh.Next(h))), &d = mesh.Position(mesh.To(mesh.Next(Twin(h))));
  const Vec3 normal = Normalized(AreaVector(a, b, c) + AreaVector(b, a, d));
  const double before = std::min(TriangleQuality(a, b, c, normal), TriangleQuality(b, a, d, normal));
  const double after = std::min(TriangleQuality(a, d, c, normal), TriangleQuality(b, c, d, normal));
  if (after <= 0 || after < std::min(before, kFairQuality)) return false;
  if (Dot(AreaVector(a, d, c), AreaVector(b, c, d)) < 0) return false;

  const double gain = (after - before) / std::max(before, kPoorQuality);
  const double allowance = std::min(kFlipTolerance * gain * Distance(a, b), kMostFlipTolerance * Distance(c, d));
  // Each diagonal is about this far from the other, so neither can be nearer to the source by more.
  const double gap = std::abs(Dot(c - a, normal));
  if (gap < std::abs(allowance)) return allowance > 0;
  const auto away = [&](const Vec3& point) { return source.tree().Closest(point).distance; };
  return away(Lerp(c, d, 0.5)) < away(Lerp(a, b, 0.5)) + allowance;
}

void TryFlip(HalfEdgeMesh& mesh, int h, const SourceSurface& source) {
  const auto faces = [&] { return IndexList{mesh.Face(h), mesh.Face(Twin(h))}; };
  const auto flip = [&] {
    mesh.RotateEdge(h);
    return faces();
  };
  TryEdit(mesh, faces(), &source, flip, [](const Patch& now, const Patch& was) { return now.IsNoWorseThan(was, 0); });
}

}  // namespace

bool TryCollapse(HalfEdgeMesh& mesh, int h, const Vec3& position, double least_quality, const SourceSurface* source) {
  if (!mesh.CanCollapse(h)) return false;
  const int kept = mesh.To(h);
  if (IsSpeck(mesh, h) || IsSpeck(mesh, Twin(h))) {
    // Only the tip may move.
    const Vec3 base = mesh.Position(IsSpeck(mesh, h) ? kept : mesh.From(h));
    mesh.Collapse(h);
    mesh.SetPosition(kept, base);
    return true;
  }
  const auto collapse = [&] {
    mesh.Collapse(h);
    mesh.SetPosition(kept, position);
    return FacesAround(mesh, {kept});
  };
  return TryEdit(mesh, FacesAround(mesh, {mesh.From(h), kept}), source, collapse,
                 [&](const Patch& now, const Patch& was) {
                   return now.IsNoWorseThan(was, least_quality) && !now.HasTurnedFrom(was);
                 });
}

void FlipEdges(HalfEdgeMesh& mesh, const SourceSurface& source) {
  std::vector<uint8_t> promising(mesh.HalfEdgeSlots() / 2);
  ParallelFor(promising.size(), [&](int edge) { promising[edge] = IsBetterFlipped(mesh, 2 * edge, source); }, 4096);
  for (int h = 0; h < mesh.HalfEdgeSlots(); h += 2) {
    if (promising[EdgeOf(h)] && IsBetterFlipped(mesh, h, source) && CanFlip(mesh, h)) TryFlip(mesh, h, source);
  }
}

}  // namespace vix::thinning
