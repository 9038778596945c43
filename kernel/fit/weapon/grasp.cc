#include "kernel/fit/weapon/grasp.h"

#include <algorithm>
#include <span>

#include "kernel/base/portable_math.h"
#include "kernel/base/rejection.h"
#include "kernel/fit/weapon/settle.h"

namespace vix::fit::hold {
namespace {

using rig::Puppet;

struct Range {
  double least, most;  // Degrees from straight.
};

// What joints can do, from the hand outward.
constexpr std::array<Range, 3> kFingerRanges = {{{-10, 85}, {0, 100}, {0, 70}}};
constexpr std::array<Range, 3> kTriggerRanges = {{{-20, 20}, {0, 12}, {0, 8}}};
constexpr std::array<Range, 3> kThumbRanges = {{{-15, 80}, {0, 45}, {0, 55}}};

constexpr double kThumbSwingDegrees = 45, kFingerSwingDegrees = 5;  // To either side.
constexpr double kGiveDegrees = 10;  // By which the weapon can press a joint back past its range.

constexpr double kStepDegrees = 5;  // A fingertip moves by less than its own thickness.
constexpr int kHalvings = 5;
constexpr double kLeanShare = 0.3;
constexpr double kSplayKept = 0.25;  // Fingers draw together as they close.

Vec3 DirectionOf(const Phalanx& bone, const Puppet& puppet) {
  return Turned(puppet.TurnOf(bone.role), Normalized(bone.end - bone.joint));
}

double AngleAbout(const Vec3& axis, const Vec3& from, const Vec3& to) {
  return Atan2(Dot(Cross(from, to), axis), Dot(Rejected(from, axis), to));
}

// Some bones of a finger, swinging as one about a joint.
class Swing {
 public:
  Swing(std::span<const Phalanx> bones, const Vec3& joint, const Vec3& axis, const Puppet& puppet)
      : joint_(joint), axis_(axis) {
    for (const Phalanx& bone : bones) {
      const auto offset = [&](const Vec3& p) { return puppet.Carried(bone.role, p) - joint; };
      feelers_.push_back({offset(Lerp(bone.joint, bone.end, 0.4)), offset(bone.end)});
      // Only the side that leads stops a finger: one that brushes a trigger guard slides past it.
      const Vec3 leading = Cross(axis, DirectionOf(bone, puppet));
      for (const auto& [centre, skin] : bone.spokes) {
        const Segment spoke = {offset(centre), offset(skin)};
        if (Dot(Normalized(spoke[1] - spoke[0]), leading) > 0.4) feelers_.push_back(spoke);
      }
    }
  }

  bool Touches(const PlacedWeapon& weapon, double degrees) const {
    const Quaternion turn = TurnAbout(axis_, Radians(degrees));
    const auto at = [&](const Vec3& offset) { return joint_ + Turned(turn, offset); };
    return std::ranges::any_of(feelers_,
                               [&](const Segment& s) { return weapon.Meets(at(s[0]), at(s[1])).has_value(); }) ||
           weapon.Contains(at(feelers_.front()[1]));
  }

  // The angle at which it comes to rest on the weapon; the range's end if it meets nothing, and none if it is never
  // free. The search runs from closed to open, since a finger curls past a magazine that a straight one would hit.
  std::optional<double> Rest(const PlacedWeapon& weapon, const Range& range) const {
    std::optional<double> touching;
    const int steps = static_cast<int>(std::ceil((range.most - range.least) / kStepDegrees));
    for (int step = 0; step <= steps; ++step) {
      double free = range.most - (range.most - range.least) * step / steps;
      if (Touches(weapon, free)) {
        touching = free;
      } else if (touching) {
        for (int i = 0; i < kHalvings; ++i) {
          const double middle = (free + *touching) / 2;
          (Touches(weapon, middle) ? *touching : free) = middle;
        }
        return touching;
      }
    }
    return touching && Touches(weapon, range.most) ? std::nullopt : std::optional(range.most);
  }

 private:
  Vec3 joint_, axis_;
  std::vector<Segment> feelers_;  // From the joint.
};

class Closer {
 public:
  Closer(const HandShape& hand, const Seat& seat, const PlacedWeapon& weapon, Puppet& puppet)
      : seat_(seat),
        weapon_(weapon),
        puppet_(puppet),
        along_(Turned(puppet.TurnOf(hand.role), hand.along)),
        palm_(Turned(puppet.TurnOf(hand.role), hand.palm)),
        handle_(Turned(puppet.TurnOf(hand.role), seat.axis)) {}

  void CloseFinger(const Digit& digit, bool on_trigger) {
    const Vec3 curl = Cross(along_, palm_);
    for (const Phalanx& bone : digit.bones) {
      puppet_.Turn(bone.role, curl, -AngleAbout(curl, along_, DirectionOf(bone, puppet_)));
    }
    const Phalanx &first = digit.bones.front(), &last = digit.bones.back();
    const Vec3 line = puppet_.Carried(last.role, last.end) - puppet_.At(first.role);
    puppet_.Turn(first.role, palm_, -(1 - kSplayKept) * AngleAbout(palm_, along_, line));
    // On a slanting grip, the others lean toward square with it, which takes them under the trigger guard.
    if (seat_.style == GripStyle::kTrigger && !on_trigger) {
      puppet_.Turn(first.role, palm_, kLeanShare * AngleAbout(palm_, along_, Rejected(along_, handle_)));
    }
    for (size_t i = 0; i < digit.bones.size(); ++i) {
      const std::span<const Phalanx> rest = std::span(digit.bones).subspan(i);
      Close(on_trigger ? rest : rest.first(1), curl, (on_trigger ? kTriggerRanges : kFingerRanges)[i]);
    }
  }

  // Straight, it is stood out of the palm and lowered onto the handle; then its joints close.
  void CloseThumb(const Digit& digit) {
    const std::span<const Phalanx> bones = digit.bones;
    for (size_t i = 1; i < bones.size(); ++i) {
      puppet_.Turn(bones[i].role, TurnBetween(DirectionOf(bones[i], puppet_), DirectionOf(bones[0], puppet_)));
    }
    // Leaning along the handle is easiest, but a gun's body may be there. The lean that closes furthest wins.
    const double easiest = seat_.style == GripStyle::kCradle ? 40 : 15;
    double best_lean = easiest, best = -kInfinity;
    for (const double more : {0, -12, 12, -24, -36}) {
      Puppet trial = puppet_;
      const Vec3 axis = StandThumb(bones[0], easiest + more, trial);
      const Swing swing(bones.subspan(bones.size() > 1 ? 1 : 0), trial.At(bones[0].role), axis, trial);
      const double closed = swing.Rest(weapon_, kThumbRanges[0]).value_or(-180);
      const double merit = (closed == kThumbRanges[0].most ? 0 : closed) - 0.6 * std::abs(more);
      if (merit > best) best = merit, best_lean = easiest + more;
    }
    const Vec3 axis = StandThumb(bones[0], best_lean, puppet_);
    Close(bones[0], bones.subspan(bones.size() > 1 ? 1 : 0), axis, kThumbRanges[0]);
    for (size_t i = 1; i < bones.size(); ++i) Close(bones.subspan(i, 1), axis, kThumbRanges[i]);
  }

  // Of the finger that was closed last.
  void SettleFinger(const Digit& digit, double width, bool on_trigger, const Flesh& flesh) {
    const Phalanx& root = digit.bones.front();
    const double swing = Radians(digit.finger == rig::Finger::kThumb ? kThumbSwingDegrees : kFingerSwingDegrees);
    const Vec3 sideways = Normalized(Cross(freedoms_.front().axis, DirectionOf(root, puppet_)));
    freedoms_.insert(freedoms_.begin(), {root.role, sideways, -swing, swing});
    Settle(digit, width, !on_trigger, flesh, weapon_, freedoms_, puppet_);
    for (size_t i = 1; i < freedoms_.size(); ++i)
      bends[bends.size() - freedoms_.size() + i].bend += freedoms_[i].turned;
    freedoms_.clear();
  }

  std::vector<FingerBend> bends;

 private:
  // Returns the axis that it closes about.
  Vec3 StandThumb(const Phalanx& root, double lean_degrees, Puppet& puppet) const {
    const Vec3 lean = Sin(Radians(lean_degrees)) / Cos(Radians(lean_degrees)) * handle_;
    const Vec3 open = palm_ + lean, shut = Normalized(Rejected(along_, handle_)) + lean;
    // By way of the middle of its swing, so that it twists no more than if it had gone straight there.
    puppet.Turn(root.role, TurnBetween(DirectionOf(root, puppet), open + shut));
    puppet.Turn(root.role, TurnBetween(open + shut, open));
    return Normalized(Cross(open, shut));
  }

  void Close(const Phalanx& bone, std::span<const Phalanx> feeling, const Vec3& axis, const Range& range) {
    const Swing swing(feeling, puppet_.At(bone.role), axis, puppet_);
    const double bend = Radians(swing.Rest(weapon_, range).value_or(std::max(range.least, 0.0)));
    puppet_.Turn(bone.role, axis, bend);
    bends.push_back({bone.role, bend});
    freedoms_.push_back({bone.role, axis, Radians(range.least - kGiveDegrees) - bend, Radians(range.most) - bend});
  }
  void Close(std::span<const Phalanx> bones, const Vec3& axis, const Range& range) {
    Close(bones[0], bones, axis, range);
  }

  const Seat& seat_;
  const PlacedWeapon& weapon_;
  Puppet& puppet_;
  Vec3 along_, palm_, handle_;
  std::vector<Freedom> freedoms_;  // Of the finger that is being closed.
};

}  // namespace

std::vector<FingerBend> CloseHand(const HandShape& hand, const Seat& seat, const Flesh& flesh,
                                  const PlacedWeapon& weapon, Puppet& puppet) {
  Closer closer(hand, seat, weapon, puppet);
  for (const Digit& digit : hand.digits) {
    const bool on_trigger = IsOnTrigger(hand, digit, seat.style);
    if (digit.finger == rig::Finger::kThumb) {
      closer.CloseThumb(digit);
    } else {
      closer.CloseFinger(digit, on_trigger);
    }
    closer.SettleFinger(digit, hand.finger_width, on_trigger, flesh);
  }
  return closer.bends;
}

bool IsOnTrigger(const HandShape& hand, const Digit& digit, GripStyle style) {
  // The one finger of a mitten has to hold the grip.
  return style == GripStyle::kTrigger && digit.finger == rig::Finger::kIndex && &digit != &hand.digits.back();
}

}  // namespace vix::fit::hold
