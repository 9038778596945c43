#include "kernel/fit/necklace/necklace.h"

#include <utility>

#include "kernel/base/status_macros.h"
#include "kernel/fit/item.h"
#include "kernel/fit/necklace/open_air.h"
#include "kernel/fit/necklace/tube.h"
#include "kernel/rig/wear.h"

namespace vix::fit::necklace {
namespace {

// In millimetres on a grown human.
constexpr double kCordRadius = 1.6, kGap = 1;
constexpr Vec3 kLargestPendant{55, 45, 15};

using Weights = std::vector<rig::BoneWeight>;

double SuitedLength(const Pendant& pendant, const Trunk& trunk) {
  const Box bounds = SoupOf(pendant.mesh).Bounds();
  double length = kInfinity;
  for (const int axis : {0, 1, 2}) {
    const double extent = bounds.high[axis] - bounds.low[axis];
    if (extent > 0) length = std::min(length, kLargestPendant[axis] / extent);
  }
  return length * trunk.millimetre;
}

Transform Scaling(double scale) { return {{scale, 0, 0}, {0, scale, 0}, {0, 0, scale}, {}}; }

// With the least gap that keeps it from behind a bow or a lapel, if a small one does.
Hanging HangInOpenAir(const Bust& bust, const PendantHull& hull, const Vec3& pivot) {
  for (const double gap : {kGap, 3 * kGap, 6 * kGap, 10 * kGap, 15 * kGap}) {
    const Hanging hanging = Hang(bust, hull, pivot, gap * bust.trunk.millimetre);
    if (IsInOpenAir(bust, hull, hanging.placing)) return hanging;
  }
  return Hang(bust, hull, pivot, kGap * bust.trunk.millimetre);
}

// The pendant may lift the cord, and the lifted cord may have to clear the body anew, so they take turns.
Hanging HangOn(const Bust& bust, const PendantHull& hull, double clearance, CordLine& line) {
  constexpr int kMostTurns = 4;
  const double gap = kGap * bust.trunk.millimetre;
  Hanging hanging;
  for (int turn = 0; turn < kMostTurns; ++turn) {
    hanging = HangInOpenAir(bust, hull, line.points[0]);
    PullLowestPoint(hanging.placing.origin, line);
    ClearBody(bust, clearance, line);

    if (Distance(hanging.placing.origin, line.points[0]) < 0.2 * gap) break;
  }
  return hanging;
}

void AddShare(const Weights& weights, double share, Weights& sum) {
  for (const rig::BoneWeight& each : weights) sum.push_back({each.node, static_cast<float>(share * each.weight)});
}

// Those of the skin under each point, evened out so that the cord does not kink where it passes from one garment to
// another. The points beside the lowest share its weights, so the cord stays in the pendant's eye.
std::vector<Weights> WeightsAlong(const Wearer& wearer, const Bust& bust, const CordLine& line) {
  std::vector<Weights> under, even(kCordPoints);
  int hint = kNone;
  for (const Vec3& point : line.points) {
    const SurfacePoint skin = bust.support.Closest(point, hint);
    hint = skin.face;
    under.push_back(rig::WeightsAt(wearer.character, bust.support.mesh().Region(skin.face), skin.position));
  }
  for (int i = 0; i < kCordPoints; ++i) {
    for (const int step : {-1, 0, 1}) AddShare(under[Around(i + step)], step == 0 ? 2 : 1, even[i]);
    rig::Condense(even[i]);
  }
  even[1] = even.back() = even[0];
  return even;
}

void BindAll(const Weights& weights, size_t vertices, Influences& influences) {
  Influences one;
  rig::AppendWeights(weights, one);
  influences.width = one.width;
  for (size_t vertex = 0; vertex < vertices; ++vertex) {
    influences.joints.insert(influences.joints.end(), one.joints.begin(), one.joints.end());
    influences.weights.insert(influences.weights.end(), one.weights.begin(), one.weights.end());
  }
}

// Of the roles in the body's middle, the one with the most weight. A shoulder's counts for the role above it.
rig::Role BearerOf(const Wearer& wearer, const Weights& weights) {
  const rig::RoleMap& roles = wearer.sidecar.roles;
  const auto inherited = rig::InheritedRoles(wearer.character.skeleton, roles);
  std::array<double, rig::kRoleCount> loads{};
  loads[static_cast<int>(roles.Above(rig::Role::kHead).value_or(rig::Role::kHead))] = 1e-6;
  for (const rig::BoneWeight& each : weights) {
    std::optional<rig::Role> role = inherited[each.node];
    while (role && SideOf(*role)) role = roles.Above(*role);
    if (role) loads[static_cast<int>(*role)] += each.weight;
  }
  return static_cast<rig::Role>(std::ranges::max_element(loads) - loads.begin());
}

}  // namespace

absl::StatusOr<Necklace> FitNecklace(const Wearer& wearer, const Bust& bust, const Pendant& pendant,
                                     std::optional<double> pendant_length) {
  Necklace fit{.pendant = pendant.mesh,
               .cord_radius = kCordRadius * bust.trunk.millimetre,
               .pendant_length = pendant_length ? *pendant_length : SuitedLength(pendant, bust.trunk)};
  const double clearance = fit.cord_radius + kGap * bust.trunk.millimetre;
  VIX_ASSIGN_OR_RETURN(fit.line, Drape(bust, fit.cord_radius, clearance - fit.cord_radius));

  MoveItem(fit.pendant, Scaling(fit.pendant_length));
  fit.hanging = HangOn(bust, HullOf(SoupOf(fit.pendant)), clearance, fit.line);
  MoveItem(fit.pendant, fit.hanging.placing);
  fit.placing = fit.hanging.placing * Scaling(fit.pendant_length) * pendant.from_item;

  fit.cord = TubeAbout(fit.line.points, fit.line.outward, fit.cord_radius);
  const std::vector<Weights> weights = WeightsAlong(wearer, bust, fit.line);
  for (int ring = 0; ring <= kCordPoints; ++ring) {
    BindAll(weights[ring % kCordPoints], kTubeSides + 1, fit.cord.vertex_sets[0].influences);
  }
  for (VertexSet& set : fit.pendant.vertex_sets) BindAll(weights[0], set.positions.size(), set.influences);
  fit.role = BearerOf(wearer, weights[0]);
  fit.cord.name = "cord";
  fit.pendant.name = "pendant";
  return fit;
}

}  // namespace vix::fit::necklace
