#include "kernel/garment/shapes/hanging/sway.h"

#include "kernel/base/easing.h"
#include "kernel/base/parallel.h"
#include "kernel/garment/shapes/outline.h"
#include "kernel/garment/shapes/trim.h"
#include "kernel/rig/wear.h"

namespace vix::garment::hanging {
namespace {

constexpr int kMostWhileBlending = 8;
constexpr double kFreeBelow = -0.3;  // The station where cloth has left the seat.
constexpr double kHipsBehind = 0.7;  // Their share in the middle of the back.

Weights OfLeg(const Form& form, Side side, double station) {
  return Blend({{form.NodeOf(OnSide(Role::kLeftUpperLeg, side)), 1}},
               {{form.NodeOf(OnSide(Role::kLeftLowerLeg, side)), 1}}, Ease(-0.7, -1.4, station));
}

// A leg that swings out of the other's way drags the cloth across its own inner side, so the blend must be over before
// the middle of either leg. A raised knee would also drag the back forward through the standing leg, so the middle of
// the back hangs mostly from the hips. Not wholly, or a heel would kick through it.
Weights OfLegs(const Form& form, const Vec3& point, double station) {
  const double blend = Mix(0.3, 0.7, Ease(-0.3, -1, station));
  const double along = std::clamp(-station, 0.0, 2.0);
  const Vec3 left = form.SectionAt(Limb::kLeftLeg, along).centre, right = form.SectionAt(Limb::kRightLeg, along).centre;
  const Vec3 off = point - 0.5 * (left + right);
  const double across = off.x / std::max(0.5 * (left.x - right.x), 1e-3 * form.scale());  // 1 at the left leg.
  const Weights legs =
      Blend(OfLeg(form, Side::kRight, station), OfLeg(form, Side::kLeft, station), Ease(-blend, blend, across));
  const double behind = Ease(0.03, -0.03, off.z / form.scale());
  return Blend(legs, {{form.NodeOf(Role::kHips), 1}}, kHipsBehind * behind * Ease(1.6, 0, std::abs(across)));
}

}  // namespace

Weights Blend(const Weights& a, const Weights& b, double share_of_b) {
  if (share_of_b <= 0) return a;
  if (share_of_b >= 1) return b;
  Weights sum;
  for (const rig::BoneWeight& each : a) sum.push_back({each.node, static_cast<float>((1 - share_of_b) * each.weight)});
  for (const rig::BoneWeight& each : b) sum.push_back({each.node, static_cast<float>(share_of_b * each.weight)});
  rig::Condense(sum, kMostWhileBlending);
  return sum;
}

void HangFromHips(Panel& panel, const Workbench& bench, double follow) {
  const Form& form = bench.form();
  const std::vector<Vec3>& positions = panel.mesh.positions;
  panel.weights.resize(positions.size());
  ParallelFor(
      positions.size(),
      [&](int vertex) {
        const Vec3& point = positions[vertex];
        const double station = form.StationAtHeight(point.y), free = Ease(0.1, -0.4, station);
        if (station > 1) return;
        const Weights near = free < 1 ? WeightsUnder(bench, kTrunkAndLegs, point) : Weights();
        panel.weights[vertex] = Blend({{form.NodeOf(Role::kHips), 1}}, Blend(near, OfLegs(form, point, station), free),
                                      Mix(1, follow, Ease(1, 0, station)));
      },
      64);
  const double free_height = form.HeightAt(kFreeBelow);
  panel.loose.clear();
  for (const std::array<int, 3>& face : panel.mesh.faces)
    panel.loose.push_back(positions[face[0]].y + positions[face[1]].y + positions[face[2]].y < 3 * free_height);
}

}  // namespace vix::garment::hanging
