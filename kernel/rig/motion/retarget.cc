#include "kernel/rig/motion/retarget.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_format.h"
#include "kernel/base/parallel.h"
#include "kernel/rig/motion/mimic.h"
#include "kernel/rig/motion/playback.h"
#include "kernel/rig/motion/recorder.h"
#include "kernel/scene/pose.h"

namespace vix::rig {
namespace {

using enum Role;

// In legs' lengths.
constexpr double kSoleTolerance = 0.003;  // Between two keys. More asks for a key between them.
constexpr double kContact = 0.01;         // A sole that is lower stands on the ground.
constexpr double kSubmerged = 0.07;       // On average. A foot that only dips deeper is the artist's slip.
constexpr double kNearFloor = 0.15;

ClipFloor FloorOf(const Scene& scene, const Performer& source, const Clip& clip, std::span<const double> times) {
  double lowest = kInfinity, mean = 0;
  for (const double time : times) {
    const std::vector<Transform> world = WorldAt(scene, *source.skeleton, clip, time);
    const double lower = std::min(source.SoleLevel(Side::kLeft, world), source.SoleLevel(Side::kRight, world));
    lowest = std::min(lowest, lower);
    mean += lower / static_cast<double>(times.size());
  }
  // Captured skeletons often rest with their hips at the origin, and then perform on the world's floor.
  const double margin = kNearFloor * source.physique.leg_length, at_rest = source.physique.ground;
  const double level = std::abs(lowest - at_rest) > 2 * margin && std::abs(lowest) < margin ? 0 : at_rest;
  return {.level = level, .solid = mean > level - kSubmerged * source.physique.leg_length};
}

// What a player shows midway between two keys.
NodePose Midway(NodePose from, const NodePose& to) {
  for (size_t i = 0; i < from.size(); ++i) {
    TransformParts& parts = from[i].parts;
    parts.translation = Lerp(parts.translation, to[i].parts.translation, 0.5);
    parts.rotation = Slerp(parts.rotation, to[i].parts.rotation, 0.5);
  }
  return from;
}

// Records one clip, and measures it as it goes.
class Take {
 public:
  Take(const Scene& scene, const Clip& clip, const Performer& source, const Performer& target, const ClipFloor& floor)
      : scene_(scene), clip_(clip), source_(source), target_(target), mimic_(source, target, floor) {
    result_ = {.scale = mimic_.Scale(), .grounded = floor.solid};
  }

  void Advance(double time, int splits_left) {
    const std::vector<Transform> world = WorldAt(scene_, *source_.skeleton, clip_, time);
    NodePose pose = mimic_.Copy(world);
    // A step of the source stays a step.
    constexpr double kShortestGap = 0.004;
    if (result_.keys > 0 && time - last_time_ > kShortestGap) {
      const double middle = (last_time_ + time) / 2;
      const Feet feet = FeetOf(Midway(last_pose_, pose), WorldAt(scene_, *source_.skeleton, clip_, middle));
      const double error = std::max(feet[0].Error(), feet[1].Error());
      if (splits_left > 0 && error > kSoleTolerance * target_.physique.leg_length) {
        Advance(middle, splits_left - 1);
        Advance(time, splits_left - 1);
        return;
      }
      Measure(feet);
    }
    Measure(FeetOf(pose, world));
    recorder_.Add(time, pose);
    ++result_.keys;
    last_time_ = time;
    last_pose_ = std::move(pose);
  }

  std::pair<Clip, RetargetedClip> Finish(const Scene& target) && {
    result_.mean_foot_error /= samples_;
    return {std::move(recorder_).Finish(target, clip_.name), result_};
  }

 private:
  struct Foot {
    double height = 0, wanted = 0;
    Vec3 stray;  // Of the ball over the ground, from the scaled source's.

    double Error() const { return std::abs(height - wanted); }
  };
  using Feet = std::array<Foot, 2>;

  Feet FeetOf(const NodePose& pose, std::span<const Transform> source_world) const {
    const std::vector<Transform> world = target_.rest.World(pose);
    Feet feet;
    for (const Side side : kSides) {
      const Vec3 stray = target_.Ball(side, world) - mimic_.Scale() * source_.Ball(side, source_world);
      feet[static_cast<int>(side)] = {.height = target_.SoleLevel(side, world) - target_.physique.ground,
                                      .wanted = mimic_.SoleHeight(side, source_world),
                                      .stray = {stray.x, 0, stray.z}};
    }
    return feet;
  }

  void Measure(const Feet& feet) {
    for (size_t i = 0; i < feet.size(); ++i) {
      const Foot& foot = feet[i];
      result_.worst_foot_error = std::max(result_.worst_foot_error, foot.Error());
      result_.mean_foot_error += foot.Error();
      ++samples_;
      if (!result_.grounded) continue;
      result_.deepest_sole = std::max(result_.deepest_sole, -foot.height);
      std::optional<Vec3>& landing = landings_[i];
      if (foot.wanted > kContact * target_.physique.leg_length) {
        landing.reset();
      } else {
        if (!landing) landing = foot.stray;
        result_.foot_slide = std::max(result_.foot_slide, Distance(*landing, foot.stray));
      }
    }
  }

  const Scene& scene_;
  const Clip& clip_;
  const Performer& source_;
  const Performer& target_;
  Mimic mimic_;
  Recorder recorder_;
  RetargetedClip result_;
  int samples_ = 0;
  double last_time_ = 0;
  NodePose last_pose_;
  std::array<std::optional<Vec3>, 2> landings_;
};

bool IsFinite(const Clip& clip) {
  return std::ranges::all_of(clip.tracks, [](const Track& track) {
    return std::ranges::all_of(track.values, [](float value) { return std::isfinite(value); });
  });
}

}  // namespace

absl::Status CheckLegs(const Character& character, const RoleMap& roles, std::string_view whose) {
  for (const Role role : {kHips, kLeftUpperLeg, kLeftLowerLeg, kLeftFoot, kRightUpperLeg, kRightLowerLeg, kRightFoot}) {
    if (!roles.Has(role)) {
      return absl::InvalidArgumentError(
          absl::StrFormat("The %s has no bone for the role %s, which retargeting needs.", whose, NameOf(role)));
    }
  }
  if (!(Distance(character.skeleton.At(roles[kLeftUpperLeg]), character.skeleton.At(roles[kLeftFoot])) > 0)) {
    return absl::InvalidArgumentError(absl::StrFormat("The legs of the %s have no length.", whose));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<RetargetedClip>> Retarget(const Scene& source, const Character& source_character,
                                                     const RoleMap& source_roles, Scene& target,
                                                     const Character& target_character, const RoleMap& target_roles,
                                                     std::span<const int> clips) {
  absl::Status status = CheckLegs(source_character, source_roles, "rig of the clips");
  status.Update(CheckLegs(target_character, target_roles, "model"));
  if (!status.ok()) return status;
  for (const int clip : clips) {
    if (clip < 0 || clip >= source.clips.size()) {
      return absl::InvalidArgumentError(absl::StrFormat("There is no clip %d among %d.", clip, source.clips.size()));
    }
  }
  const auto times = SampleTimes(source, clips, source.nodes.size() + target.nodes.size());
  if (!times.ok()) return times.status();

  const Performer from(source, source_character, source_roles), to(target, target_character, target_roles);
  std::vector<std::pair<Clip, RetargetedClip>> takes(clips.size());
  ParallelFor(
      clips.size(),
      [&](int i) {
        const Clip& clip = source.clips[clips[i]];
        Take take(source, clip, from, to, FloorOf(source, from, clip, (*times)[i]));
        for (const double time : (*times)[i]) take.Advance(time, /*splits_left=*/3);
        takes[i] = std::move(take).Finish(target);
        takes[i].second.source = clips[i];
      },
      /*chunk=*/1);
  for (const auto& [clip, result] : takes) {
    if (!IsFinite(clip)) {
      return absl::InvalidArgumentError(absl::StrFormat("The clip \"%s\" moves its bones out of range.", clip.name));
    }
  }
  std::vector<RetargetedClip> results;
  for (auto& [clip, result] : takes) {
    result.clip = AddClip(target, std::move(clip));
    results.push_back(result);
  }
  return results;
}

}  // namespace vix::rig
