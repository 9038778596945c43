#include "kernel/remesh/curves.h"

#include "kernel/base/disjoint_sets.h"
#include "kernel/base/portable_math.h"

namespace vix {
namespace {

constexpr int kRunLength = 12;
// A crease that turns more than this at a vertex has a corner there.
constexpr double kSmoothTurn = Radians(32);
// Creases of a machined or modelled part close up; those that noise or coarse triangles make stop short. A piece is
// hard-surface when it has this many quads' length of sharp edges for each loose end.
constexpr double kLengthPerLooseEnd = 12;
// On any other piece a crease must run smoothly for this many quads, and be this much sharper than asked.
constexpr double kOrganicLength = 10, kOrganicSharpness = 1.4;
// A crease with a loose end is too short to steer quads below this many quads' length.
constexpr double kLooseLength = 1.5;

using EdgeFlags = std::vector<bool>;
using Chain = std::vector<int>;  // Half-edges, end to end.

IndexList FlaggedSpokes(const HalfEdgeMesh& mesh, const EdgeFlags& flags, int v) {
  IndexList spokes;
  for (const int h : mesh.Spokes(v)) {
    if (flags[EdgeOf(h)]) spokes.push_back(h);
  }
  return spokes;
}

// Splits the flagged edges into chains. `onward` names the half-edge that continues one, or kNone.
template <typename Onward>
std::vector<Chain> Chains(const EdgeFlags& flags, Onward onward) {
  std::vector<Chain> chains;
  EdgeFlags left = flags;
  const auto extend = [&](Chain& chain) {
    for (int h = onward(chain.back()); h != kNone && left[EdgeOf(h)]; h = onward(h)) {
      left[EdgeOf(h)] = false;
      chain.push_back(h);
    }
  };
  for (int e = 0; e < flags.size(); ++e) {
    if (!left[e]) continue;
    left[e] = false;
    Chain& chain = chains.emplace_back(1, 2 * e);
    extend(chain);
    std::ranges::reverse(chain);
    for (int& h : chain) h = Twin(h);
    extend(chain);
  }
  return chains;
}

std::vector<Chain> ChainsBetweenJunctions(const HalfEdgeMesh& mesh, const EdgeFlags& flags, const EdgeFlags& bounds) {
  return Chains(flags, [&](int h) {
    const IndexList spokes = FlaggedSpokes(mesh, flags, mesh.To(h));
    if (spokes.size() != 2 || bounds[EdgeOf(spokes[0])] != bounds[EdgeOf(spokes[1])]) return kNone;
    return spokes[0] == Twin(h) ? spokes[1] : spokes[0];
  });
}

std::vector<Chain> SmoothChains(const HalfEdgeMesh& mesh, const EdgeFlags& flags) {
  return Chains(flags, [&](int h) {
    int straightest = kNone;
    double least_turn = kSmoothTurn;
    for (const int spoke : FlaggedSpokes(mesh, flags, mesh.To(h))) {
      const double turn = Angle(mesh.Vector(h), mesh.Vector(spoke));
      if (turn < least_turn) std::tie(least_turn, straightest) = std::pair(turn, spoke);
    }
    return straightest;
  });
}

double ChainLength(const HalfEdgeMesh& mesh, const Chain& chain) {
  double length = 0;
  for (const int h : chain) length += Length(mesh.Vector(h));
  return length;
}

double Dihedral(const HalfEdgeMesh& mesh, int h) {
  return Angle(mesh.Facing(mesh.Face(h)), mesh.Facing(mesh.Face(Twin(h))));
}

// For each vertex, whether the piece that it belongs to is hard-surface.
std::vector<bool> HardSurface(const HalfEdgeMesh& mesh, const EdgeFlags& sharp, const EdgeFlags& bounds, double size) {
  DisjointSets pieces(mesh.VertexSlots());
  for (int h = 0; h < mesh.HalfEdgeSlots(); h += 2) pieces.Join(mesh.From(h), mesh.To(h));
  std::vector<double> credit(mesh.VertexSlots());
  for (int h = 0; h < mesh.HalfEdgeSlots(); ++h) {
    if (!sharp[EdgeOf(h)]) continue;
    const int v = mesh.From(h);
    const bool loose = FlaggedSpokes(mesh, sharp, v).size() + FlaggedSpokes(mesh, bounds, v).size() == 1;
    credit[pieces.Find(v)] += Length(mesh.Vector(h)) / 2 - (loose ? kLengthPerLooseEnd * size : 0);
  }
  std::vector<bool> hard(mesh.VertexSlots());
  for (int v = 0; v < mesh.VertexSlots(); ++v) hard[v] = credit[pieces.Find(v)] > 0;
  return hard;
}

void DropNoise(const HalfEdgeMesh& mesh, const EdgeFlags& bounds, const CurveOptions& options, EdgeFlags& sharp) {
  const std::vector<bool> hard = HardSurface(mesh, sharp, bounds, options.quad_size);
  for (const Chain& chain : SmoothChains(mesh, sharp)) {
    Box box;
    double sharpness = 0;
    for (const int h : chain) {
      box.Add(mesh.Position(mesh.From(h)));
      box.Add(mesh.Position(mesh.To(h)));
      sharpness += Dihedral(mesh, h) * Length(mesh.Vector(h));
    }
    const double length = ChainLength(mesh, chain);
    const bool distinct = length > kOrganicLength * options.quad_size &&
                          sharpness > kOrganicSharpness * Radians(options.feature_angle) * length;
    if ((hard[mesh.From(chain[0])] || distinct) && box.Diagonal() >= options.least_span * options.quad_size) continue;
    for (const int h : chain) sharp[EdgeOf(h)] = false;
  }
}

void DropStubs(const HalfEdgeMesh& mesh, const EdgeFlags& bounds, double quad_size, EdgeFlags& marked) {
  for (const Chain& chain : ChainsBetweenJunctions(mesh, marked, bounds)) {
    const bool loose = FlaggedSpokes(mesh, marked, mesh.From(chain.front())).size() == 1 ||
                       FlaggedSpokes(mesh, marked, mesh.To(chain.back())).size() == 1;
    if (bounds[EdgeOf(chain[0])] || !loose || ChainLength(mesh, chain) > kLooseLength * quad_size) continue;
    for (const int h : chain) marked[EdgeOf(h)] = false;
  }
}

}  // namespace

Curve::Curve(std::vector<Vec3> points, bool crease) : points_(std::move(points)), crease_(crease) {
  for (int i = 0; i + 1 < points_.size(); ++i) {
    if (i % kRunLength == 0) runs_.emplace_back().Add(points_[i]);
    runs_.back().Add(points_[i + 1]);
  }
}

Curve::Point Curve::Closest(const Vec3& point) const {
  double reach = kInfinity, least = kInfinity;
  for (size_t i = 0; i < points_.size(); i += kRunLength) reach = std::min(reach, SquaredLength(points_[i] - point));
  Point closest{points_[0], points_[1] - points_[0]};
  for (int run = 0; run < runs_.size(); ++run) {
    if (SquaredLength(Min(Max(point, runs_[run].low), runs_[run].high) - point) > std::min(reach, least)) continue;
    for (int i = run * kRunLength; i < (run + 1) * kRunLength && i + 1 < points_.size(); ++i) {
      const Vec3 along = points_[i + 1] - points_[i];
      if (along == Vec3{}) continue;
      const Vec3 foot = points_[i] + std::clamp(Dot(point - points_[i], along) / Dot(along, along), 0.0, 1.0) * along;
      if (SquaredLength(foot - point) >= least) continue;
      least = SquaredLength(foot - point);
      closest = {foot, along};
    }
  }
  return {closest.position, Normalized(closest.tangent)};
}

void MarkSeams(HalfEdgeMesh& mesh, const TriangleTree& tree, std::span<const Segment> seams, double reach) {
  for (const auto& [start, end] : seams) {
    const std::optional<SurfacePoint> foot = tree.ClosestWithin(start, reach);
    if (!foot || !tree.ClosestWithin(end, reach)) continue;
    // Mostly this is one edge. Where conditioning changed the surface, it is a walk between the nearest vertices.
    const auto nearest = [&](const IndexList& half_edges, const Vec3& point) {
      return std::ranges::min(half_edges, {}, [&](int h) { return Distance(mesh.Position(mesh.To(h)), point); });
    };
    for (int v = mesh.To(nearest(mesh.Sides(foot->face), start));;) {
      const int h = nearest(mesh.Spokes(v), end);
      if (Distance(mesh.Position(mesh.To(h)), end) >= Distance(mesh.Position(v), end)) break;
      mesh.SetCurve(h, 0);
      v = mesh.To(h);
    }
  }
}

std::vector<Curve> TraceCurves(HalfEdgeMesh& mesh, const std::vector<bool>& rebuilt, const CurveOptions& options) {
  const int edges = mesh.HalfEdgeSlots() / 2;
  const double sharp_cosine = Cos(Radians(options.feature_angle));
  EdgeFlags bounds(edges), marked(edges);
  for (int e = 0; e < edges; ++e) {
    const int left = mesh.Face(2 * e), right = mesh.Face(2 * e + 1);
    bounds[e] = mesh.IsBorder(2 * e) || mesh.OnCurve(2 * e);
    if (bounds[e] || (!rebuilt.empty() && (rebuilt[left] || rebuilt[right]))) continue;
    bounds[e] = mesh.Region(left) != mesh.Region(right);
    const Vec3 &a = mesh.Facing(left), &b = mesh.Facing(right);
    marked[e] = !bounds[e] && Dot(a, b) < sharp_cosine && a != Vec3{} && b != Vec3{};
  }
  DropNoise(mesh, bounds, options, marked);
  for (int e = 0; e < edges; ++e) marked[e] = marked[e] || bounds[e];
  DropStubs(mesh, bounds, options.quad_size, marked);

  std::vector<Curve> curves;
  for (const Chain& chain : ChainsBetweenJunctions(mesh, marked, bounds)) {
    std::vector<Vec3> points{mesh.Position(mesh.From(chain[0]))};
    for (const int h : chain) {
      mesh.SetCurve(h, static_cast<int>(curves.size()));
      points.push_back(mesh.Position(mesh.To(h)));
    }
    curves.emplace_back(std::move(points), !bounds[EdgeOf(chain[0])]);
  }
  return curves;
}

}  // namespace vix
