#include "kernel/remesh/thinning.h"

#include <algorithm>
#include <map>
#include <optional>
#include <queue>

#include "kernel/mesh/quadric.h"
#include "kernel/remesh/edit_guard.h"
#include "kernel/remesh/working_mesh.h"

namespace vix {
namespace {

using thinning::FlipEdges;
using thinning::kFairQuality;
using thinning::kPoorQuality;

constexpr double kEvenness = 0.001;  // The weight of the distance to the middle, beside that to the surface.
constexpr double kWatchedShare = 3;  // From this many times the count on, faces are checked against the source.

// Lengths are in edges of an even result.
constexpr double kCurveWidth = 0.5;  // A curve weighs as much as a strip of surface this wide.
constexpr double kLongest = 2;

double EvenEdge(const HalfEdgeMesh& mesh, int triangles) {
  double area = 0;
  for (int f = 0; f < mesh.FaceSlots(); ++f) area += Length(mesh.AreaVector(f));
  return std::sqrt(4 / std::numbers::sqrt3 * area / triangles);
}

// A CAD part's slivers cross whole faces, where collapses alone would find no vertex to shape triangles with. Halving
// in rounds, with flips between them, makes the mesh fair before it is fine.
void SplitLongEdges(HalfEdgeMesh& mesh, double longest, const SourceSurface& source) {
  constexpr int kMostRounds = 16, kMostGrowth = 8;
  const size_t most_faces = size_t{kMostGrowth} * mesh.FaceSlots();
  for (int round = 0; round < kMostRounds && mesh.FaceSlots() < most_faces; ++round) {
    std::vector<std::pair<double, int>> edges;
    for (int h = 0; h < mesh.HalfEdgeSlots(); h += 2) {
      if (const double length = Length(mesh.Vector(h)); length > longest) edges.emplace_back(-length, h);
    }
    if (edges.empty()) return;
    HalveLongest(mesh, std::move(edges));
    FlipEdges(mesh, source);
  }
}

class Thinner {
 public:
  Thinner(HalfEdgeMesh& mesh, const SourceSurface& source, const ThinningOptions& options)
      : mesh_(mesh),
        source_(source),
        target_(options.triangles),
        edge_(EvenEdge(mesh, target_)),
        origin_(mesh.Position(0)),
        faces_(mesh.CountFaces()),
        quadrics_(mesh.VertexSlots()),
        bound_(mesh.VertexSlots()),
        stamps_(mesh.HalfEdgeSlots() / 2),
        refused_(stamps_.size()) {
    for (int f = 0; f < mesh.FaceSlots(); ++f) ++faces_of_region_[mesh.Region(f)];
    for (int v = 0; v < mesh.VertexSlots(); ++v) {
      // A collapse costs the cube of the area that it leaves to one triangle.
      const double density = options.density ? options.density(mesh.Position(v)) : 1;
      quadrics_[v] = QuadricOf(v, density * density * density);
      Classify(v);
    }
  }

  bool Done() const { return faces_ <= target_; }

  void CollapseTo(double faces, double least_quality) {
    queue_ = {};
    for (int h = 0; h < mesh_.HalfEdgeSlots() && faces_ > faces; h += 2) Offer(h);
    while (faces_ > faces && !queue_.empty()) {
      const Bid bid = queue_.top();
      queue_.pop();
      if (bid.stamp != stamps_[bid.edge] || !mesh_.HasEdge(2 * bid.edge)) continue;
      const std::optional<Collapse> collapse = Plan(2 * bid.edge);
      if (!collapse || !Try(*collapse, least_quality)) refused_[bid.edge] = true;
    }
  }

  // Their quadrics stay, and still draw vertices to them.
  void GiveUpCreases(std::span<const Curve> curves) {
    for (int h = 0; h < mesh_.HalfEdgeSlots(); h += 2) {
      if (mesh_.HasEdge(h) && mesh_.OnCurve(h) && curves[mesh_.Curve(h)].crease()) mesh_.SetCurve(h, kNone);
    }
    for (int v = 0; v < mesh_.VertexSlots(); ++v) {
      if (mesh_.HasVertex(v)) Classify(v);
    }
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

  Quadric QuadricOf(int v, double weight) const {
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
      const double strip = weight * kCurveWidth * edge_ * Length(mesh_.Vector(h)) / 2;
      sum = sum + Quadric::OfPlane(Local(v), across, strip) + Quadric::OfPlane(Local(v), Cross(along, across), strip);
    }
    for (const Vec3& axis : {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}}) {
      sum = sum + Quadric::OfPlane(Local(v), axis, kEvenness * area);
    }
    return sum;
  }

  // Pins the vertex if curves meet or end there.
  void Classify(int v) {
    const size_t curves = mesh_.CurveSpokes(v).size();
    bound_[v] = curves != 0;
    mesh_.SetPinned(v, curves != 0 && curves != 2);
  }

  // A vertex on a curve keeps its place or goes to its neighbour's, so curves stay on the source's own.
  std::optional<Collapse> Plan(int edge_side) const {
    const int a = mesh_.From(edge_side), b = mesh_.To(edge_side);
    const Quadric sum = quadrics_[a] + quadrics_[b];
    if (!bound_[a] && !bound_[b]) {
      constexpr double kStiffness = 1e-6;  // Only for a quadric of no area.
      const Vec3 least = sum.LeastNear(Lerp(Local(a), Local(b), 0.5), kStiffness);
      return Collapse{edge_side, origin_ + least, sum.At(least)};
    }
    std::optional<Collapse> best;
    for (const int h : {edge_side, Twin(edge_side)}) {
      const double cost = sum.At(Local(mesh_.To(h)));
      if ((!best || cost < best->cost) && CollapseKeepsCurves(mesh_, h)) {
        best = {h, mesh_.Position(mesh_.To(h)), cost};
      }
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

  bool Try(const Collapse& collapse, double least_quality) {
    const int h = collapse.half_edge, gone = mesh_.From(h), kept = mesh_.To(h);
    IndexList regions;  // Of the faces that go.
    for (const int face : {mesh_.Face(h), mesh_.Face(Twin(h))}) {
      if (face != kNone) regions.push_back(mesh_.Region(face));
    }
    const auto ends = [&](int region) { return faces_of_region_[region] <= std::ranges::count(regions, region); };
    const SourceSurface* const watcher = faces_ <= kWatchedShare * target_ ? &source_ : nullptr;
    if (std::ranges::any_of(regions, ends)) return false;
    if (!thinning::TryCollapse(mesh_, h, collapse.position, least_quality, watcher)) return false;

    for (const int region : regions) --faces_of_region_[region];
    faces_ -= static_cast<int>(regions.size());
    quadrics_[kept] = quadrics_[kept] + quadrics_[gone];
    for (const int spoke : mesh_.Spokes(kept)) {
      Offer(spoke);
      if (refused_[EdgeOf(mesh_.Next(spoke))]) Offer(mesh_.Next(spoke));
    }
    return true;
  }

  HalfEdgeMesh& mesh_;
  const SourceSurface& source_;
  const int target_;
  const double edge_;
  const Vec3 origin_;  // Quadrics lose their digits far from the origin.
  int faces_;
  std::map<int, int> faces_of_region_;
  std::vector<Quadric> quadrics_;
  std::vector<bool> bound_;  // For each vertex, whether it is on a curve.
  std::priority_queue<Bid> queue_;
  std::vector<int> stamps_;    // For each edge. A bid with an older one is stale.
  std::vector<bool> refused_;  // For each edge, whether it waits for a change beside it.
};

}  // namespace

TriangleMesh ThinOut(HalfEdgeMesh mesh, std::span<const Curve> curves, const SourceSurface& source,
                     const ThinningOptions& options) {
  constexpr int kLastFlips = 3;
  SplitLongEdges(mesh, kLongest * EvenEdge(mesh, options.triangles), source);
  Thinner thinner(mesh, source, options);
  for (const double share : {4.0, 2.0, 1.3, 1.0}) {
    if (mesh.CountFaces() <= share * options.triangles) continue;
    thinner.CollapseTo(share * options.triangles, kFairQuality);
    FlipEdges(mesh, source);
  }
  if (!thinner.Done()) thinner.CollapseTo(options.triangles, kPoorQuality);
  if (!thinner.Done()) {
    thinner.GiveUpCreases(curves);
    thinner.CollapseTo(options.triangles, kPoorQuality);
  }
  for (int pass = 0; pass < kLastFlips; ++pass) FlipEdges(mesh, source);
  return mesh.Compacted().ToFaces<3>();
}

}  // namespace vix
