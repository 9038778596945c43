#include "worker/formats/assimp/fbx/fbx_clips.h"

#include <algorithm>
#include <functional>

#include "kernel/scene/pose.h"
#include "worker/formats/assimp/fbx/fbx_curve.h"
#include "worker/formats/assimp/fbx/fbx_transform.h"
#include "worker/formats/assimp/tracks.h"

namespace vix {
namespace {

using Curves = std::vector<const FbxCurve*>;
using Motion = std::function<std::vector<double>(double seconds)>;

double FramesPerSecond(const FbxObject& settings) {
  constexpr std::array<double, 19> kOfMode = {30, 120, 100,  60,     50, 48, 30, 30,    29.97, 29.97,
                                              25, 24,  1000, 23.976, 0,  96, 72, 59.94, 119.88};
  const double mode = settings.Number("TimeMode");
  const double rate = mode >= 0 && mode < kOfMode.size() ? kOfMode[static_cast<size_t>(mode)] : 0;
  const double custom = settings.Number("CustomFrameRate");
  return rate > 0 ? rate : custom >= 1 ? custom : kOfMode[0];
}

// The curves of one layer, by the object and property that they drive.
class Layer {
 public:
  // A null curve leaves that part of the property as it is.
  using Parts = std::array<const FbxCurve*, 3>;

  explicit Layer(const FbxObject& layer) {
    for (const FbxObject* group : layer.Children("AnimationCurveNode")) {
      for (const auto& [child, part] : group->links) {
        if (child->Kind() != "AnimationCurve") continue;
        const FbxCurve& curve = curves_.try_emplace(child, *child->record).first->second;
        if (curve.Keys().empty()) continue;
        for (const Target& target : group->drives) driven_[target][part == "d|Y" ? 1 : part == "d|Z" ? 2 : 0] = &curve;
        first_ = std::min(first_, curve.Keys().front().seconds);
        last_ = std::max(last_, curve.Keys().back().seconds);
      }
    }
  }

  bool Empty() const { return driven_.empty(); }
  double First() const { return first_; }
  double Last() const { return last_; }

  Parts Driving(const FbxObject& object, std::string_view property) const {
    const auto found = driven_.find({&object, property});
    return found == driven_.end() ? Parts() : found->second;
  }

  // Adds the properties that it changes, other than transforms and shapes.
  void ListOthers(std::set<std::string>& properties) const {
    const auto changes = [](const FbxCurve* curve) {
      return curve != nullptr && std::ranges::count(curve->Keys(), curve->Keys()[0].value, &FbxCurve::Key::value) <
                                     std::ssize(curve->Keys());
    };
    for (const auto& [target, parts] : driven_) {
      const bool kept = target.second.starts_with("Lcl ") || target.second == "DeformPercent";
      // Maya repeats a shape's curve on the geometry.
      if (!kept && target.first->Kind() != "Geometry" && std::ranges::any_of(parts, changes))
        properties.emplace(target.second);
    }
  }

 private:
  using Target = std::pair<const FbxObject*, std::string_view>;

  std::map<const FbxObject*, FbxCurve> curves_;
  std::map<Target, Parts> driven_;
  double first_ = kInfinity, last_ = -kInfinity;
};

Vec3 ValueAt(const Layer::Parts& curves, Vec3 value, double seconds) {
  for (int axis = 0; axis < 3; ++axis) {
    if (curves[axis] != nullptr) value[axis] = curves[axis]->At(seconds);
  }
  return value;
}

// Turns a motion into a linear track: a key at each of its curves' keys, and at as many frames between as it needs.
class Resampler {
 public:
  Resampler(double start, double stop, double frames_per_second)
      : start_(start), stop_(stop), rate_(frames_per_second) {}

  void AddTrack(int node, Property property, const Curves& curves, const Motion& motion, Clip& clip) const {
    if (std::ranges::count(curves, nullptr) == std::ssize(curves)) return;
    const std::vector<double> times = KeyTimes(curves);
    TrackBuilder track(node, property);
    for (size_t i = 0; i < times.size(); ++i) {
      if (i > 0) AddBetween(times[i - 1], times[i], 0, motion, track);
      track.Add(times[i] - start_, motion(times[i]));
    }
    std::move(track).AddTo(clip);
  }

 private:
  std::vector<double> KeyTimes(const Curves& curves) const {
    constexpr double kStepFrames = 0.01;  // How long a step takes, in a track that has only lines.
    std::vector<double> times = {start_, stop_};
    for (const FbxCurve* curve : curves) {
      if (curve == nullptr) continue;
      const FbxCurve::Key* previous = nullptr;
      for (const FbxCurve::Key& key : curve->Keys()) {
        times.push_back(key.seconds);
        if (previous != nullptr && previous->value != key.value) {
          if (previous->shape == FbxCurve::Shape::kStep) times.push_back(key.seconds - kStepFrames / rate_);
          if (previous->shape == FbxCurve::Shape::kEarlyStep) times.push_back(previous->seconds + kStepFrames / rate_);
        }
        previous = &key;
      }
    }
    std::erase_if(times, [&](double time) { return time < start_ || time > stop_; });
    std::ranges::sort(times);
    times.erase(std::unique(times.begin(), times.end()), times.end());
    return times;
  }

  static bool IsStraight(double from, double to, const Motion& motion, bool rotation) {
    constexpr double kTolerance = 2e-6;  // Of the value's size: some twenty steps of a float.
    const std::vector<double> a = motion(from), b = motion(to);
    // Uneven shares, so that whole turns cannot hide between them.
    return std::ranges::all_of(std::array{0.19, 0.53, 0.83}, [&](double share) {
      const std::vector<double> real = motion(from + share * (to - from));
      const Quaternion arc = rotation ? Slerp({a[0], a[1], a[2], a[3]}, {b[0], b[1], b[2], b[3]}, share) : Quaternion();
      double gap = 0, size = 0;
      for (size_t i = 0; i < real.size(); ++i) {
        gap += Square(real[i] - (rotation ? arc[i] : a[i] + share * (b[i] - a[i])));
        size += Square(a[i]) + Square(b[i]);
      }
      return gap <= Square(kTolerance) * size;
    });
  }

  void AddBetween(double from, double to, int depth, const Motion& motion, TrackBuilder& track) const {
    constexpr int kMostHalvings = 10;
    const double frames = (to - from) * rate_;
    if (frames < 1.5 || depth == kMostHalvings || IsStraight(from, to, motion, track.Turns())) return;
    const double middle = from + std::round(frames / 2) / rate_;
    AddBetween(from, middle, depth + 1, motion, track);
    track.Add(middle - start_, motion(middle));
    AddBetween(middle, to, depth + 1, motion, track);
  }

  double start_, stop_, rate_;
};

void AddTransformTracks(int node, const FbxObject& model, const FbxObject& parent, const Layer& layer,
                        const Resampler& resampler, Clip& clip) {
  const FbxTransform transform(model);
  std::array<Layer::Parts, 3> own{};
  for (int i = 0; i < 3; ++i) own[i] = layer.Driving(model, FbxTransform::kProperties[i]);
  const Layer::Parts above =
      transform.IgnoresParentScale() ? layer.Driving(parent, FbxTransform::kProperties[2]) : Layer::Parts();
  const Vec3 parent_scale = RestScale(parent);
  const auto parts = [&](double seconds) {
    FbxTransform::Values values = transform.Rest();
    for (int i = 0; i < 3; ++i) values[i] = ValueAt(own[i], values[i], seconds);
    return transform.Parts(values, ValueAt(above, parent_scale, seconds));
  };
  const auto add = [&](Property property, std::initializer_list<Layer::Parts> causes) {
    Curves curves;
    for (const Layer::Parts& cause : causes) curves.insert(curves.end(), cause.begin(), cause.end());
    resampler.AddTrack(node, property, curves, [&](double seconds) { return ValueOf(parts(seconds), property); }, clip);
  };
  if (transform.HasPivots()) {
    add(Property::kTranslation, {own[0], own[1], own[2]});
  } else {
    add(Property::kTranslation, {own[0]});
  }
  add(Property::kRotation, {own[1]});
  add(Property::kScale, {own[2], above});
}

// glTF drives all of a mesh's targets at once, so those that the clip leaves alone keep their weights at rest.
void AddMorphTrack(int node, std::span<const FbxChannel> channels, const Layer& layer, const Resampler& resampler,
                   Clip& clip) {
  Curves curves;
  std::vector<double> rest;
  for (const FbxChannel& channel : channels) {
    curves.push_back(layer.Driving(*channel.object, "DeformPercent")[0]);
    rest.push_back(RestPercent(*channel.object));
  }
  const auto weights = [&](double seconds) {
    std::vector<double> all;
    for (size_t i = 0; i < channels.size(); ++i) {
      channels[i].AppendWeights(curves[i] == nullptr ? rest[i] : curves[i]->At(seconds), all);
    }
    return all;
  };
  resampler.AddTrack(node, Property::kMorphWeights, curves, weights, clip);
}

Resampler ResamplerFor(const FbxObject& stack, const Layer& layer, double frames_per_second) {
  const double start = stack.Number("LocalStart") / kFbxTicksPerSecond;
  const double stop = stack.Number("LocalStop") / kFbxTicksPerSecond;
  if (stop > start) return {start, stop, frames_per_second};
  return {layer.First(), layer.Last(), frames_per_second};
}

}  // namespace

double RestPercent(const FbxObject& channel) {
  return channel.Number("DeformPercent", (*channel.record)["DeformPercent"].Value().Number());
}

void FbxChannel::AppendWeights(double percent, std::vector<double>& weights) const {
  if (full_at.empty()) return;
  const size_t first = weights.size();
  weights.resize(first + full_at.size());
  const size_t next = std::lower_bound(full_at.begin(), full_at.end() - 1, percent) - full_at.begin();
  const double from = next == 0 ? 0 : full_at[next - 1], share = (percent - from) / (full_at[next] - from);
  weights[first + next] = share;
  if (next > 0) weights[first + next - 1] = 1 - share;
}

void AddFbxClips(const FbxDocument& document, std::span<const FbxNode> nodes, Conversion& conversion) {
  std::set<std::string> layered, other_properties;
  for (const FbxObject* stack : document.All("AnimationStack")) {
    std::optional<Layer> layer;
    for (const FbxObject* object : stack->Children("AnimationLayer")) {
      if (!layer || layer->Empty()) {
        layer.emplace(*object);
      } else if (!Layer(*object).Empty()) {
        layered.emplace(stack->Name());
      }
    }
    if (!layer || layer->Empty()) continue;
    const Resampler resampler = ResamplerFor(*stack, *layer, FramesPerSecond(document.Root()));
    Clip clip{.name = std::string(stack->Name())};
    for (int node = 1; node < nodes.size(); ++node) {
      if (nodes[node].model == nullptr) continue;
      AddTransformTracks(node, *nodes[node].model, *nodes[conversion.parents[node]].model, *layer, resampler, clip);
      AddMorphTrack(node, nodes[node].channels, *layer, resampler, clip);
    }
    layer->ListOthers(other_properties);
    if (!clip.tracks.empty()) conversion.scene.clips.push_back(std::move(clip));
  }
  conversion.Warn("Only the first animation layer is read. Merge the layers of", layered);
  conversion.Warn("Clips keep only transforms and shapes. Left out is the animation of", other_properties);
}

}  // namespace vix
