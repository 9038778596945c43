#include "kernel/rig/proportions.h"

#include <algorithm>

#include "kernel/base/portable_math.h"
#include "kernel/base/rejection.h"

namespace vix::rig {
namespace {

using enum Role;

// A spine leans and a stance is uneven by a few degrees, in a body that its maker stood upright.
constexpr double kUprightDegrees = 15;
constexpr double kSquareDegrees = 2;

// The middle of the two sides' joints, if the rig has both.
std::optional<Vec3> Between(const Skeleton& skeleton, const RoleMap& roles, Role left) {
  const Role right = OnSide(left, Side::kRight);
  if (!roles.Has(left) || !roles.Has(right)) return std::nullopt;
  return 0.5 * (skeleton.At(roles[left]) + skeleton.At(roles[right]));
}

Vec3 NearestAxis(const Vec3& direction) {
  int longest = 0;
  for (const int axis : {1, 2}) {
    if (std::abs(direction[axis]) > std::abs(direction[longest])) longest = axis;
  }
  Vec3 axis;
  axis[longest] = direction[longest] < 0 ? -1 : 1;
  return axis;
}

Vec3 Snapped(const Vec3& direction, double degrees) {
  const Vec3 axis = NearestAxis(direction);
  return Angle(direction, axis) <= Radians(degrees) ? axis : Normalized(direction);
}

// Calls visit(position) for each vertex whose heaviest bone is `top` or below it.
template <typename Visit>
void ForFleshOf(const Character& character, int top, const Visit& visit) {
  for (int vertex = 0; vertex < character.mesh.positions.size(); ++vertex) {
    if (character.skeleton.IsUnder(character.WeightsOf(vertex).front().node, top)) {
      visit(character.mesh.positions[vertex]);
    }
  }
}

// From the ankle to the toes' joint, or else to the middle of the foot's flesh.
Vec3 FootDirection(const Character& character, const RoleMap& roles, Side side) {
  const int foot = roles[OnSide(kLeftFoot, side)], toes = roles[OnSide(kLeftToes, side)];
  if (foot == kNone) return {};
  if (toes != kNone) return character.skeleton.At(toes) - character.skeleton.At(foot);
  Box flesh;
  ForFleshOf(character, foot, [&](const Vec3& position) { flesh.Add(position); });
  return flesh.Empty() ? Vec3() : flesh.Centre() - character.skeleton.At(foot);
}

// The finger's last bone that the rig has.
int LastBone(const RoleMap& roles, Side side, Finger finger) {
  for (const int joint : {2, 1, 0}) {
    if (roles.Has(FingerRole(side, finger, joint))) return roles[FingerRole(side, finger, joint)];
  }
  return kNone;
}

std::optional<double> LimbLength(const Skeleton& skeleton, const RoleMap& roles, Side side, Role top, Role middle,
                                 Role end) {
  const int a = roles[OnSide(top, side)], b = roles[OnSide(middle, side)], c = roles[OnSide(end, side)];
  if (a == kNone || b == kNone || c == kNone) return std::nullopt;
  return Distance(skeleton.At(a), skeleton.At(b)) + Distance(skeleton.At(b), skeleton.At(c));
}

std::optional<double> Height(const Character& character, std::span<const SurfaceLabel> labels, const Vec3& up) {
  double low = kInfinity, high = -kInfinity, top_of_all = -kInfinity;
  for (int face = 0; face < character.mesh.faces.size(); ++face) {
    const SurfaceLabel& label = labels[character.mesh.Region(face)];
    if (label.stray) continue;
    const bool extra = label.kind == SurfaceClass::kHair || label.kind == SurfaceClass::kAccessory ||
                       label.kind == SurfaceClass::kOutline;
    for (const int corner : {0, 1, 2}) {
      const double level = Dot(character.mesh.Corner(face, corner), up);
      top_of_all = std::max(top_of_all, level);
      if (!extra) high = std::max(high, level);
      if (!extra || !character.HasSkeleton()) low = std::min(low, level);
    }
  }
  if (high == -kInfinity) high = top_of_all;
  constexpr double kRounding = 1e-9;  // All that is left of a body that is scaled to nothing.
  return high - low > kRounding * std::abs(high) ? std::optional(high - low) : std::nullopt;
}

}  // namespace

BodyAxes MeasureAxes(const Skeleton& skeleton, const RoleMap& roles) {
  Vec3 across;
  for (const Role left : {kLeftUpperLeg, kLeftUpperArm}) {
    if (Between(skeleton, roles, left))
      across += skeleton.At(roles[left]) - skeleton.At(roles[OnSide(left, Side::kRight)]);
  }
  std::optional<Vec3> top = Between(skeleton, roles, kLeftUpperArm), bottom = Between(skeleton, roles, kLeftFoot);
  if (!top && roles.Has(kHead)) top = skeleton.At(roles[kHead]);
  if (!bottom && roles.Has(kHips)) bottom = skeleton.At(roles[kHips]);
  if (!top || !bottom || SquaredLength(Cross(across, *top - *bottom)) == 0) return {};

  BodyAxes axes{.up = Snapped(Rejected(*top - *bottom, Normalized(across)), kUprightDegrees)};
  axes.left = Normalized(Rejected(Snapped(Rejected(across, axes.up), kSquareDegrees), axes.up));
  axes.forward = Cross(axes.left, axes.up);
  // In a mirror image, the bones that are named left lie on the right.
  const std::optional<Vec3> toes = Between(skeleton, roles, kLeftToes);
  if (toes && Dot(Normalized(Rejected(*toes - *bottom, axes.up)), axes.forward) < -0.5 && roles.Has(kLeftFoot)) {
    axes.forward = -axes.forward;
  }
  return axes;
}

Facing MeasureFacing(const Character& character, const RoleMap& roles) {
  const bool has_legs = Between(character.skeleton, roles, kLeftUpperLeg).has_value();
  if (!has_legs && !Between(character.skeleton, roles, kLeftUpperArm)) return {};
  const BodyAxes axes = MeasureAxes(character.skeleton, roles);
  const Vec3 up = NearestAxis(axes.up);
  const Vec3 feet = FootDirection(character, roles, Side::kLeft) + FootDirection(character, roles, Side::kRight);
  // Feet that point straight down, such as hooves, say nothing.
  const bool by_feet = Length(Rejected(feet, up)) > 0.2 * Length(feet);
  return {.forward = NearestAxis(Rejected(by_feet ? feet : axes.forward, up)), .up = up, .by = Evidence::kShape};
}

Vec3 TipOf(const Character& character, int node) {
  const Skeleton& skeleton = character.skeleton;
  const Vec3& joint = skeleton.At(node);
  const Vec3 before = skeleton.parents[node] == kNone ? joint : skeleton.At(skeleton.parents[node]);
  const Vec3 onward = Normalized(joint - before);
  double reach = 0;
  ForFleshOf(character, node, [&](const Vec3& position) { reach = std::max(reach, Dot(position - joint, onward)); });
  if (reach <= 0) return joint + 0.8 * (joint - before);
  // The last bone may bend away from the one before it, so the tip is the middle of the far end of its flesh.
  Box end;
  ForFleshOf(character, node, [&](const Vec3& position) {
    if (Dot(position - joint, onward) >= 0.8 * reach) end.Add(position);
  });
  const Vec3 direction = Normalized(end.Centre() - joint);
  return joint + reach / std::max(0.5, Dot(direction, onward)) * direction;
}

std::optional<HandAxes> MeasureHand(const Character& character, const RoleMap& roles, Side side) {
  const Skeleton& skeleton = character.skeleton;
  std::vector<Vec3> knuckles;
  for (const Finger finger : std::span(kFingers).subspan(1)) {
    if (roles.Has(FingerRole(side, finger, 0))) knuckles.push_back(skeleton.At(roles[FingerRole(side, finger, 0)]));
  }
  const int hand = roles[OnSide(kLeftHand, side)], thumb = LastBone(roles, side, Finger::kThumb);
  if (hand == kNone || knuckles.empty() || (thumb == kNone && knuckles.size() < 2)) return std::nullopt;
  const int middle = roles[FingerRole(side, Finger::kMiddle, 0)];
  const Vec3 knuckle = middle == kNone ? knuckles[(knuckles.size() - 1) / 2] : skeleton.At(middle);
  HandAxes axes{.along = Normalized(knuckle - skeleton.At(hand))};

  // A thumb may lie beside the palm or hang under it, so the row of knuckles says more of the palm's plane.
  const Vec3 to_thumb = thumb == kNone ? Vec3() : TipOf(character, thumb) - knuckle;
  const Vec3 thumb_side =
      Normalized(Rejected(knuckles.size() > 1 ? knuckles.front() - knuckles.back() : to_thumb, axes.along));
  if (SquaredLength(thumb_side) == 0 || SquaredLength(axes.along) == 0) return std::nullopt;
  const BodyAxes body = MeasureAxes(skeleton, roles);
  const bool mirror_image = Dot(Cross(body.up, body.forward), body.left) < 0;
  axes.palm = ((side == Side::kLeft) != mirror_image ? 1 : -1) * Cross(axes.along, thumb_side);
  axes.curl = Cross(axes.along, axes.palm);
  const Vec3 normal = Normalized(Cross(axes.along, to_thumb));
  axes.thumb_normal = Dot(normal, axes.curl) < 0 ? -normal : normal;
  if (const int root = roles[FingerRole(side, Finger::kThumb, 0)]; thumb != kNone) {
    const Vec3 base = skeleton.At(root == kNone ? thumb : root);
    const Vec3 over_palm = knuckles.back() + 0.5 * Distance(knuckle, skeleton.At(hand)) * axes.palm;
    axes.thumb_curl = Normalized(Cross(knuckle + to_thumb - base, over_palm - base));
  }
  return axes;
}

Vec3 BoneDirection(const Character& character, const RoleMap& roles, Role role) {
  const Skeleton& skeleton = character.skeleton;
  const Vec3& joint = skeleton.At(roles[role]);
  const Role left = OnSide(role, Side::kLeft);
  if (left == kHead) return MeasureAxes(skeleton, roles).up;
  if (left == kLeftEye || left == kJaw) return MeasureAxes(skeleton, roles).forward;
  if (const std::optional<HandAxes> hand =
          left == kLeftHand ? MeasureHand(character, roles, *SideOf(role)) : std::nullopt) {
    return hand->along;
  }
  for (const Role next : kAllRoles) {
    const bool follows = roles.Has(next) && roles.Above(next) == role && SideOf(next) == SideOf(role);
    if (follows && skeleton.At(roles[next]) != joint) return Normalized(skeleton.At(roles[next]) - joint);
  }
  const Vec3 direction = Normalized(TipOf(character, roles[role]) - joint);
  return direction == Vec3() ? MeasureAxes(skeleton, roles).up : direction;
}

double MetresPerUnit(double height) {
  if (height >= 500) return 0.001;
  if (height >= 40) return 0.01;
  if (height >= 8) return 0.1;
  return height < 0.04 ? 100 : 1;  // A body in metres, under an armature that was scaled from centimetres.
}

Proportions MeasureProportions(const Character& character, const RoleMap& roles, std::span<const SurfaceLabel> labels,
                               const Vec3& up) {
  const Skeleton& skeleton = character.skeleton;
  Proportions sizes{.height = Height(character, labels, up)};
  if (Between(skeleton, roles, kLeftUpperArm)) {
    sizes.shoulder_width = Distance(skeleton.At(roles[kLeftUpperArm]), skeleton.At(roles[kRightUpperArm]));
  }
  for (const Side side : kSides) {
    const int index = static_cast<int>(side);
    sizes.arm_reach[index] = LimbLength(skeleton, roles, side, kLeftUpperArm, kLeftLowerArm, kLeftHand);
    sizes.leg_length[index] = LimbLength(skeleton, roles, side, kLeftUpperLeg, kLeftLowerLeg, kLeftFoot);
    sizes.hands[index] = MeasureHand(character, roles, side);
  }
  return sizes;
}

}  // namespace vix::rig
