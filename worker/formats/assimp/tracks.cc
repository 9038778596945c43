#include "worker/formats/assimp/tracks.h"

#include <algorithm>
#include <numeric>

#include "worker/formats/faults.h"

namespace vix {

void TrackBuilder::Add(double seconds, std::vector<double> value) {
  if (!InRange(seconds) || !std::ranges::all_of(value, [](double number) { return InRange(number); })) return;
  if (Turns()) {
    double length = std::sqrt(std::inner_product(value.begin(), value.end(), value.begin(), 0.0));
    if (length == 0) return;
    if (!track_.times.empty() && std::inner_product(value.begin(), value.end(), track_.values.end() - 4, 0.0) < 0) {
      length = -length;
    }
    for (double& part : value) part /= length;
  }
  track_.width = static_cast<int>(value.size());
  const auto time = static_cast<float>(std::max(0.0, seconds));
  if (track_.times.empty() || time > track_.times.back()) track_.times.push_back(time);
  track_.values.resize((track_.times.size() - 1) * value.size());
  for (const double number : value) track_.values.push_back(static_cast<float>(number));
}

void TrackBuilder::AddTo(Clip& clip) && {
  const size_t keys = track_.times.size();
  if (keys == 0 || track_.width == 0) return;
  const auto value = [&](size_t key) { return std::span(track_.values).subspan(key * track_.width, track_.width); };
  Track& kept =
      clip.tracks.emplace_back(Track{.node = track_.node, .property = track_.property, .width = track_.width});
  for (size_t key = 0; key < keys; ++key) {
    const bool inner = key > 0 && key + 1 < keys;
    if (inner && std::ranges::equal(value(key - 1), value(key)) && std::ranges::equal(value(key), value(key + 1))) {
      continue;
    }
    kept.times.push_back(track_.times[key]);
    kept.values.insert(kept.values.end(), value(key).begin(), value(key).end());
  }
}

std::vector<double> ValueOf(const TransformParts& parts, Property property) {
  if (property == Property::kRotation) return {parts.rotation.begin(), parts.rotation.end()};
  const Vec3& v = property == Property::kScale ? parts.scale : parts.translation;
  return {v.x, v.y, v.z};
}

}  // namespace vix
