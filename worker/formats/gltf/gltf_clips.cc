#include "worker/formats/gltf/gltf_clips.h"

#include <algorithm>

#include "kernel/scene/decompose.h"
#include "worker/formats/wording.h"

namespace vix {
namespace {

// Exporters repeat a time to make a jump. The next float after it makes the same one.
std::vector<float> ReadTimes(const JsonField& reference, GltfSource& source) {
  std::vector<float> times = source.Accessor(reference).OfWidth(1).Read<float>(source.buffers);
  if (const auto falls = std::ranges::is_sorted_until(times); falls != times.end()) {
    reference.Fail("time runs backward at key " + Grouped(falls - times.begin()));
  }
  for (size_t i = 1; i < times.size(); ++i) {
    if (times[i] <= times[i - 1]) times[i] = std::nextafter(times[i - 1], std::numeric_limits<float>::max());
  }
  return times;
}

// What the writer cannot tell from the track alone: an extension may drive an array, or integers.
std::string DescribeOutput(const GltfAccessor& output) {
  const Scalar type = output.HoldsIntegers() ? output.Component().type : Scalar::kFloat;
  return R"({"componentType":)" + std::to_string(gltf::kFirstComponentType + static_cast<int>(type)) + R"(,"width":)" +
         std::to_string(output.Width()) + "}";
}

// The number of morph targets that the node's mesh has.
size_t ShapesOf(const Scene& scene, int node) {
  const int mesh = scene.nodes[node].mesh;
  return mesh == kNone ? 0 : scene.meshes[mesh].morph_weights.size();
}

void ReadKeys(const JsonField& sampler, const Scene& scene, GltfSource& source, Track& track) {
  const GltfAccessor output = source.Accessor(sampler["output"]);
  track.interpolation = ReadChoice(sampler["interpolation"], gltf::kInterpolations, Interpolation::kLinear);
  track.times = ReadTimes(sampler["input"], source);
  track.values = output.Read<float>(source.buffers);
  if (track.times.empty()) return;

  const size_t slots = track.times.size() * (track.interpolation == Interpolation::kCubicSpline ? 3 : 1);
  if (track.property == Property::kOther) {
    track.width = output.Width() * std::max(1, static_cast<int>(output.Count() / slots));
  } else if (track.property == Property::kMorphWeights) {
    track.width = static_cast<int>(ShapesOf(scene, track.node));
  } else {
    track.width = output.OfWidth(track.property == Property::kRotation ? 4 : 3).Width();
  }
  if (track.values.size() != slots * track.width) {
    sampler["output"].Fail("it has " + Counted(std::ssize(track.values), "number", "numbers") + ", and its keys need " +
                           Grouped(static_cast<int64_t>(slots * track.width)));
  }
  Annex rest = source.Rest(sampler, {"input", "output", "interpolation"});
  if (track.property == Property::kOther) AddMember(rest, "output", DescribeOutput(output));
  AddMember(track.annex, "sampler", rest.json);
}

// Has no times if it drives nothing.
Track ReadTrack(const JsonField& channel, const JsonField& samplers, const Scene& scene, GltfSource& source) {
  const JsonField target = channel["target"];
  const JsonField sampler = samplers[channel["sampler"].IndexInto(samplers)];
  Track track{.node = target["node"].OptionalIndexInto(source.root["nodes"])};
  const auto* const path = std::ranges::find(gltf::kPaths, target["path"].Text());
  if (path == gltf::kPaths.end() || track.node == kNone) {
    if (!target["extensions"]) return {};
    track.property = Property::kOther;
    track.annex = source.Rest(channel, {"sampler", "target/node"});
  } else {
    track.property = static_cast<Property>(path - gltf::kPaths.begin());
    if (track.property == Property::kMorphWeights && ShapesOf(scene, track.node) == 0) return {};
    track.annex = source.Rest(channel, {"sampler", "target/node", "target/path"});
  }
  ReadKeys(sampler, scene, source, track);
  return track;
}

}  // namespace

void ReadGltfClips(GltfSource& source, Scene& scene) {
  for (const JsonField& field : source.root["animations"].Items()) {
    Clip clip{.name = std::string(field["name"].Text()), .annex = source.Rest(field, {"name", "channels", "samplers"})};
    for (const JsonField& channel : field["channels"].Items()) {
      Track track = ReadTrack(channel, field["samplers"], scene, source);
      if (track.times.empty()) {
        source.warnings.insert("Channels of " + field.Path() + " that drive nothing are left out.");
        continue;
      }
      // glTF forbids a clip to move a node that has a matrix, and viewers take the matrix apart.
      if (track.property < Property::kMorphWeights && !scene.nodes[track.node].parts) {
        scene.nodes[track.node].SetParts(PartsWithoutShear(scene.nodes[track.node].transform));
      }
      clip.tracks.push_back(std::move(track));
    }
    scene.clips.push_back(std::move(clip));
  }
}

}  // namespace vix
