#include <algorithm>

#include "worker/formats/assimp/conversion.h"
#include "worker/formats/assimp/tracks.h"

namespace vix {
namespace {

// `start` is the clip's first tick if that is before 0, where glTF has no time.
struct Clock {
  double start, ticks_per_second;

  double Seconds(double tick) const { return (tick - start) / ticks_per_second; }
};

std::vector<double> Numbers(const aiVector3D& v) { return {v.x, v.y, v.z}; }
std::vector<double> Numbers(const aiQuaternion& q) { return {q.x, q.y, q.z, q.w}; }

template <typename Key>
void AddTrack(int node, Property property, const Key* first, unsigned count, const Clock& clock, Clip& clip) {
  if (first == nullptr) return;
  std::vector<Key> keys(first, first + count);
  std::erase_if(keys, [](const Key& key) { return !InRange(key.mTime); });
  std::ranges::stable_sort(keys, {}, &Key::mTime);
  TrackBuilder track(node, property);
  for (const Key& key : keys) track.Add(clock.Seconds(key.mTime), Numbers(key.mValue));
  std::move(track).AddTo(clip);
}

Clock ClockOf(const aiAnimation& animation) {
  constexpr double kUsualTicksPerSecond = 25;  // assimp's own viewer's, for formats that state none.
  Clock clock{0, animation.mTicksPerSecond > 0 ? animation.mTicksPerSecond : kUsualTicksPerSecond};
  for (const aiNodeAnim* channel : std::span(animation.mChannels, animation.mNumChannels)) {
    if (channel->mNumPositionKeys > 0) clock.start = std::min(clock.start, channel->mPositionKeys[0].mTime);
    if (channel->mNumRotationKeys > 0) clock.start = std::min(clock.start, channel->mRotationKeys[0].mTime);
  }
  return clock;
}

}  // namespace

// Only FBX and Collada have clips that drive shapes, and those are read from the files themselves.
void ConvertClips(Conversion& conversion) {
  std::set<std::string> lost;
  for (const aiAnimation* animation : std::span(conversion.source.mAnimations, conversion.source.mNumAnimations)) {
    const Clock clock = ClockOf(*animation);
    Clip clip{.name = animation->mName.C_Str()};
    std::set<int> driven;
    for (const aiNodeAnim* channel : std::span(animation->mChannels, animation->mNumChannels)) {
      const int node = conversion.NodeNamed(channel->mNodeName);
      if (node == kNone) lost.insert(channel->mNodeName.C_Str());
      if (node == kNone || !driven.insert(node).second) continue;
      AddTrack(node, Property::kTranslation, channel->mPositionKeys, channel->mNumPositionKeys, clock, clip);
      AddTrack(node, Property::kRotation, channel->mRotationKeys, channel->mNumRotationKeys, clock, clip);
      AddTrack(node, Property::kScale, channel->mScalingKeys, channel->mNumScalingKeys, clock, clip);
    }
    if (!clip.tracks.empty()) conversion.scene.clips.push_back(std::move(clip));
  }
  conversion.Warn("Animation is left out for nodes that the model does not have", lost);
}

}  // namespace vix
