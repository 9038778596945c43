#include "kernel/rig/motion/rehang.h"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "kernel/base/status_macros.h"
#include "kernel/rig/motion/playback.h"
#include "kernel/rig/motion/recorder.h"
#include "kernel/scene/decompose.h"

namespace vix::rig {
namespace {

using Keys = std::array<Track, 3>;

absl::StatusOr<TransformParts> PartsUnder(const Transform& parent, const Transform& world) {
  constexpr double kMostShear = 1e-3;  // A millimetre in a metre.
  const std::optional<Transform> inverse = Invert(parent);
  if (!inverse || !(Shear(*inverse * world) <= kMostShear)) {
    return absl::FailedPreconditionError("an uneven scale would distort it");
  }
  return PartsWithoutShear(*inverse * world);
}

absl::StatusOr<Keys> KeysUnder(const Scene& scene, const Skeleton& skeleton, const Clip& clip,
                               std::span<const double> times, int node, int parent) {
  Keys keys = {Track{.node = node, .property = Property::kTranslation},
               Track{.node = node, .property = Property::kRotation, .width = 4},
               Track{.node = node, .property = Property::kScale}};
  auto& [translation, rotation, scale] = keys;
  for (const double time : times) {
    if (!rotation.times.empty() && static_cast<float>(time) <= rotation.times.back()) continue;
    const std::vector<Transform> world = WorldAt(scene, skeleton, clip, time);
    VIX_ASSIGN_OR_RETURN(const TransformParts parts, PartsUnder(world[parent], world[node]));
    for (Track& track : keys) track.times.push_back(static_cast<float>(time));
    AppendRotation(rotation, parts.rotation);
    for (const int axis : {0, 1, 2}) {
      translation.values.push_back(static_cast<float>(parts.translation[axis]));
      scale.values.push_back(static_cast<float>(parts.scale[axis]));
    }
  }
  return keys;
}

// Those that move the node, or a node that is above only one of it and its new parent.
std::vector<int> ClipsAffected(const Scene& scene, const Skeleton& skeleton, int node, int parent) {
  const auto parts_them = [&](const Track& track) {
    return MovesNode(track) && skeleton.IsUnder(node, track.node) != skeleton.IsUnder(parent, track.node);
  };
  std::vector<int> clips;
  for (int clip = 0; clip < scene.clips.size(); ++clip) {
    if (std::ranges::any_of(scene.clips[clip].tracks, parts_them)) clips.push_back(clip);
  }
  return clips;
}

}  // namespace

absl::Status Rehang(Scene& scene, int node, int parent) {
  const Skeleton skeleton = SkeletonOf(scene);
  if (skeleton.IsUnder(parent, node)) return absl::FailedPreconditionError("it is above that bone");
  VIX_ASSIGN_OR_RETURN(const TransformParts rest, PartsUnder(skeleton.world[parent], skeleton.world[node]));
  const std::vector<int> clips = ClipsAffected(scene, skeleton, node, parent);
  const auto times = SampleTimes(scene, clips, scene.nodes.size());
  if (!times.ok()) return absl::FailedPreconditionError("the clips are too long to key anew");
  std::vector<Keys> keys(clips.size());
  for (size_t i = 0; i < clips.size(); ++i) {
    VIX_ASSIGN_OR_RETURN(keys[i], KeysUnder(scene, skeleton, scene.clips[clips[i]], (*times)[i], node, parent));
  }

  for (size_t i = 0; i < clips.size(); ++i) {
    std::vector<Track>& tracks = scene.clips[clips[i]].tracks;
    std::erase_if(tracks, [&](const Track& track) { return track.node == node && MovesNode(track); });
    std::ranges::move(keys[i], std::back_inserter(tracks));
  }
  std::erase(skeleton.parents[node] == kNone ? scene.roots : scene.nodes[skeleton.parents[node]].children, node);
  scene.nodes[parent].children.push_back(node);
  scene.nodes[node].SetParts(rest);
  for (Skin& skin : scene.skins) {
    const bool leaves = skin.skeleton != kNone && skin.skeleton != node && skeleton.IsUnder(node, skin.skeleton) &&
                        !skeleton.IsUnder(parent, skin.skeleton);
    if (leaves) skin.skeleton = kNone;
  }
  return absl::OkStatus();
}

}  // namespace vix::rig
