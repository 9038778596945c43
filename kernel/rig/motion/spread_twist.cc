#include "kernel/rig/motion/spread_twist.h"

#include <algorithm>
#include <numeric>

#include "kernel/base/portable_math.h"
#include "kernel/base/rejection.h"
#include "kernel/rig/motion/playback.h"
#include "kernel/rig/motion/recorder.h"
#include "kernel/rig/motion/twist_bones.h"
#include "kernel/scene/decompose.h"

namespace vix::rig {
namespace {

// A wrist that keeps more is a joint between rigid pieces, which twist bones would only wring.
constexpr double kGoodGirth = 0.85;

struct Forearm {
  int top = kNone, hand = kNone;
  int base = kNone;  // What the hand rolls against: the top, or a lower half that carries the hand.
  Vec3 elbow, axis;
  double length = 0;

  double Along(const Vec3& point) const { return Dot(point - elbow, axis) / length; }
  Vec3 Out(const Vec3& point) const { return Rejected(point - elbow, axis); }
};

std::optional<Forearm> ForearmOf(const Skeleton& skeleton, const RoleMap& roles, Side side) {
  const int top = roles[OnSide(Role::kLeftLowerArm, side)], hand = roles[OnSide(Role::kLeftHand, side)];
  if (top == kNone || hand == kNone || skeleton.At(top) == skeleton.At(hand)) return std::nullopt;
  const Vec3 bone = skeleton.At(hand) - skeleton.At(top);
  Forearm arm{top, hand, top, skeleton.At(top), Normalized(bone), Length(bone)};
  const int parent = skeleton.parents[hand];
  if (skeleton.IsUnder(hand, top) && skeleton.joints[parent] && arm.Along(skeleton.At(parent)) < 0.7) arm.base = parent;
  return arm;
}

TwistBone Describe(const Skeleton& skeleton, const Forearm& arm, int node, double share) {
  TwistBone bone{.node = node, .source = arm.hand, .share = std::clamp(share, 0.0, 1.0)};
  const Transform& frame = skeleton.world[node];
  const std::array axes = {frame.x, frame.y, frame.z};
  for (int axis = 0; axis < 3 && skeleton.parents[node] == skeleton.parents[arm.hand]; ++axis) {
    if (std::abs(Dot(Normalized(axes[axis]), arm.axis)) > Cos(Radians(10))) bone.roll_axis = axis;
  }
  return bone;
}

// Bones beside the hand that lie on the forearm's line and move the skin all round it, as a sleeve's chain does not.
// An artist's bone takes the share at which its weights lie.
std::vector<TwistBone> FindTwistBones(const Scene& scene, const Character& character, const Forearm& arm) {
  struct Hold {
    double weight = 0, along = 0, radius = 0;
    Vec3 out;
  };
  const Skeleton& skeleton = character.skeleton;
  std::vector<Hold> holds(scene.nodes.size());
  for (int vertex = 0; vertex < character.mesh.positions.size(); ++vertex) {
    const Vec3& point = character.mesh.positions[vertex];
    for (const auto& [node, weight] : character.WeightsOf(vertex)) {
      Hold& hold = holds[node];
      hold = {hold.weight + weight, hold.along + weight * arm.Along(point),
              hold.radius + weight * Length(arm.Out(point)), hold.out + weight * arm.Out(point)};
    }
  }
  std::vector<TwistBone> bones;
  for (const int node : scene.nodes[arm.base].children) {
    const Hold& hold = holds[node];
    if (scene.nodes[node].name.starts_with(kTwistPrefix)) {
      const double start = arm.Along(skeleton.At(arm.base));
      bones.push_back(Describe(skeleton, arm, node, (arm.Along(skeleton.At(node)) - start) / (1 - start)));
    } else if (skeleton.joints[node] && !skeleton.IsUnder(arm.hand, node) && hold.along > 0.2 * hold.weight &&
               hold.along < hold.weight && Length(hold.out) < 0.6 * hold.radius &&
               Length(arm.Out(skeleton.At(node))) < 0.1 * arm.length) {
      bones.push_back(Describe(skeleton, arm, node, hold.along / hold.weight));
    }
  }
  return bones;
}

// Sections cut the edges, so a long face that is wrung between its ends counts too.
double NarrowestSection(const Character& character, const Forearm& arm, std::span<const TwistBone> driven,
                        double degrees) {
  constexpr int kSections = 22;  // Twentieths of the forearm, and two more into the hand.
  const Skeleton& skeleton = character.skeleton;
  std::vector<std::optional<Quaternion>> turns(skeleton.parents.size());
  for (const int node : skeleton.Branch(arm.top)) turns[node] = kNoTurn;
  for (const int node : skeleton.Branch(arm.hand)) turns[node] = TurnAbout(arm.axis, Radians(degrees));
  for (const TwistBone& bone : driven) {
    for (const int node : skeleton.Branch(bone.node)) turns[node] = TurnAbout(arm.axis, bone.share * Radians(degrees));
  }
  const auto rolled = [&](int vertex) {
    Vec3 sum;
    for (const auto& [node, weight] : character.WeightsOf(vertex)) {
      sum += weight * Turned(turns[node].value_or(kNoTurn), arm.Out(character.mesh.positions[vertex]));
    }
    return sum;
  };
  std::array<double, kSections> at_rest{}, now{};
  for (const std::array<int, 3>& face : character.mesh.faces) {
    if (!turns[character.WeightsOf(face[0]).front().node]) continue;
    for (const int corner : {0, 1, 2}) {
      const int a = face[corner], b = face[(corner + 1) % 3];
      const Vec3 &from = character.mesh.positions[a], &to = character.mesh.positions[b];
      for (int section = 0; section < kSections; ++section) {
        const double t = ((section + 0.5) / 20 - arm.Along(from)) / (arm.Along(to) - arm.Along(from));
        if (!(t >= 0 && t < 1)) continue;
        at_rest[section] += Length(arm.Out(Lerp(from, to, t)));
        now[section] += Length(Lerp(rolled(a), rolled(b), t));
      }
    }
  }
  double least = 1;
  for (int i = 0; i < kSections; ++i) {
    if (at_rest[i] > 0) least = std::min(least, now[i] / at_rest[i]);
  }
  return least;
}

GirthKept MeasureGirth(const Character& character, const Forearm& arm, std::span<const TwistBone> driven) {
  return {NarrowestSection(character, arm, driven, 90), NarrowestSection(character, arm, driven, 150)};
}

// Each lies within half a turn of the one before, so a roll past 180 degrees goes on instead of flipping.
std::vector<double> Rolls(const Scene& scene, const Skeleton& skeleton, const Forearm& arm, const Clip& clip,
                          std::span<const double> times) {
  std::vector<double> rolls;
  for (const double time : times) {
    const std::vector<Transform> world = WorldAt(scene, skeleton, clip, time);
    const auto turn = [&](int node) { return TurnFrom(skeleton.world[node], world[node]); };
    const double roll = RollOf(Product(Inverse(turn(arm.base)), turn(arm.hand)), arm.axis);
    rolls.push_back(rolls.empty() ? roll : roll + 2 * kPi * std::round((rolls.back() - roll) / (2 * kPi)));
  }
  return rolls;
}

// A bone that the clip already turns is left to it. Exporters write still tracks for all the others.
bool Drive(Scene& scene, const Skeleton& skeleton, const Forearm& arm, std::span<const TwistBone> bones, Clip& clip,
           std::span<const double> times) {
  const std::vector<double> rolls = Rolls(scene, skeleton, arm, clip, times);
  if (std::ranges::all_of(rolls, [](double roll) { return std::abs(roll) < 1e-4; })) return false;
  bool changed = false;
  for (const TwistBone& bone : bones) {
    const auto old = std::ranges::find_if(clip.tracks, [&](const Track& track) {
      return track.node == bone.node && track.property == Property::kRotation;
    });
    if (old != clip.tracks.end() && !IsStill(*old)) continue;
    const TransformParts rest = PartsOf(scene.nodes[bone.node]);
    scene.nodes[bone.node].SetParts(rest);
    Track track{.node = bone.node, .property = Property::kRotation, .width = 4};
    for (size_t key = 0; key < times.size(); ++key) {
      if (key > 0 && static_cast<float>(times[key]) <= track.times.back()) continue;
      const Quaternion roll = TurnWithin(skeleton.world[arm.base], TurnAbout(arm.axis, bone.share * rolls[key]));
      track.times.push_back(static_cast<float>(times[key]));
      AppendRotation(track, Product(roll, rest.rotation));
    }
    changed = changed || old == clip.tracks.end() || old->values != track.values;
    (old == clip.tracks.end() ? clip.tracks.emplace_back() : *old) = std::move(track);
  }
  return changed;
}

}  // namespace

absl::StatusOr<std::vector<ForearmTwist>> SpreadTwist(Scene& scene, const Character& character, const RoleMap& roles) {
  std::vector<int> clips(scene.clips.size());
  std::iota(clips.begin(), clips.end(), 0);
  const auto times = SampleTimes(scene, clips, scene.nodes.size());
  if (!times.ok()) return times.status();

  std::vector<ForearmTwist> forearms;
  for (const Side side : kSides) {
    const Skeleton& skeleton = character.skeleton;
    const std::optional<Forearm> arm = ForearmOf(skeleton, roles, side);
    if (!arm) continue;
    ForearmTwist twist{.side = side, .before = MeasureGirth(character, *arm, {})};
    twist.own_bones = !FindTwistBones(scene, character, *arm).empty();
    if (!twist.own_bones && twist.before.at_150 > kGoodGirth) {
      twist.after = twist.before;
      forearms.push_back(twist);
      continue;
    }
    if (!twist.own_bones) {
      const Vec3 wrist = InverseOrIdentity(skeleton.world[arm->base]).Point(skeleton.At(arm->hand));
      twist.bones_added = static_cast<int>(AddTwistBones(scene, skeleton, arm->base, wrist, side).size());
    }
    const Character now = CharacterOf(scene);
    twist.bones = FindTwistBones(scene, now, *arm);
    if (twist.bones.empty()) continue;
    twist.after = MeasureGirth(now, *arm, twist.bones);
    for (const int clip : clips) {
      if (Drive(scene, now.skeleton, *arm, twist.bones, scene.clips[clip], (*times)[clip])) ++twist.clips_driven;
    }
    forearms.push_back(std::move(twist));
  }
  return forearms;
}

}  // namespace vix::rig
