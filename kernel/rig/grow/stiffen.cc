#include "kernel/rig/grow/stiffen.h"

#include <algorithm>
#include <cmath>

#include "kernel/base/parallel.h"
#include "kernel/base/portable_math.h"
#include "kernel/scene/quaternion.h"

namespace vix::rig::grow {
namespace {

constexpr double kMostStretch = 1.47;  // The rest, up to 1.5, is for the directions between those that are tried.
constexpr double kAim = 1.44;          // A little lower, so that few rounds are needed.
constexpr double kSwing = Radians(30), kBend = Radians(15);
constexpr int kDirections = 12;
constexpr int kLocalRounds = 8;  // After these, a piece that still tears stiffens as a whole.

// Skinning is linear, so turning a joint by R changes an edge e to e - d + R d, where d is the difference between its
// ends' weighted arms about that joint. These are the d of each of a chain's joints.
struct Lever {
  int chain = kNone;
  std::array<Vec3, kMostChainBones> arms;
};

class StretchGauge {
 public:
  explicit StretchGauge(const Plan& plan) : plan_(plan) {
    for (const PlannedChain& chain : plan.chains) {
      for (int i = 0; i < kDirections; ++i) {
        const double angle = 2 * kPi * i / kDirections;
        const Vec3 axis = Cos(angle) * chain.joints[0].x + Sin(angle) * chain.joints[0].z;
        own_turns_.push_back(Transform::FromParts({}, TurnAbout(axis, kSwing), {1, 1, 1}));
      }
    }
  }

  double Worst(const Vec3& edge, const Binding& from, const Binding& to) const {
    Levers levers;
    Add(from, -1, levers);
    Add(to, 1, levers);
    double longest = SquaredLength(edge);
    Vec3 together;
    for (const Lever& lever : levers) {
      together += lever.arms[0];
      for (int joint = 0; joint < plan_.chains[lever.chain].Bones(); ++joint) {
        longest = std::max(longest, Longest(edge, lever.arms[joint], joint == 0 ? swing_ : bend_));
      }
    }
    if (levers.size() > 1) {
      longest = std::max(longest, Longest(edge, together, swing_));
      for (int i = 0; i < kDirections; ++i) {
        Vec3 turned = edge - together;
        for (const Lever& lever : levers) turned += own_turns_[lever.chain * kDirections + i].Direction(lever.arms[0]);
        longest = std::max(longest, SquaredLength(turned));
      }
    }
    return std::sqrt(longest / SquaredLength(edge));
  }

 private:
  using Levers = absl::InlinedVector<Lever, 4>;

  void Add(const Binding& binding, double sign, Levers& levers) const {
    for (const Pull& pull : binding.pulls) {
      if (pull.chain == kNone) continue;
      auto lever = std::ranges::find(levers, pull.chain, &Lever::chain);
      if (lever == levers.end()) lever = levers.insert(lever, {.chain = pull.chain});
      for (int joint = 0; joint <= pull.bone; ++joint) {
        lever->arms[joint] += sign * pull.weight * (binding.carried - plan_.chains[pull.chain].joints[joint].origin);
      }
    }
  }

  // The squared length after the worst turn, which takes the arm straight toward the rest of the edge.
  static double Longest(const Vec3& edge, const Vec3& arm, const Vec2& turn) {
    const Vec3 rest = edge - arm;
    const double along = Dot(rest, arm), across = Length(Cross(rest, arm));
    const bool reaches = across * turn.x <= along * turn.y;
    return SquaredLength(rest) + SquaredLength(arm) +
           2 * (reaches ? Length(rest) * Length(arm) : along * turn.x + across * turn.y);
  }

  const Plan& plan_;
  Vec2 swing_{Cos(kSwing), Sin(kSwing)}, bend_{Cos(kBend), Sin(kBend)};
  std::vector<Transform> own_turns_;
};

std::vector<int> HeldFaces(const TriangleMesh& mesh, const Fabric& fabric, const Plan& plan) {
  std::vector<int> faces;
  for (int face = 0; face < mesh.faces.size(); ++face) {
    const auto held = [&](int point) { return !plan.holds[point].empty(); };
    if (std::ranges::any_of(fabric.PointsOf(face), held)) faces.push_back(face);
  }
  return faces;
}

std::vector<std::array<int, 2>> EdgesOf(const TriangleMesh& mesh, const Fabric& fabric, std::span<const int> faces) {
  std::vector<std::array<int, 2>> edges;
  for (const int face : faces) {
    for (int corner = 0; corner < 3; ++corner) {
      const auto [a, b] = std::minmax(mesh.faces[face][corner], mesh.faces[face][(corner + 1) % 3]);
      if (fabric.PointOf(a) != fabric.PointOf(b)) edges.push_back({a, b});
    }
  }
  std::ranges::sort(edges);
  edges.erase(std::ranges::unique(edges).begin(), edges.end());
  return edges;
}

double LongestChain(const Plan& plan) {
  double longest = 0;
  for (const PlannedChain& chain : plan.chains) {
    longest = std::max(longest, Distance(chain.joints.front().origin, chain.joints.back().origin));
  }
  return longest;
}

}  // namespace

Stiffening Stiffen(const TriangleMesh& mesh, const Fabric& fabric, const Plan& plan, const Binder& binder,
                   std::span<const std::array<int, 2>> ties) {
  const std::vector<int> faces = HeldFaces(mesh, fabric, plan);
  const std::vector<std::array<int, 2>> edges = EdgesOf(mesh, fabric, faces);
  const Paths paths(fabric, faces, ties);
  const StretchGauge gauge(plan);
  // Freedom that changed quickly from point to point would itself stretch the edges between them.
  const double slope = 0.4 / LongestChain(plan);
  std::vector<double> freedom(fabric.PointCount(), 1), bound_at(freedom.size(), -1), stretches(edges.size());
  std::vector<Binding> bindings(freedom.size());
  for (int round = 0;; ++round) {
    const auto changed = [&](int vertex) {
      return freedom[fabric.PointOf(vertex)] != bound_at[fabric.PointOf(vertex)];
    };
    ParallelFor(bindings.size(), [&](int vertex) {
      if (changed(vertex)) bindings[vertex] = binder.Bind(vertex, freedom[fabric.PointOf(vertex)]);
    });
    ParallelFor(edges.size(), [&](int i) {
      const auto [a, b] = edges[i];
      if (changed(a) || changed(b))
        stretches[i] = gauge.Worst(mesh.positions[b] - mesh.positions[a], bindings[a], bindings[b]);
    });
    const double worst = edges.empty() ? 1 : std::ranges::max(stretches);
    if (!(worst > kMostStretch)) return {std::move(freedom), worst};
    bound_at = freedom;
    // Each round takes a larger step, so the last leaves no freedom, and so no stretch.
    const double step = std::max(0.0, 1 - 0.05 * std::max(0, round - kLocalRounds));
    for (int i = 0; i < edges.size(); ++i) {
      if (stretches[i] <= (round < kLocalRounds ? kAim : kMostStretch)) continue;
      const int a = fabric.PointOf(edges[i][0]), b = fabric.PointOf(edges[i][1]);
      const double eased = step * std::max(0.5, (kAim - 1) / (stretches[i] - 1)) * std::max(bound_at[a], bound_at[b]);
      for (const int point : {a, b}) freedom[point] = std::min(freedom[point], eased);
    }
    paths.Spread(freedom, round < kLocalRounds ? slope : 0);
  }
}

}  // namespace vix::rig::grow
