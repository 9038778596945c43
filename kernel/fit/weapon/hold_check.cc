#include "kernel/fit/weapon/hold_check.h"

#include <algorithm>
#include <set>
#include <utility>

#include "kernel/base/portable_math.h"
#include "kernel/fit/weapon/butt.h"
#include "kernel/rig/motion/recorder.h"
#include "kernel/scene/decompose.h"
#include "kernel/scene/pose.h"
#include "kernel/spatial/closest_point.h"

namespace vix::fit {
namespace hold {
namespace {

using enum rig::Role;
using rig::Role;

class Checker {
 public:
  Checker(const Wearer& wearer, const rig::Character& posed, const PlacedWeapon& weapon)
      : wearer_(wearer), posed_(posed), weapon_(weapon), flesh_(wearer), trunk_(Skin(flesh_.Trunk())) {}

  Vec3 At(Role role) const { return posed_.skeleton.At(wearer_.sidecar.roles[role]); }

  HandFigures Hand(const HoldingHand& hand) const {
    const HandShape& shape = hand.shape;
    const Vec3 shoulder = At(OnSide(kLeftUpperArm, shape.side)), elbow = At(OnSide(kLeftLowerArm, shape.side));
    const Vec3 wrist = At(shape.role), along = Carry(shape.role).Direction(shape.along);
    const SurfacePoint& palm = hand.seat.palm;
    HandFigures figures{.palm = palm.face == kNone
                                    ? Carry(shape.role).Point(palm.position)
                                    : Followed(wearer_.character.mesh, posed_.mesh, palm.face, palm.position),
                        .wrist_bend = Angle(wrist - elbow, along),
                        .elbow_bend = Angle(elbow - shoulder, wrist - elbow),
                        .arm_in_trunk = trunk_.AnyHit(elbow, Normalized(wrist - elbow), Distance(elbow, wrist))};
    figures.palm_gap = weapon_.SignedDistanceTo(figures.palm);
    for (const Digit& digit : shape.digits) {
      const Role from = digit.bones[digit.bones.size() > 1 ? 1 : 0].role, last = digit.bones.back().role;
      const double gap =
          Gap(Skin(flesh_.Faces([&](Role role) { return from <= role && role <= last; })), shape.finger_width / 3);
      if (gap == kInfinity) continue;  // Its bones move no skin.
      const Vec3 tip = Carry(last).Direction(digit.bones.back().end - digit.bones.back().joint);
      const double curl = Atan2(Dot(tip, Carry(shape.role).Direction(shape.palm)), Dot(tip, along));
      const bool past_half_turn = digit.finger != rig::Finger::kThumb && curl < -kPi / 3;
      figures.fingers.push_back(
          {digit.finger, IsOnTrigger(shape, digit, hand.seat.style), gap, past_half_turn ? curl + 2 * kPi : curl});
    }
    return figures;
  }

  double StockGap(const std::vector<Vec3>& plate, rig::Side side) const {
    const TriangleTree arm(Skin(flesh_.Faces(OnSide(kLeftUpperArm, side))));
    double gap = kInfinity;
    for (const Vec3& point : plate) {
      const Vec3 p = weapon_.placing.Point(point);
      gap = std::min({gap, trunk_.Closest(p).distance, arm.Closest(p).distance});
    }
    return gap;
  }

  double HeadDepth() const { return DepthIn(TriangleTree(Skin(flesh_.Head()))); }
  double TrunkDepth() const { return DepthIn(trunk_); }

 private:
  TriangleMesh Skin(const std::vector<int>& faces) const { return Excerpt(posed_.mesh, faces); }

  Transform Carry(Role role) const {
    const int node = wearer_.sidecar.roles[role];
    return posed_.skeleton.world[node] * InverseOrIdentity(wearer_.character.skeleton.world[node]);
  }

  // The least signed distance to the weapon, over points on the faces about `spacing` apart.
  double Gap(const TriangleMesh& skin, double spacing) const {
    constexpr double kMostCuts = 8;
    double gap = kInfinity;
    const auto measure = [&](const Vec3& p) {
      const double distance = weapon_.DistanceTo(p);
      gap = std::min(gap, -distance < gap && weapon_.Contains(p) ? -distance : distance);
    };
    std::ranges::for_each(skin.positions, measure);
    for (int face = 0; face < skin.faces.size(); ++face) {
      const Vec3 &a = skin.Corner(face, 0), &b = skin.Corner(face, 1), &c = skin.Corner(face, 2);
      const double longest = std::max({Distance(a, b), Distance(b, c), Distance(c, a)});
      const int cuts = static_cast<int>(std::min(longest / spacing, kMostCuts));
      for (int i = 0; i < cuts; ++i) {
        for (int j = i == 0 ? 1 : 0; j < cuts && i + j <= cuts; ++j) measure(a + (i * (b - a) + j * (c - a)) / cuts);
      }
    }
    return gap;
  }

  // Of the weapon's edges that cross the skin: how far the part behind the skin gets from it.
  double DepthIn(const TriangleTree& skin) const {
    const TriangleMesh& mesh = weapon_.surface.tree.mesh();
    double depth = 0;
    for (int face = 0; face < mesh.faces.size(); ++face) {
      for (const int corner : {0, 1, 2}) {
        const Vec3 from = weapon_.placing.Point(mesh.Corner(face, corner));
        const Vec3 to = weapon_.placing.Point(mesh.Corner(face, (corner + 1) % 3)), line = Normalized(to - from);
        const std::optional<SurfacePoint> in =
            from == to ? std::nullopt : skin.FirstHit(from, line, Distance(from, to));
        if (!in || Dot(skin.mesh().AreaVector(in->face), line) >= 0) continue;
        const Vec3 past = Lerp(in->position, to, 1e-3);
        const std::optional<SurfacePoint> out = skin.FirstHit(past, line, Distance(past, to));
        depth = std::max(depth, skin.Closest(out ? Lerp(past, out->position, 0.5) : to).distance);
      }
    }
    return depth;
  }

  const Wearer& wearer_;
  const rig::Character& posed_;
  const PlacedWeapon& weapon_;
  const Flesh flesh_;
  const TriangleTree trunk_;
};

// The elbows have changed sides, or one forearm's bone lies within the other's flesh.
bool ArmsCross(const Checker& checker, const WeaponHold& held) {
  const HandShape &first = held.hands[0].shape, &support = held.hands[1].shape;
  const Vec3 elbow = checker.At(OnSide(kLeftLowerArm, first.side)),
             other = checker.At(OnSide(kLeftLowerArm, support.side));
  constexpr int kSteps = 16;
  for (int step = 0; step <= kSteps; ++step) {
    const Vec3 p = Lerp(elbow, checker.At(first.role), static_cast<double>(step) / kSteps);
    if (Distance(p, ClosestOnSegment(p, other, checker.At(support.role))) < 1.5 * first.finger_width) return true;
  }
  return Dot(other - elbow, held.frame.inward) <= 0;
}

}  // namespace
}  // namespace hold

HoldFigures CheckHold(const Wearer& wearer, const hold::WeaponSurface& surface, const WeaponAnatomy& anatomy,
                      const WeaponHold& held, const Clip& clip) {
  Scene scene{.nodes = wearer.scene.nodes,
              .roots = wearer.scene.roots,
              .meshes = wearer.scene.meshes,
              .skins = wearer.scene.skins};
  Pose(scene, scene.clips[rig::AddClip(scene, clip)], 0);
  const rig::Character posed = rig::CharacterOf(scene);
  const hold::HandShape& first = held.hands.front().shape;
  const int bone = wearer.sidecar.roles[first.role];
  HoldFigures figures{.weapon = posed.skeleton.world[bone] * InverseOrIdentity(wearer.character.skeleton.world[bone]) *
                                held.Mount()};
  figures.aim_error = Angle(figures.weapon.Direction(anatomy.forward), held.pointing);

  const TransformParts parts = PartsWithoutShear(figures.weapon);
  const hold::PlacedWeapon weapon{surface, {parts.rotation, parts.scale.x, parts.translation}};
  const hold::Checker checker(wearer, posed, weapon);
  for (const HoldingHand& hand : held.hands) figures.hands.push_back(checker.Hand(hand));
  if (held.shouldered) {
    figures.stock_gap = checker.StockGap(hold::ButtPlate(surface, anatomy), first.side);
    figures.stock_middle_gap = checker.StockGap({*anatomy.stock}, first.side);
  }
  figures.arms_crossed = held.hands.size() > 1 && hold::ArmsCross(checker, held);
  figures.head_depth = checker.HeadDepth();
  figures.trunk_depth = checker.TrunkDepth();
  return figures;
}

Clip ClipOf(const Scene& scene, const WeaponHold& held) {
  rig::Recorder recorder;
  // Two keys, since some players skip a clip of no length.
  for (const double seconds : {0, 1}) recorder.Add(seconds, held.pose);
  Clip clip = std::move(recorder).Finish(scene, "hold");
  // A clip can hide a node only by its scale.
  for (const int node : held.put_away) {
    clip.tracks.push_back({.node = node, .property = Property::kScale, .times = {0}, .values = {0, 0, 0}});
  }
  return clip;
}

void KeepPose(const Wearer& wearer, Clip& clip) {
  std::set<std::pair<int, Property>> keyed;
  for (const Track& track : clip.tracks) keyed.emplace(track.node, track.property);
  for (int node = 0; std::cmp_less(node, wearer.rest_world.size()); ++node) {
    if (wearer.character.skeleton.world[node] == wearer.rest_world[node]) continue;
    const auto keep = [&](Property property, std::span<const double> value) {
      if (keyed.contains({node, property})) return;
      Track track{.node = node, .property = property, .times = {0}, .width = static_cast<int>(value.size())};
      for (const double number : value) track.values.push_back(static_cast<float>(number));
      clip.tracks.push_back(std::move(track));
    };
    const TransformParts parts = rig::PartsOf(wearer.scene.nodes[node]);
    keep(Property::kTranslation, std::array{parts.translation.x, parts.translation.y, parts.translation.z});
    keep(Property::kRotation, parts.rotation);
    keep(Property::kScale, std::array{parts.scale.x, parts.scale.y, parts.scale.z});
  }
}

}  // namespace vix::fit
