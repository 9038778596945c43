#include "kernel/rig/motion/stock_motions.h"

#include <string>

#include "kernel/base/easing.h"
#include "kernel/base/parallel.h"
#include "kernel/base/portable_math.h"
#include "kernel/base/rejection.h"
#include "kernel/rig/motion/physique.h"
#include "kernel/rig/motion/recorder.h"

namespace vix::rig {
namespace {

using enum Role;

constexpr double kKeysPerSecond = 30;

// Angles are in degrees, and lengths in legs' lengths.
struct LegPosture {
  double out = 0.01, ahead = 0, lift = 0;  // From under the thigh's joint.
  double pitch = 0;                        // The heel rises, or below zero the toes.
  double splay = 6;
};

struct ArmPosture {
  double swing = 0;   // Forward from hanging.
  double spread = 3;  // Beyond what clears the trunk.
  double elbow = 14;
  double grip = 0.2;  // 1 is a fist.
};

struct Posture {
  Vec3 pelvis{0, -0.008, 0};  // From standing straight, in body space.
  double hips_lean = 0, hips_yaw = 0, hips_tilt = 0;
  double chest_lean = 0, chest_yaw = 0;
  std::array<LegPosture, 2> legs;
  std::array<ArmPosture, 2> arms;
};

// Rises from 0 at `start` to 1 at `peak`, and is back at `end`.
double Swell(double phase, double start, double peak, double end) {
  return Ease(phase < peak ? (phase - start) / (peak - start) : (end - phase) / (end - peak));
}

// The heel strikes at phase 0.
LegPosture Stride(double phase) {
  constexpr double kStance = 0.6, kFront = 0.33, kBack = -0.4, kPace = (kBack - kFront) / kStance;
  LegPosture leg{.pitch =
                     48 * Swell(phase, 0.3, 0.66, 0.95) - 16 * (Ease(1 - phase / 0.12) + Ease((phase - 0.8) / 0.2))};
  if (phase < kStance) {
    leg.ahead = kFront + kPace * phase;
  } else {
    // The foot leaves and meets the ground at the ground's pace.
    const double t = (phase - kStance) / (1 - kStance);
    leg.ahead = kBack + (kFront - kBack) * Ease(t) + kPace * (1 - kStance) * t * (1 - t) * (1 - 2 * t);
    leg.lift = 0.05 * Swell(t, 0, 0.4, 1);
  }
  return leg;
}

Posture Walk(double phase) {
  const double wave = Cos(2 * kPi * phase), sway = Sin(2 * kPi * phase);
  return {.pelvis = {0.02 * sway, -0.028 - 0.02 * Cos(4 * kPi * (phase - 0.02)), 0},
          .hips_lean = 2,
          .hips_yaw = -6 * wave,
          .hips_tilt = 2.5 * sway,
          .chest_lean = 3,
          .chest_yaw = 5 * wave,
          .legs = {Stride(phase), Stride(phase < 0.5 ? phase + 0.5 : phase - 0.5)},
          .arms = {{{.swing = -4 - 20 * wave, .elbow = 24 - 11 * wave},
                    {.swing = -4 + 20 * wave, .elbow = 24 + 11 * wave}}}};
}

Posture Crouch(double phase) {
  const double w = Swell(phase, 0, 0.5, 1);
  const LegPosture leg{.out = 0.07, .splay = 16};
  const ArmPosture arm{.swing = 62 * w, .spread = 3 + 9 * w, .elbow = 14 + 46 * w};
  return {.pelvis = {0, -0.012 - 0.42 * w, -0.2 * w},
          .hips_lean = 22 * w,
          .chest_lean = 36 * w,
          .legs = {leg, leg},
          .arms = {arm, arm}};
}

Posture RaisedKnee(double phase) {
  const double w = Swell(phase, 0.08, 0.5, 0.92), shift = Ease(2.5 * std::min(phase, 1 - phase));
  return {.pelvis = {-0.06 * shift, -0.01, 0},
          .hips_lean = -8 * w,
          .hips_tilt = 4 * w,
          .chest_lean = 3 * w,
          .legs = {{{.out = 0.01 - 0.03 * w, .ahead = 0.38 * w, .lift = 0.42 * w, .pitch = 25 * w}, {}}},
          .arms = {{{.swing = -28 * w, .spread = 3 + 6 * w, .elbow = 14 + 45 * w},
                    {.swing = 32 * w, .spread = 3 + 6 * w, .elbow = 14 + 65 * w}}}};
}

Posture OverheadAttack(double phase) {
  const double raise = Swell(phase, 0, 0.4, 0.64), strike = Swell(phase, 0.4, 0.64, 1);
  return {.pelvis = {0, -0.04 - 0.09 * strike, 0.1 * strike - 0.04 * raise},
          .hips_lean = 10 * strike - 2 * raise,
          .hips_yaw = -8 - 8 * raise + 14 * strike,
          .chest_lean = 26 * strike - 10 * raise,
          .chest_yaw = -4 - 20 * raise + 24 * strike,
          .legs = {{{.out = 0.05, .ahead = 0.24}, {.out = 0.05, .ahead = -0.24, .pitch = 18 * strike, .splay = 20}}},
          .arms = {{{.swing = 48 * raise - 22 * strike, .spread = 6 + 10 * (raise + strike), .elbow = 40 + 20 * raise},
                    {.swing = 10 + 150 * raise + 58 * strike,
                     .spread = 6 + 8 * raise,
                     .elbow = 40 + 25 * raise - 26 * strike,
                     .grip = 1}}}};
}

struct Script {
  std::string_view name;
  double seconds = 0, peak_phase = 0;
  Posture (*posture)(double phase) = nullptr;
};

const Script& ScriptOf(StockMotion motion) {
  static constexpr std::array<Script, 4> kScripts = {{{"walk", 1.2, 0.5, Walk},
                                                      {"crouch", 2, 0.5, Crouch},
                                                      {"raised_knee", 1.6, 0.5, RaisedKnee},
                                                      {"overhead_attack", 1.5, 0.4, OverheadAttack}}};
  return kScripts[static_cast<int>(motion)];
}

Quaternion Pitch(double degrees) { return TurnAbout(0, Radians(degrees)); }  // What is upright leans forward.
Quaternion Yaw(double degrees) { return TurnAbout(1, Radians(degrees)); }    // Toward the left.
Quaternion Tilt(double degrees) { return TurnAbout(2, Radians(degrees)); }   // The left side rises.

void PoseTrunk(const Posture& posture, Puppet& puppet) {
  std::vector<Role> trunk;
  for (const Role role : {kHips, kSpine, kChest, kUpperChest}) {
    if (role == kHips || puppet.Roles().Has(role)) trunk.push_back(role);
  }
  for (int i = 0; i < trunk.size(); ++i) {
    const double t = i / std::max(1.0, static_cast<double>(trunk.size()) - 1);
    const Quaternion lean = Product(Pitch(posture.hips_lean + t * (posture.chest_lean - posture.hips_lean)),
                                    Tilt((1 - t) * posture.hips_tilt));
    puppet.SetAttitude(trunk[i], Product(lean, Yaw(posture.hips_yaw + t * (posture.chest_yaw - posture.hips_yaw))));
  }
  // The eyes stay on what is ahead.
  puppet.SetAttitude(kNeck, Product(Pitch(0.65 * posture.chest_lean), Yaw(0.5 * posture.chest_yaw)));
  puppet.SetAttitude(kHead, Pitch(0.3 * posture.chest_lean));
}

void PoseFingers(double grip, Side side, Puppet& puppet) {
  const Quaternion hand = puppet.AttitudeOf(OnSide(kLeftHand, side));
  for (const Finger finger : kFingers) {
    for (const int joint : {0, 1, 2}) {
      const Quaternion curl = finger == Finger::kThumb
                                  ? Product(Pitch(10 + 22 * grip), Yaw(Outward(side) * (8 + 24 * grip * joint)))
                                  : Tilt(-Outward(side) * 68 * grip * (joint + 1));
      puppet.SetAttitude(FingerRole(side, finger, joint), Product(hand, curl));
    }
  }
}

void PoseArm(const ArmPosture& arm, Side side, double clearance, Puppet& puppet) {
  const double out = Outward(side), raised = Ease((arm.swing - 50) / 120);
  const Quaternion chest = puppet.AttitudeOf(kUpperChest);
  // The collar bone drops a little with a hanging arm, and does a part of the lifting.
  puppet.SetAttitude(OnSide(kLeftShoulder, side), Product(chest, Tilt(out * (24 * raised - 2))));
  const Quaternion hanging = Tilt(out * (std::max(5.0, Degrees(clearance)) + arm.spread - 90));
  const Quaternion upper = Product(chest, Product(Pitch(-arm.swing), hanging));
  const Quaternion lower = Product(upper, Yaw(-out * arm.elbow));
  puppet.SetAttitude(OnSide(kLeftUpperArm, side), upper);
  puppet.SetAttitude(OnSide(kLeftLowerArm, side), lower);
  puppet.SetAttitude(OnSide(kLeftHand, side), lower);
  PoseFingers(arm.grip, side, puppet);
}

Foothold PoseLeg(const LegPosture& leg, Side side, const Physique& physique, const Vec3& standing, Puppet& puppet) {
  const BodyAxes& axes = puppet.Axes();
  const Role thigh = OnSide(kLeftUpperLeg, side), foot = OnSide(kLeftFoot, side);
  const double out = Outward(side), length = physique.leg_length;
  const Quaternion heading = Yaw(out * leg.splay);
  puppet.SetAttitude(thigh, heading);
  puppet.SetAttitude(Next(thigh), heading);

  // The foot rolls over its ball or its heel, which stays in place.
  const Vec3 pivot =
      leg.pitch > 0 ? physique.balls[static_cast<int>(side)] - puppet.RestAt(foot) : -physique.ankle_height * axes.up;
  puppet.SetAttitude(foot, heading);
  const Vec3 flat = Turned(puppet.TurnOf(foot), pivot);
  puppet.SetAttitude(foot, Product(heading, Pitch(leg.pitch)));
  const double toes_pitch = leg.pitch > 0 ? leg.pitch * Ease(leg.lift / 0.06) : leg.pitch;
  puppet.SetAttitude(Next(foot), Product(heading, Pitch(toes_pitch)));
  const Vec3 place{out * (physique.hip_width / 2 + leg.out * length), (leg.lift - 1) * length, leg.ahead * length};
  const Vec3 ankle = standing + ToWorld(axes, place) + flat - Turned(puppet.TurnOf(foot), pivot);
  puppet.Reach(thigh, ankle, ToWorld(axes, Turned(heading, {0, 0.3, 1})));
  return {.ankle = ankle, .level = physique.ground + leg.lift * length};
}

NodePose Strike(const Posture& posture, const Physique& physique, Puppet puppet) {
  const Vec3& up = puppet.Axes().up;
  const Vec3 standing =
      Rejected(PelvisOf(puppet), up) + (physique.ground + physique.ankle_height + physique.leg_length) * up;
  PoseTrunk(posture, puppet);
  puppet.Move(standing + physique.leg_length * ToWorld(puppet.Axes(), posture.pelvis) - PelvisOf(puppet));
  std::array<Foothold, 2> holds;
  for (const Side side : kSides) {
    const int i = static_cast<int>(side);
    PoseArm(posture.arms[i], side, physique.arm_clearance[i], puppet);
    holds[i] = PoseLeg(posture.legs[i], side, physique, standing, puppet);
  }
  PlantFeet(puppet, physique, holds);
  return puppet.Nodes();
}

Clip Record(const Script& script, const Scene& scene, const Puppet& puppet, const Physique& physique) {
  const int steps = static_cast<int>(std::lround(script.seconds * kKeysPerSecond));
  Recorder recorder;
  for (int step = 0; step <= steps; ++step) {
    const double phase = static_cast<double>(step % steps) / steps;
    recorder.Add(step / kKeysPerSecond, Strike(script.posture(phase), physique, puppet));
  }
  return std::move(recorder).Finish(scene, std::string(script.name));
}

}  // namespace

std::string_view NameOf(StockMotion motion) { return ScriptOf(motion).name; }

double PeakTime(StockMotion motion) { return ScriptOf(motion).seconds * ScriptOf(motion).peak_phase; }

Clip StockClip(const Scene& scene, const Character& character, const RoleMap& roles, StockMotion motion) {
  const Puppet puppet(scene, character, roles);
  return Record(ScriptOf(motion), scene, puppet, MeasurePhysique(character, puppet));
}

std::vector<Clip> StockClips(const Scene& scene, const Character& character, const RoleMap& roles) {
  const Puppet puppet(scene, character, roles);
  const Physique physique = MeasurePhysique(character, puppet);
  std::vector<Clip> clips(kStockMotions.size());
  ParallelFor(clips.size(), [&](int i) { clips[i] = Record(ScriptOf(kStockMotions[i]), scene, puppet, physique); }, 1);
  return clips;
}

}  // namespace vix::rig
