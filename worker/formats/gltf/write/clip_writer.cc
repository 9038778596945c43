#include "worker/formats/gltf/write/clip_writer.h"

#include <algorithm>

#include "worker/formats/gltf/mending.h"
#include "worker/formats/wording.h"

namespace vix::gltf {
namespace {

constexpr int kRotationGrid = -18;  // Under 0.01 mm for each joint and metre of limb.

// glTF's times start at 0 or later, and no two are the same.
std::vector<float> SoundTimes(std::vector<float> times, float start) {
  for (size_t i = 0; i < times.size(); ++i) {
    times[i] -= start;
    if (i > 0 && times[i] <= times[i - 1]) times[i] = std::nextafter(times[i - 1], std::numeric_limits<float>::max());
  }
  return times;
}

void MendRotations(bool spline, std::vector<float>& values) {
  for (size_t at = spline ? 4 : 0; at < values.size(); at += spline ? 12 : 4) {
    const std::span<float> rotation = std::span(values).subspan(at, 4);
    if (!IsUnit(rotation) && !MakeUnit(rotation)) std::ranges::copy(std::array{0.F, 0.F, 0.F, 1.F}, rotation.begin());
  }
}

// `sampler` is from the annex, where "output" describes the accessor of a track that an extension defines.
Json WriteSampler(const Track& track, Json sampler, float start, ArrayStore& arrays) {
  Interpolation interpolation = track.interpolation;
  std::vector<float> values = track.values;
  if (interpolation == Interpolation::kCubicSpline && track.times.size() == 1) {  // A spline needs two keys.
    interpolation = Interpolation::kStep;
    const auto value = track.values.begin() + track.width;
    values.assign(value, value + track.width);
  }
  const bool spline = interpolation == Interpolation::kCubicSpline;
  ArrayFormat format{spline ? Use::kSplineKeys : Use::kKeys,
                     track.property == Property::kMorphWeights ? 1 : track.width};
  if (const auto output = sampler.find("output"); output != sampler.end()) {
    format.width = output->at("width");
    format.component.type = static_cast<Scalar>(output->at("componentType").get<int>() - kFirstComponentType);
  }
  if (track.property == Property::kRotation) {
    MendRotations(spline, values);
    format.grid = kRotationGrid;
  }
  sampler["input"] = arrays.Add(SoundTimes(track.times, start), {.use = Use::kTimes, .bounded = true});
  sampler["output"] = arrays.Add(values, format);
  sampler["interpolation"] = kInterpolations[static_cast<int>(interpolation)];
  return sampler;
}

class ClipWriter {
 public:
  ClipWriter(const Scene& scene, const Hierarchy& hierarchy, Document& document)
      : scene_(scene), hierarchy_(hierarchy), document_(document) {}

  void Write(const Clip& clip) {
    const std::string name = clip.name.empty() ? "A clip" : "The clip " + Quoted(clip.name);
    float start = 0;
    for (const Track& track : clip.tracks) start = track.times.empty() ? start : std::min(start, track.times.front());
    if (start < 0) document_.notes.insert(name + " began before time 0, which glTF forbids. It now begins at 0.");

    Json entry = document_.Start(clip.annex, clip.name);
    std::set<std::pair<int, Property>> driven;
    for (const Track& track : clip.tracks) {
      if (track.times.empty()) continue;
      if (track.property == Property::kOther ||
          (HasTarget(track) && driven.emplace(track.node, track.property).second)) {
        WriteTrack(track, start, entry);
      } else {
        document_.notes.insert(name + " has a track that drives nothing, or what another does. It is left out.");
      }
    }
    if (entry.contains("channels")) {
      document_.root["animations"].push_back(std::move(entry));
    } else {
      document_.notes.insert(name + " is left out: it moves nothing, and glTF allows no empty one.");
    }
  }

 private:
  bool HasTarget(const Track& track) const {
    if (track.node == kNone) return false;
    if (track.property != Property::kMorphWeights) return true;
    const int node = hierarchy_.number[track.node];
    return document_.root["nodes"][node].contains("mesh") && track.width > 0 &&
           scene_.meshes[hierarchy_.nodes[node].mesh].morph_weights.size() == track.width;
  }

  // The annex holds the channel's other members, with those of its sampler under "sampler".
  void WriteTrack(const Track& track, float start, Json& clip) {
    Json channel = document_.Start(track.annex);
    Json& samplers = clip["samplers"];
    samplers.push_back(WriteSampler(track, channel.value("sampler", Json::object()), start, document_.arrays));
    channel["sampler"] = samplers.size() - 1;
    Json& target = channel["target"];
    if (track.node != kNone) target["node"] = hierarchy_.number[track.node];
    if (track.property != Property::kOther) target["path"] = kPaths[static_cast<int>(track.property)];
    clip["channels"].push_back(std::move(channel));
  }

  const Scene& scene_;
  const Hierarchy& hierarchy_;
  Document& document_;
};

}  // namespace

void WriteClips(const Scene& scene, const Hierarchy& hierarchy, Document& document) {
  ClipWriter writer(scene, hierarchy, document);
  for (const Clip& clip : scene.clips) writer.Write(clip);
}

}  // namespace vix::gltf
