#include "worker/jobs/distance_model.h"

#include <algorithm>
#include <utility>

#include "kernel/base/status_macros.h"
#include "kernel/measure/distance_map.h"
#include "kernel/scene/flatten.h"
#include "worker/formats/write_model.h"

namespace vix {
namespace {

// In linear light. The scale is fixed, so that two results can be compared by eye.
Vec3 ColourOfDistance(double distance) {
  constexpr double kFullColour = 0.0025;  // Of the diagonal.
  constexpr Vec3 kOn{0.8, 0.8, 0.8}, kOutside{0.7, 0.02, 0.02}, kInside{0.02, 0.1, 0.7};
  return Lerp(kOn, distance > 0 ? kOutside : kInside, std::min(1.0, std::abs(distance) / kFullColour));
}

std::vector<Attribute> AttributesOf(const DistanceMap& map) {
  Attribute normals{.name = std::string(kNormals), .width = 3};
  Attribute colours{.name = std::string(kColours), .width = 3, .storage = Storage::kUnitByte};
  Attribute distances{.name = "_DISTANCE"};
  for (size_t i = 0; i < map.distances.size(); ++i) {
    const Vec3 colour = ColourOfDistance(map.distances[i]);
    for (const int axis : {0, 1, 2}) {
      normals.values.push_back(static_cast<float>(map.normals[i][axis]));
      colours.values.push_back(static_cast<float>(std::rint(255 * colour[axis]) / 255));
    }
    distances.values.push_back(static_cast<float>(map.distances[i]));
  }
  return {std::move(normals), std::move(colours), std::move(distances)};
}

Scene SceneOf(DistanceMap map) {
  Mesh mesh{.name = "distance"};
  mesh.vertex_sets.push_back({.positions = std::move(map.mesh.positions), .attributes = AttributesOf(map)});
  Primitive& primitive = mesh.primitives.emplace_back(Primitive{.material = 0});
  for (const std::array<int, 3>& face : map.mesh.faces) primitive.faces.Add(face);
  Scene scene{.materials = {{.name = "distance", .double_sided = true}}};
  scene.AddRoot(std::move(mesh));
  return scene;
}

}  // namespace

absl::Status AddDistanceModel(const Scene& source, const Scene& low, JobResult& result) {
  const Scene scene = SceneOf(MapDistance(Flatten(source).soup, Flatten(low).soup));
  VIX_ASSIGN_OR_RETURN(WrittenModel written, WriteModel(scene, "glb"));
  result.artefacts.push_back({.name = "distance.glb", .bytes = std::move(written.bytes)});
  return absl::OkStatus();
}

}  // namespace vix
