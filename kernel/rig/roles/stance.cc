#include "kernel/base/rejection.h"
#include "kernel/rig/roles/limbs.h"

namespace vix::rig::roles {
namespace {

// Where a leg says the front is, in leg lengths: the foot lies before the ankle, and the knee bends forward.
Vec3 Front(const Bones& bones, const Limb& leg) {
  const Vec3 &hip = bones[leg[0]].at, &knee = bones[leg[1]].at, &ankle = bones[leg[2]].at;
  const Bone& foot = bones[leg[2]];
  const Vec3 down = Normalized(ankle - hip);
  Vec3 front = 0.3 * Rejected(knee - hip, down);
  if (foot.branch.area > 0) front += Rejected(foot.branch.Centre() - ankle, down);
  if (foot.next != kNone) front += 0.5 * Rejected(bones[foot.next].at - ankle, down);
  return front / LengthOf(bones, leg);
}

}  // namespace

std::optional<Stance> StanceOf(const Bones& bones, const Limbs& limbs) {
  constexpr double kFaintestFront = 0.004;
  if (!std::ranges::all_of(limbs, IsWhole)) return std::nullopt;
  const auto middle = [&](int pair, int joint) { return bones.Between(limbs[pair][joint], limbs[pair + 1][joint]); };
  const auto span = [&](int pair) { return bones[limbs[pair][0]].at - bones[limbs[pair + 1][0]].at; };
  Stance stance{.hips = middle(kLegs, 0), .shoulders = middle(kArms, 0)};
  stance.torso = Distance(stance.hips, stance.shoulders);
  if (!(stance.torso > 0)) return std::nullopt;
  stance.up = (stance.shoulders - stance.hips) / stance.torso;
  stance.left = Normalized(Rejected(span(kArms) + span(kLegs), stance.up));

  const Vec3 ahead = Cross(stance.left, stance.up);
  const double front = Dot(Front(bones, limbs[kLegs]) + Front(bones, limbs[kLegs + 1]), ahead);
  if (std::abs(front) > kFaintestFront) stance.forward = front > 0 ? ahead : -ahead;

  // The back lies across the legs, and the hands come down as far as the feet do.
  const auto ends = [&](int pair) {
    return bones.Between(bones.Line(limbs[pair][2]).back(), bones.Line(limbs[pair + 1][2]).back());
  };
  const Vec3 legs = ends(kLegs) - stance.hips, arms = ends(kArms) - stance.shoulders;
  const Vec3 down = Normalized(legs);
  stance.on_all_fours =
      -Dot(down, stance.up) < 0.6 && Dot(Normalized(arms), down) > 0.7 && Dot(arms, down) > 0.55 * Length(legs);
  // A horse's back rises toward its withers, but its forefeet are on the ground.
  const Vec3 ground = Normalized(legs + arms);
  const bool grounded =
      Dot(ends(kArms) - ends(kLegs), ground) > -0.2 * Length(legs) && Dot(Normalized(arms), down) > 0.7;
  stance.on_all_fours = stance.on_all_fours || (grounded && -Dot(ground, stance.up) < 0.8);
  return stance;
}

}  // namespace vix::rig::roles
