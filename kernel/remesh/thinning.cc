#include "kernel/remesh/thinning.h"

#include <algorithm>
#include <map>
#include <optional>
#include <queue>

#include "kernel/mesh/quadric.h"
#include "kernel/remesh/working_mesh.h"

namespace vix {
namespace {

// Weights beside that of the distance to the surface.
constexpr double kEvenness = 0.002;   // Of the distance to the middle.
constexpr double kCurveWeight = 0.5;  // As if a curve were a strip of surface, this many final edges wide.

// An edit may leave a triangle below the least quality only if one was worse before.
constexpr double kFairQuality = 0.3, kPoorQuality = 0.03;
constexpr double kLeastTurnCosine = 0.3;  // A face may turn by about 70 degrees in one edit.
constexpr double kFoldCosine = -0.95;     // Between the normals of two faces that lie on each other.
constexpr double kWatchedShare = 3;       // From this many times the count on, faces are checked against the source.
constexpr double kFlipTolerance = 0.01;   // Of an edge: how much farther from the source a better shape may lie.

class Thinner {
 public:
  Thinner(HalfEdgeMesh& mesh, const SourceSurface& source, const ThinningOptions& options)
      : mesh_(mesh),
        source_(source),
        target_(options.triangles),
        faces_(mesh.CountFaces()),
        origin_(mesh.Position(0)),
        quadrics_(mesh.VertexSlots()),
        stamps_(mesh.HalfEdgeSlots() / 2),
        refused_(stamps_.size()) {
    double area = 0;
    for (int f = 0; f < mesh.FaceSlots(); ++f) {
      area += Length(mesh.AreaVector(f));
      ++faces_of_region_[mesh.Region(f)];
    }
    const double edge = std::sqrt(2 * area / target_);
    for (int v = 0; v < mesh.VertexSlots(); ++v) {
      // A collapse costs the cube of the area that it leaves to one triangle.
      const double density = options.density ? options.density(mesh.Position(v)) : 1;
      quadrics_[v] = QuadricOf(v, kCurveWeight * edge, density * density * density);
    }
    PinJunctions();
  }

  bool Done() const { return faces_ <= target_; }

  void CollapseTo(double faces, double least_quality) {
    least_quality_ = least_quality;
    queue_ = {};
    for (int h = 0; h < mesh_.HalfEdgeSlots() && faces_ > faces; h += 2) Offer(h);
    while (faces_ > faces && !queue_.empty()) {
      const Bid bid = queue_.top();
      queue_.pop();
      if (bid.stamp != stamps_[bid.edge] || !mesh_.HasEdge(2 * bid.edge)) continue;
      const std::optional<Collapse> collapse = Plan(2 * bid.edge);
      if (collapse && IsAllowed(*collapse)) {
        Apply(*collapse);
      } else {
        refused_[bid.edge] = true;
      }
    }
  }

  // Turns the edges whose other diagonal gives better triangles or lies nearer to the source.
  void Flip() {
    for (int h = 0; h < mesh_.HalfEdgeSlots(); h += 2) {
      if (mesh_.HasEdge(h) && IsBetterFlipped(h)) mesh_.RotateEdge(h);
    }
  }

  void GiveUpCreases(std::span<const Curve> curves) {
    for (int h = 0; h < mesh_.HalfEdgeSlots(); h += 2) {
      if (mesh_.HasEdge(h) && mesh_.OnCurve(h) && curves[mesh_.Curve(h)].crease()) mesh_.SetCurve(h, kNone);
    }
    PinJunctions();
  }

 private:
  struct Collapse {
    int half_edge;  // Its start goes.
    Vec3 position;
    double cost;
  };
  struct Bid {
    double cost;
    int edge, stamp;

    bool operator<(const Bid& other) const { return std::pair(cost, edge) > std::pair(other.cost, other.edge); }
  };

  Vec3 Local(int v) const { return mesh_.Position(v) - origin_; }

  // A rebuilt surface has such borders on no curve.
  bool PartsRegions(int h) const {
    return !mesh_.IsBorder(h) && mesh_.Region(mesh_.Face(h)) != mesh_.Region(mesh_.Face(Twin(h)));
  }

  Quadric QuadricOf(int v, double curve_width, double weight) const {
    Quadric sum;
    double area = 0;
    for (const int h : mesh_.Spokes(v)) {
      if (mesh_.Face(h) != kNone) {
        const Vec3 face = mesh_.AreaVector(mesh_.Face(h));
        area += weight * Length(face) / 3;
        sum = sum + Quadric::OfPlane(Local(v), Normalized(face), weight * Length(face) / 3);
      }
      if (!mesh_.OnCurve(h)) continue;
      const Vec3 along = Normalized(mesh_.Vector(h)), across = Perpendicular(along);
      const double strip = weight * curve_width * Length(mesh_.Vector(h)) / 2;
      sum = sum + Quadric::OfPlane(Local(v), across, strip) + Quadric::OfPlane(Local(v), Cross(along, across), strip);
    }
    for (const Vec3& axis : {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}}) {
      sum = sum + Quadric::OfPlane(Local(v), axis, kEvenness * area);
    }
    return sum;
  }

  void PinJunctions() {
    for (int v = 0; v < mesh_.VertexSlots(); ++v) {
      if (!mesh_.HasVertex(v)) continue;
      const size_t curves = mesh_.CurveSpokes(v).size();
      mesh_.SetPinned(v, curves != 0 && curves != 2);
    }
  }

  // A vertex on a curve keeps its place or goes to its neighbour's, so curves stay on the source's own points.
  std::optional<Collapse> Plan(int edge_side) const {
    const int a = mesh_.From(edge_side), b = mesh_.To(edge_side);
    const Quadric sum = quadrics_[a] + quadrics_[b];
    const auto is_free = [&](int v) { return !mesh_.Pinned(v) && mesh_.CurveSpokes(v).empty(); };
    if (is_free(a) && is_free(b)) {
      const Vec3 least = sum.LeastNear(Lerp(Local(a), Local(b), 0.5), 1e-6);
      return Collapse{edge_side, origin_ + least, sum.At(least)};
    }
    std::optional<Collapse> best;
    for (const int h : {edge_side, Twin(edge_side)}) {
      const double cost = sum.At(Local(mesh_.To(h)));
      if ((!best || cost < best->cost) && CollapseKeepsCurves(mesh_, h)) best = {h, mesh_.Position(mesh_.To(h)), cost};
    }
    return best;
  }

  void Offer(int h) {
    const int edge = EdgeOf(h);
    ++stamps_[edge];
    refused_[edge] = false;
    if (!mesh_.HasEdge(h)) return;
    if (const std::optional<Collapse> collapse = Plan(2 * edge)) queue_.push({collapse->cost, edge, stamps_[edge]});
  }

  bool EndsARegion(int h) const {
    const int gone = mesh_.IsBorder(h) || PartsRegions(h) ? 1 : 2;
    return std::ranges::any_of(std::array{h, Twin(h)}, [&](int side) {
      return mesh_.Face(side) != kNone && faces_of_region_.at(mesh_.Region(mesh_.Face(side))) <= gone;
    });
  }

  // Whether a triangle that replaces the face of `side` would lie back on the face across that side.
  bool Folds(const Vec3& normal, int side) const {
    const int beyond = mesh_.Face(Twin(side));
    if (beyond == kNone) return false;
    const Vec3 other = Normalized(mesh_.AreaVector(beyond));
    return Dot(normal, other) < std::min(kFoldCosine, Dot(Normalized(mesh_.AreaVector(mesh_.Face(side))), other));
  }

  bool IsBackward(const Vec3& a, const Vec3& b, const Vec3& c) const {
    return faces_ <= kWatchedShare * target_ && source_.IsBackward((a + b + c) / 3, AreaVector(a, b, c));
  }

  bool IsAllowed(const Collapse& collapse) const {
    const int h = collapse.half_edge;
    const Vec3& to = collapse.position;
    IndexList moved;  // The far sides of the faces that change and stay.
    double before = least_quality_, after = 1;
    for (const int side : {h, Twin(h)}) {
      const Vec3& from = mesh_.Position(mesh_.From(side));
      if (from == to && side != h) continue;
      for (const int spoke : mesh_.Spokes(mesh_.From(side))) {
        if (mesh_.Face(spoke) == kNone) continue;
        const int far = mesh_.Next(spoke);
        const Vec3 &b = mesh_.Position(mesh_.From(far)), &c = mesh_.Position(mesh_.To(far));
        const Vec3 was = Normalized(AreaVector(from, b, c)), normal = Normalized(AreaVector(to, b, c));
        before = std::min(before, TriangleQuality(from, b, c, was));
        if (spoke == side || mesh_.Turn(spoke) == side) continue;
        if ((was != Vec3{} && Dot(normal, was) < kLeastTurnCosine) || Folds(normal, far)) return false;
        after = std::min(after, TriangleQuality(to, b, c, normal));
        moved.push_back(far);
      }
    }
    if (after < before || EndsARegion(h) || !mesh_.CanCollapse(h)) return false;
    return std::ranges::none_of(moved, [&](int far) {
      const Vec3 &b = mesh_.Position(mesh_.From(far)), &c = mesh_.Position(mesh_.To(far));
      return IsBackward(to, b, c) && !IsBackward(mesh_.Position(mesh_.To(mesh_.Next(far))), b, c);
    });
  }

  void Apply(const Collapse& collapse) {
    const int h = collapse.half_edge, kept = mesh_.To(h);
    for (const int face : {mesh_.Face(h), mesh_.Face(Twin(h))}) {
      if (face == kNone) continue;
      --faces_of_region_[mesh_.Region(face)];
      --faces_;
    }
    quadrics_[kept] = quadrics_[kept] + quadrics_[mesh_.From(h)];
    mesh_.Collapse(h);
    mesh_.SetPosition(kept, collapse.position);
    for (const int spoke : mesh_.Spokes(kept)) {
      Offer(spoke);
      for (const int near : mesh_.Spokes(mesh_.To(spoke))) {
        if (refused_[EdgeOf(near)]) Offer(near);
      }
    }
  }

  bool IsBetterFlipped(int h) const {
    if (mesh_.OnCurve(h) || mesh_.IsBorder(h) || PartsRegions(h)) return false;
    const Vec3 &a = mesh_.Position(mesh_.From(h)), &b = mesh_.Position(mesh_.To(h));
    const Vec3 &c = mesh_.Position(mesh_.To(mesh_.Next(h))), &d = mesh_.Position(mesh_.To(mesh_.Next(Twin(h))));
    const Vec3 normal = Normalized(AreaVector(a, b, c) + AreaVector(b, a, d));
    const Vec3 at_a = Normalized(AreaVector(a, d, c)), at_b = Normalized(AreaVector(b, c, d));
    const double before = std::min(TriangleQuality(a, b, c, normal), TriangleQuality(b, a, d, normal));
    const double after = std::min(TriangleQuality(a, d, c, normal), TriangleQuality(b, c, d, normal));
    if (after <= 0 || after < std::min(before, kFairQuality) || Dot(at_a, at_b) < 0 || !CanFlip(mesh_, h)) return false;

    const auto away = [&](const Vec3& from, const Vec3& to) {
      return source_.tree().Closest(Lerp(from, to, 0.5)).distance;
    };
    const double allowance = kFlipTolerance * Distance(a, b) * (after - before) / std::max(before, kPoorQuality);
    if (away(c, d) >= away(a, b) + std::min(allowance, 3 * kFlipTolerance * Distance(c, d))) return false;
    return !Folds(at_a, mesh_.Previous(h)) && !Folds(at_a, mesh_.Next(Twin(h))) && !Folds(at_b, mesh_.Next(h)) &&
           !Folds(at_b, mesh_.Previous(Twin(h))) && !IsBackward(a, d, c) && !IsBackward(b, c, d);
  }

  HalfEdgeMesh& mesh_;
  const SourceSurface& source_;
  const int target_;
  int faces_;
  const Vec3 origin_;  // Quadrics lose their digits far from the origin.
  std::vector<Quadric> quadrics_;
  std::map<int, int> faces_of_region_;
  std::priority_queue<Bid> queue_;
  std::vector<int> stamps_;    // For each edge. A bid with an older one is stale.
  std::vector<bool> refused_;  // For each edge, whether it waits for a change nearby.
  double least_quality_ = 0;
};

}  // namespace

TriangleMesh ThinOut(HalfEdgeMesh mesh, std::span<const Curve> curves, const SourceSurface& source,
                     const ThinningOptions& options) {
  constexpr int kLastFlips = 3;
  Thinner thinner(mesh, source, options);
  for (const double share : {2.0, 1.3, 1.0}) {
    thinner.CollapseTo(share * options.triangles, kFairQuality);
    thinner.Flip();
  }
  if (!thinner.Done()) thinner.CollapseTo(options.triangles, kPoorQuality);
  if (!thinner.Done()) {
    thinner.GiveUpCreases(curves);
    thinner.CollapseTo(options.triangles, kPoorQuality);
  }
  for (int pass = 0; pass < kLastFlips; ++pass) thinner.Flip();
  return mesh.Compacted().ToFaces<3>();
}

}  // namespace vix
