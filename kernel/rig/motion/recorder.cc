#include "kernel/rig/motion/recorder.h"

#include <algorithm>
#include <set>
#include <utility>

#include "absl/strings/str_cat.h"

namespace vix::rig {
namespace {

void AppendVector(Track& track, const Vec3& v) {
  for (const int axis : {0, 1, 2}) track.values.push_back(static_cast<float>(v[axis]));
}

// A still track keeps its first and last key, which hold the clip's length.
Track WithTimes(Track track, const std::vector<float>& times) {
  track.times = times;
  if (times.size() > 2 && IsStill(track)) {
    track.times = {times.front(), times.back()};
    track.values.resize(size_t{2} * track.width);
    track.values.shrink_to_fit();
  }
  return track;
}

bool StaysAt(const Track& track, const Vec3& place) {
  for (size_t i = 0; i < track.values.size(); ++i) {
    if (track.values[i] != static_cast<float>(place[static_cast<int>(i % 3)])) return false;
  }
  return true;
}

}  // namespace

void Recorder::Add(double seconds, const NodePose& pose) {
  if (times_.empty()) {
    for (const PosedNode& posed : pose) {
      rotations_.push_back({.node = posed.node, .property = Property::kRotation, .width = 4});
      translations_.push_back({.node = posed.node, .property = Property::kTranslation});
    }
  } else if (static_cast<float>(seconds) <= times_.back()) {
    return;  // A file could not tell the two times apart.
  }
  times_.push_back(static_cast<float>(seconds));
  for (size_t i = 0; i < pose.size(); ++i) {
    AppendRotation(rotations_[i], pose[i].parts.rotation);
    AppendVector(translations_[i], pose[i].parts.translation);
  }
}

Clip Recorder::Finish(const Scene& scene, std::string name) && {
  Clip clip{.name = std::move(name)};
  for (size_t i = 0; i < rotations_.size(); ++i) {
    const int node = rotations_[i].node;
    const TransformParts rest = PartsOf(scene.nodes[node]);
    const bool matrix = !scene.nodes[node].parts;
    clip.tracks.push_back(WithTimes(std::move(rotations_[i]), times_));
    if (matrix || !StaysAt(translations_[i], rest.translation)) {
      clip.tracks.push_back(WithTimes(std::move(translations_[i]), times_));
    }
    if (matrix) {
      clip.tracks.push_back({.node = node, .property = Property::kScale, .times = {times_.front()}});
      AppendVector(clip.tracks.back(), rest.scale);
    }
  }
  return clip;
}

void AppendRotation(Track& track, const Quaternion& rotation) {
  double agreement = 0;
  for (int i = 0; i < 4 && !track.values.empty(); ++i) agreement += rotation[i] * track.values.end()[i - 4];
  for (const double part : rotation) track.values.push_back(static_cast<float>(agreement < 0 ? -part : part));
}

bool IsStill(const Track& track) {
  if (track.times.empty()) return true;
  const size_t width = track.width, slots = track.interpolation == Interpolation::kCubicSpline ? 3 : 1;
  const std::span<const float> first = std::span(track.values).subspan(slots / 2 * width, width);
  float size = 0;
  for (const float value : first) size = std::max(size, std::abs(value));
  for (size_t i = 0; i < track.values.size(); ++i) {
    const bool tangent = i / width % slots != slots / 2;
    if (std::abs(track.values[i] - (tangent ? 0 : first[i % width])) > 1e-5 * size) return false;
  }
  return true;
}

int AddClip(Scene& scene, Clip clip) {
  std::set<std::string_view> taken;
  for (const Clip& other : scene.clips) taken.insert(other.name);
  const std::string stem = clip.name.empty() ? "clip" : clip.name;
  clip.name = stem;
  for (int number = 2; taken.contains(clip.name); ++number) clip.name = absl::StrCat(stem, "_", number);
  for (const Track& track : clip.tracks) {
    if (track.node == kNone || scene.nodes[track.node].parts) continue;
    scene.nodes[track.node].SetParts(PartsOf(scene.nodes[track.node]));
  }
  scene.clips.push_back(std::move(clip));
  return static_cast<int>(scene.clips.size()) - 1;
}

}  // namespace vix::rig
