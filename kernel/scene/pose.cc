#include "kernel/scene/pose.h"

#include <algorithm>
#include <numeric>

#include "kernel/base/portable_math.h"
#include "kernel/scene/quaternion.h"

namespace vix {
namespace {

Quaternion UnitQuaternion(std::span<const double> q) {
  const double length = std::sqrt(std::inner_product(q.begin(), q.end(), q.begin(), 0.0));
  return length > 0 ? Quaternion{q[0] / length, q[1] / length, q[2] / length, q[3] / length} : Quaternion{0, 0, 0, 1};
}

std::vector<double> ValueAt(const Track& track, size_t key) {
  const size_t slot = track.interpolation == Interpolation::kCubicSpline ? 3 * key + 1 : key;
  const std::span<const float> value = std::span(track.values).subspan(slot * track.width, track.width);
  return {value.begin(), value.end()};
}

// Hermite's cubic. The tangents are in units a second.
std::vector<double> SplineAfter(const Track& track, size_t key, double share, double span) {
  const double rest = 1 - share;
  const std::array<double, 4> basis = {rest * rest * (1 + 2 * share), span * share * rest * rest,
                                       -span * share * share * rest, share * share * (1 + 2 * rest)};
  // This key's value and tangent out, then the next one's tangent in and value, lie side by side.
  std::vector<double> value(track.width);
  for (size_t term = 0; term < basis.size(); ++term) {
    for (int i = 0; i < track.width; ++i)
      value[i] += basis[term] * track.values[(3 * key + 1 + term) * track.width + i];
  }
  return value;
}

std::vector<double> LineAfter(const Track& track, size_t key, double share) {
  std::vector<double> value = ValueAt(track, key);
  const std::vector<double> next = ValueAt(track, key + 1);
  if (track.property == Property::kRotation) {
    std::ranges::copy(Slerp(UnitQuaternion(value), UnitQuaternion(next), share), value.begin());
  } else {
    for (int i = 0; i < track.width; ++i) value[i] += share * (next[i] - value[i]);
  }
  return value;
}

std::vector<double> Interpolate(const Track& track, double seconds) {
  const size_t passed = std::ranges::upper_bound(track.times, seconds) - track.times.begin();
  if (passed == 0) return ValueAt(track, 0);
  const size_t key = passed - 1;
  if (passed == track.times.size() || track.interpolation == Interpolation::kStep) return ValueAt(track, key);
  const double span = double{track.times[passed]} - track.times[key], share = (seconds - track.times[key]) / span;
  return track.interpolation == Interpolation::kLinear ? LineAfter(track, key, share)
                                                       : SplineAfter(track, key, share, span);
}

}  // namespace

double Duration(const Clip& clip) {
  double last = 0;
  for (const Track& track : clip.tracks) {
    if (!track.times.empty()) last = std::max<double>(last, track.times.back());
  }
  return last;
}

std::vector<double> Sample(const Track& track, double seconds) {
  std::vector<double> value = Interpolate(track, seconds);
  if (track.property == Property::kRotation) std::ranges::copy(UnitQuaternion(value), value.begin());
  return value;
}

void Pose(Scene& scene, const Clip& clip, double seconds) {
  for (const Track& track : clip.tracks) {
    if (track.node == kNone || track.property == Property::kOther || track.times.empty()) continue;
    Node& node = scene.nodes[track.node];
    std::vector<double> value = Sample(track, seconds);
    if (track.property == Property::kMorphWeights) {
      node.morph_weights = std::move(value);
      continue;
    }
    TransformParts parts = node.parts.value_or(TransformParts());
    if (track.property == Property::kRotation) {
      std::ranges::copy(value, parts.rotation.begin());
    } else {
      (track.property == Property::kScale ? parts.scale : parts.translation) = {value[0], value[1], value[2]};
    }
    node.SetParts(parts);
  }
}

Quaternion Slerp(const Quaternion& from, const Quaternion& to, double share) {
  constexpr double kTinyAngle = 1e-6;  // Below it, the arc is its chord to the last bit that matters.
  const double cosine = std::inner_product(from.begin(), from.end(), to.begin(), 0.0);
  const double angle = Acos(std::abs(cosine));
  const auto weight = [&](double part) { return angle < kTinyAngle ? part : Sin(part * angle) / Sin(angle); };
  const double of_from = weight(1 - share), of_to = cosine < 0 ? -weight(share) : weight(share);
  Quaternion between{};
  for (int i = 0; i < 4; ++i) between[i] = of_from * from[i] + of_to * to[i];
  return between;
}

}  // namespace vix
