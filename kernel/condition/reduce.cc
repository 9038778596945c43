#include "kernel/condition/reduce.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "kernel/base/parallel.h"
#include "kernel/base/random.h"
#include "kernel/mesh/adjacency.h"
#include "kernel/mesh/quadric.h"
#include "kernel/mesh/subset.h"

namespace vix {
namespace {

constexpr double kCreaseCosine = 0.9;     // About 25 degrees, which is below any usual feature angle.
constexpr double kLengthWeight = 1e-3;    // Makes short edges go first where the surface is flat.
constexpr double kStiffness = 0.05;       // Keeps a merged vertex near the middle of its edge.
constexpr double kLeastTurnCosine = 0.3;  // A face may turn by about 70 degrees.

constexpr double kMostShareARound = 0.7;  // Of the vertices, cheapest first.
constexpr int kThresholdSamples = 1000;
constexpr double kCloseEnough = 1.04, kLeastProgress = 0.005;
constexpr int kCellsAlong = 4;
constexpr int kMostFacesInOneCell = 10'000;  // On a mesh this coarse, the cells' walls would lock most edges.

constexpr int Next(int h) { return NextInFace<3>(h); }
constexpr int Previous(int h) { return PreviousInFace<3>(h); }

// Each round cuts space into cells, and collapses in all cells at once the cheap edges that lie wholly inside one.
// A cell is swept in a fixed order and sees nothing of the others, so the result does not depend on the threads.
class Reducer {
 public:
  Reducer(TriangleMesh& mesh, std::vector<int> twins, bool exact)
      : mesh_(mesh), bounds_(mesh.Bounds()), exact_(exact), twins_(std::move(twins)) {
    leaving_.assign(mesh.positions.size(), kNone);
    for (int h = 0; h < twins_.size(); ++h) leaving_[Tail(h)] = h;
    on_feature_.resize(twins_.size());
    ParallelFor(twins_.size(), [&](int h) { on_feature_[h] = IsFeature(h); }, 16384);
    SumQuadrics();
  }

  void Run(int target_faces) {
    Random random(1);
    for (int faces = static_cast<int>(mesh_.faces.size()); faces > kCloseEnough * target_faces;) {
      const Buckets cells = SortIntoCells(faces > kMostFacesInOneCell ? kCellsAlong : 0,
                                          {random.Uniform(), random.Uniform(), random.Uniform()});
      const double share = std::min(kMostShareARound, 1.5 * (faces - target_faces) / faces);
      const double threshold = CostAtShare(cells.items, share, random);
      const int removed =
          static_cast<int>(ParallelSum(cells.size(), [&](int i) { return Sweep(cells[i], threshold); }, 1));
      faces -= removed;
      if (removed <= kLeastProgress * faces) break;
    }
    RemoveFacesIf(mesh_, [&](int face) { return mesh_.faces[face][0] == kNone; });
    RemoveUnusedVertices(mesh_);
  }

 private:
  struct Ring {
    absl::InlinedVector<int, 16> leaving;
    int border_neighbour = kNone;  // The one neighbour that no half-edge leads to.
    int features = 0;
  };

  struct Collapse {
    double cost;
    int half_edge;  // Its tail goes.
    Vec3 position;
  };

  int Tail(int h) const { return TailOf(mesh_, h); }
  int Head(int h) const { return HeadOf(mesh_, h); }
  // Quadrics are kept about the centre, or a far-off mesh would lose them in rounding.
  Vec3 Local(const Vec3& p) const { return p - bounds_.Centre(); }

  bool IsFeature(int h) const {
    if (twins_[h] == kNone || mesh_.Region(h / 3) != mesh_.Region(twins_[h] / 3)) return true;
    if (!exact_) return false;
    const Vec3 a = mesh_.AreaVector(h / 3), b = mesh_.AreaVector(twins_[h] / 3);
    return Dot(a, b) < kCreaseCosine * Length(a) * Length(b);
  }

  void SumQuadrics() {
    quadrics_.resize(mesh_.positions.size());
    for (int face = 0; face < mesh_.faces.size(); ++face) {
      const Vec3 area = mesh_.AreaVector(face), normal = Normalized(area);
      const Quadric plane = Quadric::OfPlane(Local(mesh_.Corner(face, 0)), normal, Length(area));
      for (int h = 3 * face; h < 3 * face + 3; ++h) {
        quadrics_[Tail(h)] = quadrics_[Tail(h)] + plane;
        if (!on_feature_[h]) continue;
        const Vec3 &tail = mesh_.positions[Tail(h)], along = mesh_.positions[Head(h)] - tail;
        const Quadric fence = Quadric::OfPlane(Local(tail), Normalized(Cross(along, normal)), SquaredLength(along));
        for (const int end : {Tail(h), Head(h)}) quadrics_[end] = quadrics_[end] + fence;
      }
    }
  }

  // Lists the vertices that remain, and frees those whose neighbours are all in their own cell.
  Buckets SortIntoCells(int cells_along, const Vec3& shift) {
    constexpr int kSide = kCellsAlong + 1;
    const double scale = cells_along / bounds_.Diagonal();
    std::vector<int> cell_of(leaving_.size(), kNone);
    const auto place = [&](int vertex) {
      if (leaving_[vertex] == kNone) return;
      const Vec3 p = scale * (mesh_.positions[vertex] - bounds_.low) + shift;
      const auto along = [](double x) { return std::clamp(static_cast<int>(x), 0, kSide - 1); };
      cell_of[vertex] = along(p.x) + kSide * (along(p.y) + kSide * along(p.z));
    };
    ParallelFor(cell_of.size(), place, 16384);
    free_.assign(leaving_.size(), 1);
    for (const auto& [a, b, c] : mesh_.faces) {
      if (a != kNone && (cell_of[a] != cell_of[b] || cell_of[a] != cell_of[c])) free_[a] = free_[b] = free_[c] = 0;
    }
    return Buckets::Sort(size_t{kSide} * kSide * kSide, cell_of.size(), [&](int vertex) { return cell_of[vertex]; });
  }

  double CostAtShare(const std::vector<int>& vertices, double share, Random& random) const {
    std::vector<double> costs;
    for (int i = 0; i < kThresholdSamples; ++i) {
      const int vertex = vertices[random.Below(static_cast<int>(vertices.size()))];
      if (const auto collapse = Cheapest(vertex, kInfinity)) costs.push_back(collapse->cost);
    }
    if (costs.empty()) return kInfinity;
    std::ranges::sort(costs);
    return costs[static_cast<size_t>(share * static_cast<double>(costs.size()))];
  }

  // Returns the number of faces removed.
  int Sweep(std::span<const int> vertices, double threshold) {
    int removed = 0;
    for (const int vertex : vertices) {
      if (const auto collapse = Cheapest(vertex, threshold)) removed += Apply(*collapse);
    }
    return removed;
  }

  Ring RingOf(int vertex) const {
    Ring ring;
    const int start = leaving_[vertex];
    int h = start;
    do {
      ring.leaving.push_back(h);
      h = twins_[Previous(h)];
    } while (h != start && h != kNone);
    if (h == kNone) {
      ring.border_neighbour = Tail(Previous(ring.leaving.back()));
      ring.features = 1;
      for (h = start; twins_[h] != kNone;) ring.leaving.push_back(h = Next(twins_[h]));
    }
    for (const int spoke : ring.leaving) ring.features += on_feature_[spoke];
    return ring;
  }

  // A vertex on a border or crease may only slide along it, and one where several meet stays.
  std::optional<Collapse> Cheapest(int vertex, double threshold) const {
    if (!free_[vertex]) return std::nullopt;
    const Ring ring = RingOf(vertex);
    if (ring.features != 0 && ring.features != 2) return std::nullopt;
    absl::InlinedVector<std::pair<double, int>, 16> candidates;
    for (const int h : ring.leaving) {
      if (!free_[Head(h)] || (ring.features > 0 && !on_feature_[h])) continue;
      const Vec3 &from = mesh_.positions[vertex], &to = mesh_.positions[Head(h)];
      const Quadric sum = quadrics_[vertex] + quadrics_[Head(h)];
      const double cost = sum.At(Local(exact_ || ring.features > 0 ? to : Lerp(from, to, 0.5))) +
                          kLengthWeight * sum.Weight() * SquaredLength(to - from);
      if (cost <= threshold) candidates.emplace_back(cost, h);
    }
    std::ranges::sort(candidates);
    for (const auto& [cost, h] : candidates) {
      const Ring other = RingOf(Head(h));
      if (!KeepsTopology(h, ring, other)) continue;
      Vec3 position = mesh_.positions[Head(h)];
      if (!exact_ && other.features == 0) {
        const Vec3 middle = Local(Lerp(mesh_.positions[vertex], position, 0.5));
        position = bounds_.Centre() + (quadrics_[vertex] + quadrics_[Head(h)]).LeastNear(middle, kStiffness);
      }
      if (!TurnsAFace(ring, Head(h), position) && !TurnsAFace(other, vertex, position))
        return Collapse{cost, h, position};
    }
    return std::nullopt;
  }

  // The link condition (Dey et al. 1999), and no two features may be pressed into one.
  bool KeepsTopology(int h, const Ring& from, const Ring& to) const {
    for (const int side : {h, twins_[h]}) {
      if (side != kNone && on_feature_[Next(side)] && on_feature_[Previous(side)]) return false;
    }
    absl::InlinedVector<int, 16> beyond;
    for (const int spoke : to.leaving) beyond.push_back(Head(spoke));
    if (to.border_neighbour != kNone) beyond.push_back(to.border_neighbour);
    auto shared = std::ranges::count(beyond, from.border_neighbour);
    for (const int spoke : from.leaving) shared += std::ranges::count(beyond, Head(spoke));
    if (twins_[h] == kNone) return shared == 1;
    return shared == 2 && from.leaving.size() + to.leaving.size() > 6;
  }

  // Faces that hold `partner` vanish in the collapse.
  bool TurnsAFace(const Ring& ring, int partner, const Vec3& position) const {
    const Vec3& centre = mesh_.positions[Tail(ring.leaving[0])];
    return centre != position && std::ranges::any_of(ring.leaving, [&](int h) {
             const int b = Head(h), c = Tail(Previous(h));
             if (b == partner || c == partner) return false;
             const Vec3 before = AreaVector(centre, mesh_.positions[b], mesh_.positions[c]);
             const Vec3 after = AreaVector(position, mesh_.positions[b], mesh_.positions[c]);
             const double agreement = Dot(before, after);
             return agreement <= 0 ||
                    Square(agreement) < Square(kLeastTurnCosine) * SquaredLength(before) * SquaredLength(after);
           });
  }

  // Drops the face of `h`, whose other two edges become one.
  void Zip(int h) {
    const int in = twins_[Previous(h)], out = twins_[Next(h)];  // Leaving the tail, and leaving the apex.
    const int apex = Tail(Previous(h)), kept = Head(h);
    const uint8_t feature = on_feature_[Previous(h)] | on_feature_[Next(h)];
    for (const auto& [side, opposite] : {std::pair(in, out), std::pair(out, in)}) {
      if (side == kNone) continue;
      twins_[side] = opposite;
      on_feature_[side] = feature;
    }
    leaving_[apex] = out != kNone ? out : Next(in);
    leaving_[kept] = in != kNone ? in : Next(out);
    mesh_.faces[h / 3][0] = kNone;
  }

  int Apply(const Collapse& collapse) {
    const int h = collapse.half_edge, twin = twins_[h], gone = Tail(h), kept = Head(h);
    for (const int spoke : RingOf(gone).leaving) mesh_.faces[spoke / 3][spoke % 3] = kept;
    Zip(h);
    if (twin != kNone) Zip(twin);
    mesh_.positions[kept] = collapse.position;
    quadrics_[kept] = quadrics_[kept] + quadrics_[gone];
    leaving_[gone] = kNone;
    free_[gone] = free_[kept] = 0;
    return twin == kNone ? 1 : 2;
  }

  TriangleMesh& mesh_;  // A face that has gone starts with kNone.
  const Box bounds_;
  const bool exact_;
  std::vector<int> twins_;
  std::vector<uint8_t> on_feature_;  // For each half-edge.
  std::vector<int> leaving_;         // For each vertex, one of its half-edges, or kNone once it has gone.
  std::vector<Quadric> quadrics_;
  std::vector<uint8_t> free_;  // Whether a vertex may still take part in this round.
};

}  // namespace

void Reduce(TriangleMesh& mesh, std::vector<int> twins, const ReduceOptions& options) {
  Reducer(mesh, std::move(twins), options.exact).Run(options.faces);
}

}  // namespace vix
