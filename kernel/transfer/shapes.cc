#include "kernel/transfer/shapes.h"

#include <string>
#include <utility>

namespace vix::transfer {
namespace {

struct Driver {
  int clip;
  const Track* track;
};

std::map<int, std::vector<Driver>> DriversByNode(const Scene& scene) {
  std::map<int, std::vector<Driver>> drivers;
  for (int clip = 0; clip < scene.clips.size(); ++clip) {
    for (const Track& track : scene.clips[clip].tracks) {
      if (track.property == Property::kMorphWeights) drivers[track.node].push_back({clip, &track});
    }
  }
  return drivers;
}

// All that decides a target's weight, as numbers to compare.
std::vector<double> Behaviour(double at_rest, std::span<const Driver> drivers, int target) {
  std::vector<double> numbers{at_rest};
  for (const auto& [clip, track] : drivers) {
    if (target >= track->width) continue;
    std::vector<double> keys;
    for (size_t i = target; i < track->values.size(); i += track->width) keys.push_back(track->values[i]);
    if (std::ranges::all_of(keys, [&](double key) { return key == at_rest; })) continue;
    numbers.insert(numbers.end(),
                   {1.0 * clip, static_cast<double>(track->interpolation), static_cast<double>(keys.size())});
    numbers.insert(numbers.end(), track->times.begin(), track->times.end());
    numbers.insert(numbers.end(), keys.begin(), keys.end());
  }
  return numbers;
}

}  // namespace

Shapes::Shapes(const Scene& scene) {
  std::map<int, std::vector<Driver>> drivers = DriversByNode(scene);
  std::map<std::pair<std::string, std::vector<double>>, int> known;
  for (const int node : Instances(scene)) {
    const std::vector<std::string>& names = scene.meshes[scene.nodes[node].mesh].morph_names;
    const std::span<const double> weights = RestWeights(scene, node);
    std::vector<int>& shapes = shape_of_target_.emplace_back();
    std::map<int, int>& targets = target_of_shape_.emplace_back();
    for (int target = 0; target < weights.size(); ++target) {
      int shape = count_++;
      if (!names.empty() && !names[target].empty()) {
        const auto key = std::pair(names[target], Behaviour(weights[target], drivers[node], target));
        const int namesake = known.emplace(key, shape).first->second;
        if (!targets.contains(namesake)) shape = namesake;  // A mesh may use a name twice.
      }
      shapes.push_back(shape);
      targets.emplace(shape, target);
    }
  }
}

Vec3 Shapes::Offset(const Donor::Vertex& vertex, int shape) const {
  const auto target = target_of_shape_[vertex.part].find(shape);
  if (target == target_of_shape_[vertex.part].end()) return {};
  const Attribute* const offsets = FindAttribute(vertex.set->targets[target->second].offsets, kPositions);
  if (offsets == nullptr) return {};
  const float* const offset = &offsets->values[3 * vertex.index];
  return {offset[0], offset[1], offset[2]};
}

std::span<const double> RestWeights(const Scene& scene, int node) {
  const Node& instance = scene.nodes[node];
  return instance.morph_weights.empty() ? scene.meshes[instance.mesh].morph_weights : instance.morph_weights;
}

}  // namespace vix::transfer
