#include "kernel/fit/weapon/hold.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "kernel/base/portable_math.h"
#include "kernel/fit/weapon/butt.h"
#include "kernel/scene/decompose.h"
#include "kernel/spatial/closest_point.h"

namespace vix::fit {
namespace hold {
namespace {

using enum rig::Role;
using rig::Puppet;
using rig::Role;
using rig::Side;

// In degrees. A rifleman stands bladed, which brings the support shoulder forward; further only if nothing else
// reaches.
constexpr std::array kRifleBlades = {44.0, 53.0, 62.0};
constexpr std::array kTwoHandBlades = {15.0, 38.0};
constexpr std::array kStocklessBlades = {38.0, 53.0};
constexpr std::array kOneHandBlades = {-15.0};
constexpr double kSupportProtraction = 22, kFirstProtraction = 12;
constexpr double kGuardDegrees = 45;  // A blade rises from the hand to cover the head.
// Down and over toward the stock, as far as there is room.
constexpr std::array<HeadLay, 7> kHeadLays = {{{24, 14}, {16, 12}, {8, 10}, {0, 7}, {0, 0}, {0, -10}, {0, -20}}};
constexpr double kMostPalmGap = 0.07;   // Of the palm's length.
constexpr double kShoulderReach = 0.7;  // Of the arm's length: how far from the joint the butt may find skin.
constexpr double kButtPress = 0.012;    // How far the shoulder gives under the butt, as a share of the arm's length.

// The hollow inside the shoulder's joint, as shares of the shoulders' width: toward the neck, and down. The later
// places are for a head or a beard that leaves no room at the first.
constexpr std::array<Vec2, 6> kPockets = {
    {{0.12, -0.11}, {0.1, -0.05}, {0.05, 0}, {0, 0.08}, {-0.05, 0.18}, {-0.1, 0.3}}};

// The body's axes, carried by the head to where the wearer's pose has it.
rig::BodyAxes FaceOf(const Wearer& wearer) {
  rig::BodyAxes face = wearer.axes;
  const int head = wearer.sidecar.roles[kHead];
  if (head == kNone || wearer.rest_world.empty()) return face;
  const Transform carry = wearer.character.skeleton.world[head] * InverseOrIdentity(wearer.rest_world[head]);
  for (Vec3* axis : {&face.forward, &face.up, &face.left}) *axis = Normalized(carry.Direction(*axis));
  return face;
}

class Holder {
 public:
  Holder(const Wearer& wearer, const WeaponSurface& surface, const WeaponAnatomy& anatomy, const HoldOptions& options)
      : wearer_(wearer),
        surface_(surface),
        anatomy_(anatomy),
        options_(options),
        flesh_(wearer),
        rest_(wearer.scene, wearer.character, wearer.sidecar.roles),
        puppet_(rest_),
        first_arm_(OnSide(kLeftUpperArm, options.side)),
        other_arm_(OnSide(kLeftUpperArm, Other(options.side))),
        head_(flesh_.Head()),
        face_(FaceOf(wearer)) {
    const AimFrame& frame = hold_.frame = AimOf(wearer.axes, options.side, options.yaw, options.pitch);
    const double rise = anatomy.kind == WeaponKind::kMelee ? Radians(kGuardDegrees) : 0;
    hold_.pointing = Cos(rise) * frame.aim + Sin(rise) * frame.up;
    weapon_.turn =
        rig::TurnBetween(anatomy.forward, anatomy.up, hold_.pointing, Cos(rise) * frame.up - Sin(rise) * frame.aim);
    hold_.shouldered = anatomy.kind == WeaponKind::kGun && anatomy.stock && anatomy.handguard;
    if (hold_.shouldered) plate_ = ButtPlate(surface, anatomy);
    weapon_.scale = options.real_scale;
    hold_.hands.push_back({MeasureHandShape(wearer, flesh_, rest_, options.side)});
    if (anatomy.handguard) hold_.hands.push_back({MeasureHandShape(wearer, flesh_, rest_, Other(options.side))});
  }

  std::optional<WeaponHold> Run() && {
    std::span<const double> blades = kOneHandBlades;
    if (anatomy_.handguard) blades = anatomy_.kind == WeaponKind::kGun ? kStocklessBlades : kTwoHandBlades;
    if (hold_.shouldered) blades = kRifleBlades;
    constexpr int kMostRounds = 4;
    for (int round = 1;; ++round) {
      if (std::ranges::none_of(blades, [&](double blade) { return Stand(Radians(blade)); })) return std::nullopt;
      for (HoldingHand& hand : hold_.hands) {
        hand.fingers = CloseHand(hand.shape, hand.seat, flesh_, {surface_, weapon_}, puppet_);
      }
      if (round == kMostRounds || !FollowPalms()) break;
    }
    for (const HoldingHand& hand : hold_.hands) {
      std::ranges::copy(flesh_.PropsIn(hand.shape.side), std::back_inserter(hold_.put_away));
    }
    hold_.pose = puppet_.Nodes();
    return std::move(hold_);
  }

 private:
  // Where fingers' bones move the palm's skin too, closing them takes it off the handle. False if none has left.
  bool FollowPalms() {
    bool moved = false;
    for (HoldingHand& hand : hold_.hands) {
      const SurfacePoint& palm = hand.seat.palm;
      if (palm.face == kNone) continue;
      const Vec3 now = Followed(flesh_.Posed({palm.face}, rest_), flesh_.Posed({palm.face}, puppet_), 0, palm.position);
      const double gap = PlacedWeapon{surface_, weapon_}.SignedDistanceTo(now);
      if (gap < kMostPalmGap * hand.shape.length) continue;
      hand.sink += gap - kMostPalmGap * hand.shape.length / 2;
      moved = true;
    }
    return moved;
  }

  // Poses all but the fingers, if the arms reach.
  bool Stand(double blade) {
    const AimFrame& frame = hold_.frame;
    puppet_ = rest_;
    TurnTrunk(frame, options_.side, hold_.blade = blade, puppet_);
    TurnHead(face_, frame, {}, puppet_);
    Protract(frame, options_.side, Radians(kFirstProtraction), puppet_);
    if (anatomy_.handguard) {
      Protract(frame, Other(options_.side), Radians(kSupportProtraction), puppet_);
    } else {
      RelaxArm(frame, Other(options_.side), puppet_);
    }
    const TriangleTree trunk(flesh_.Posed(flesh_.Trunk(), puppet_));
    if (!hold_.shouldered) return HoldOut(trunk);
    // If the head is in the way at every pocket, any will do, and the check says so.
    return std::ranges::any_of(kPockets, [&](const Vec2& pocket) { return Shoulder(pocket, trunk) && LayHead(); }) ||
           Shoulder(kPockets[1], trunk);
  }

  // Before the body, or beside it if what lies behind the grip would be in the trunk.
  bool HoldOut(const TriangleTree& trunk) {
    const double first = anatomy_.handguard ? 0.4 : 0.12;
    const double behind = anatomy_.length - Dot(anatomy_.muzzle - anatomy_.grip.centre, anatomy_.forward);
    for (const double less : {0.0, 0.2, 0.4, 0.6}) {
      if (!TakeHold(HeldOut(first - less), trunk)) continue;
      const bool clear = !trunk.AnyHit(weapon_.Point(anatomy_.grip.centre), -hold_.pointing, behind * weapon_.scale);
      if (clear && !Touches(trunk.mesh())) return true;
    }
    return TakeHold(HeldOut(first), trunk);
  }

  // Where the first wrist goes when no stock decides it. `inward` is a share of the way to the other shoulder.
  Vec3 HeldOut(double inward) const {
    const AimFrame& frame = hold_.frame;
    const Vec3 shoulder = puppet_.At(first_arm_);
    const double arm = puppet_.LimbLength(first_arm_);
    const double across = inward * Dot(puppet_.At(other_arm_) - shoulder, frame.inward);
    const Vec3 start = shoulder + across * frame.inward;
    if (anatomy_.kind == WeaponKind::kMelee) return start + arm * (0.64 * frame.aim - 0.42 * frame.up);
    if (!anatomy_.handguard) return shoulder + kEasyReach * arm * Normalized(start - shoulder + arm * frame.aim);
    const double apart = options_.real_scale * Dot(anatomy_.handguard->centre - anatomy_.grip.centre, anatomy_.forward);
    return start + std::clamp(0.85 * arm - apart, 0.4 * arm, 0.85 * arm) * frame.aim - 0.15 * arm * frame.up;
  }

  // The arm's pose moves the skin that the butt rests on, and the butt's place moves the arm, so they take turns.
  bool Shoulder(const Vec2& pocket, const TriangleTree& trunk) {
    constexpr int kRounds = 5;
    const Vec3 joint = puppet_.At(first_arm_), across = puppet_.At(other_arm_) - joint;
    Vec3 inside = joint + pocket.x * across - pocket.y * Length(across) * hold_.frame.up;
    const double reach = kShoulderReach * puppet_.LimbLength(first_arm_);
    std::vector<int> faces = flesh_.Faces(
        [&](Role role) { return role <= kNeck || role == first_arm_ || role == OnSide(kLeftShoulder, options_.side); });
    const TriangleMesh whole = flesh_.Posed(faces, puppet_);
    faces.clear();
    for (int face = 0; face < whole.faces.size(); ++face) {
      const Vec3 near = ClosestOnTriangle(joint, whole.Corner(face, 0), whole.Corner(face, 1), whole.Corner(face, 2));
      if (Distance(near, joint) < reach) faces.push_back(whole.Region(face));
    }
    bool reached = false;
    Vec3 butt;
    for (int round = 0; round < kRounds; ++round) {
      const TriangleTree skin(flesh_.Posed(faces, puppet_));
      // Once the arm is up, the hollow of the shoulder can be felt for.
      if (round == 1 && &pocket == &kPockets.front()) inside = Hollow(inside, Length(across), skin);
      const Vec3 next = ButtBefore(inside, skin);
      // They could go back and forth for ever, so the last rounds only move the butt out.
      if (round > 2 && Dot(next - butt, hold_.frame.aim) <= 0) break;
      butt = next;
      reached = TakeHold(butt, trunk);
    }
    return reached;
  }

  // Where the middle of the butt is when the plate rests on the skin, on the line of aim through `inside`.
  Vec3 ButtBefore(const Vec3& inside, const TriangleTree& skin) const {
    const double arm = puppet_.LimbLength(first_arm_);
    const std::optional<double> off =
        Standoff(plate_, weapon_.With(*anatomy_.stock, inside), hold_.frame.aim, skin, kShoulderReach * arm);
    if (off) return inside + (*off - kButtPress * arm) * hold_.frame.aim;
    return skin.mesh().faces.empty() ? inside : skin.Closest(inside).position;
  }

  // The place near `inside` where the plate lies closest and deepest. `width` is that of the shoulders.
  Vec3 Hollow(const Vec3& inside, double width, const TriangleTree& skin) const {
    const AimFrame& frame = hold_.frame;
    Vec3 best = inside;
    double least = kInfinity;
    for (const double inward : {0.0, -0.03, -0.06, -0.09, -0.12, 0.03}) {
      for (const double up : {0.0, -0.04, -0.08, -0.12}) {
        const Vec3 place = inside + width * (inward * frame.inward + up * frame.up), butt = ButtBefore(place, skin);
        const double cost =
            skin.Closest(butt).distance + 0.3 * Dot(butt - inside, frame.aim) + 0.1 * Distance(place, inside);
        if (cost < least) least = cost, best = place;
      }
    }
    return best;
  }

  // `anchor` is for the butt of a shouldered gun, and else for the first wrist.
  void Place(const Vec3& anchor, double scale, double separation) {
    weapon_.scale = scale * options_.real_scale;
    for (HoldingHand& hand : hold_.hands) {
      const bool first = &hand == &hold_.hands.front();
      Handle handle = first ? anatomy_.grip : *anatomy_.handguard;
      const GripStyle style = StyleOf(anatomy_, handle, first);
      const double back = (1 - separation) * Dot(handle.centre - anatomy_.grip.centre, anatomy_.forward);
      handle.centre -= back * anatomy_.forward;
      hand.seat = SeatIn(hand.shape, surface_, anatomy_, handle, style, weapon_.scale);
      hand.seat.placing.shift -= hand.sink * hand.shape.palm;
    }
    const HoldingHand& first = hold_.hands.front();
    weapon_ = weapon_.With(hold_.shouldered ? *anatomy_.stock : first.seat.placing.InFile(first.shape.wrist), anchor);
  }

  double ShareOfArm(const HoldingHand& hand) const {
    const Role arm = OnSide(kLeftUpperArm, hand.shape.side);
    return Distance(WristOn(weapon_, hand.shape, hand.seat), puppet_.At(arm)) / puppet_.LimbLength(arm);
  }

  bool TakeHold(const Vec3& anchor, const TriangleTree& trunk) {
    const std::optional<ReachChoice> reach = ChooseReach([&](double scale, double separation) {
      if (!anatomy_.handguard) return 0.0;
      Place(anchor, scale, separation);
      return std::max(ShareOfArm(hold_.hands[1]), hold_.shouldered ? ShareOfArm(hold_.hands[0]) : 0);
    });
    hold_.reach = reach.value_or(ReachChoice{ReachRegime::kStraightArm, kLeastScale, kLeastSeparation});
    Place(anchor, hold_.reach.scale, hold_.reach.separation);
    for (const HoldingHand& hand : hold_.hands) {
      PutHandOn(weapon_, hand.shape, hand.seat, hold_.frame, &hand == &hold_.hands.front(), trunk, puppet_);
    }
    return reach && ShareOfArm(hold_.hands.front()) <= 1;
  }

  bool Touches(const TriangleMesh& skin) const {
    const PlacedWeapon weapon{surface_, weapon_};
    for (int face = 0; face < skin.faces.size(); ++face) {
      for (const int corner : {0, 1, 2}) {
        if (weapon.Meets(skin.Corner(face, corner), skin.Corner(face, (corner + 1) % 3))) return true;
      }
    }
    return false;
  }

  // Lays the head as far toward the stock as it goes without touching. False if it touches at every tilt.
  bool LayHead() {
    return std::ranges::any_of(kHeadLays, [&](const HeadLay& lay) {
      Puppet trial = puppet_;
      TurnHead(face_, hold_.frame, lay, trial);
      if (Touches(flesh_.Posed(head_, trial))) return false;
      puppet_ = trial;
      return true;
    });
  }

  const Wearer& wearer_;
  const WeaponSurface& surface_;
  const WeaponAnatomy& anatomy_;
  const HoldOptions& options_;
  const Flesh flesh_;
  const Puppet rest_;
  Puppet puppet_;
  const Role first_arm_, other_arm_;
  const std::vector<int> head_;
  const rig::BodyAxes face_;
  std::vector<Vec3> plate_;
  Placing weapon_;  // In the pose.
  WeaponHold hold_;
};

absl::Status CheckArms(const Wearer& wearer, Side first, bool both) {
  const rig::RoleMap& roles = wearer.sidecar.roles;
  for (const Side side : {first, Other(first)}) {
    const Role upper = OnSide(kLeftUpperArm, side);
    for (const Role role : {upper, Next(upper), Next(Next(upper))}) {
      if (role != upper && side != first && !both) break;  // The other shoulder says how the trunk stands.
      if (!roles.Has(role)) {
        return absl::FailedPreconditionError(absl::StrCat("has no bone for the role ", std::string(NameOf(role)),
                                                          ", which holding a weapon needs. Name one with --rig."));
      }
      const rig::Skeleton& skeleton = wearer.character.skeleton;
      if (role != upper && skeleton.At(roles[role]) == skeleton.At(roles[*ParentOf(role)])) {
        return absl::FailedPreconditionError(
            absl::StrCat("has a ", std::string(NameOf(*ParentOf(role))), " of no length."));
      }
    }
  }
  return absl::OkStatus();
}

}  // namespace
}  // namespace hold

absl::StatusOr<WeaponHold> HoldWeapon(const Wearer& wearer, const hold::WeaponSurface& surface,
                                      const WeaponAnatomy& anatomy, const HoldOptions& options) {
  if (absl::Status arms = hold::CheckArms(wearer, options.side, anatomy.handguard.has_value()); !arms.ok()) return arms;
  std::optional<WeaponHold> held = hold::Holder(wearer, surface, anatomy, options).Run();
  if (held) return *std::move(held);
  return absl::FailedPreconditionError(
      absl::StrCat("has arms too short for this weapon, even at ", 100 * kLeastScale,
                   "% of its size with the support hand slid back. Give a smaller --weapon-length, or --hands 1."));
}

}  // namespace vix::fit
