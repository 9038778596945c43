#include "kernel/rig/motion/playback.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "kernel/rig/motion/recorder.h"
#include "kernel/scene/decompose.h"
#include "kernel/scene/pose.h"

namespace vix::rig {
namespace {

constexpr double kLongestGap = 1.01 / 30;
constexpr double kStepSeconds = 0.001;
constexpr double kMostTimes = 200'000, kMostNodeTimes = 1e8;

std::vector<double> KeyTimes(const Clip& clip) {
  std::vector<float> times = {0, static_cast<float>(Duration(clip))};
  for (const Track& track : clip.tracks) {
    if (!MovesNode(track) || IsStill(track)) continue;
    times.insert(times.end(), track.times.begin(), track.times.end());
    for (size_t key = 1; track.interpolation == Interpolation::kStep && key < track.times.size(); ++key) {
      const float time = track.times[key];
      times.push_back(std::min(static_cast<float>(time - kStepSeconds), std::nextafter(time, 0.0F)));
    }
  }
  std::erase_if(times, [](float time) { return !(time >= 0); });
  std::ranges::sort(times);
  return {times.begin(), std::ranges::unique(times).begin()};
}

}  // namespace

bool MovesNode(const Track& track) {
  return track.node != kNone && !track.times.empty() && track.property != Property::kMorphWeights &&
         track.property != Property::kOther;
}

std::vector<Transform> WorldAt(const Scene& scene, const Skeleton& skeleton, const Clip& clip, double seconds) {
  std::vector<std::optional<TransformParts>> moved(scene.nodes.size());
  for (const Track& track : clip.tracks) {
    if (!MovesNode(track)) continue;
    TransformParts parts = moved[track.node].value_or(PartsOf(scene.nodes[track.node]));
    const std::vector<double> value = Sample(track, seconds);
    if (track.property == Property::kRotation) {
      std::ranges::copy(value, parts.rotation.begin());
    } else {
      (track.property == Property::kScale ? parts.scale : parts.translation) = {value[0], value[1], value[2]};
    }
    moved[track.node] = parts;
  }
  std::vector<Transform> world(scene.nodes.size());
  for (const int node : skeleton.order) {
    const std::optional<TransformParts>& parts = moved[node];
    world[node] =
        parts ? Transform::FromParts(parts->translation, parts->rotation, parts->scale) : scene.nodes[node].transform;
    if (skeleton.parents[node] != kNone) world[node] = world[skeleton.parents[node]] * world[node];
  }
  return world;
}

absl::StatusOr<std::vector<std::vector<double>>> SampleTimes(const Scene& scene, std::span<const int> clips,
                                                             size_t nodes) {
  const double most = std::min(kMostTimes, std::floor(kMostNodeTimes / static_cast<double>(nodes + 1)));
  double count = 0;
  std::vector<std::vector<double>> all;
  for (const int index : clips) {
    const Clip& clip = scene.clips[index];
    std::vector<double>& times = all.emplace_back();
    for (const double key : KeyTimes(clip)) {
      const double before = times.empty() ? key : times.back(), steps = std::ceil((key - before) / kLongestGap);
      count += std::max(1.0, steps);
      if (!(count <= most)) {
        return absl::InvalidArgumentError(absl::StrFormat(
            "The clip \"%s\" lasts %g s, and with it the clips need more than %.0f keys for each bone. Use fewer or "
            "shorter clips.",
            clip.name, Duration(clip), most));
      }
      for (int step = 1; step < steps; ++step) times.push_back(before + (key - before) * step / steps);
      times.push_back(key);
    }
  }
  return all;
}

Quaternion TurnFrom(const Transform& rest, const Transform& now) {
  return PartsWithoutShear(now * InverseOrIdentity(rest)).rotation;
}

}  // namespace vix::rig
