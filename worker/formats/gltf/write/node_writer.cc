#include "worker/formats/gltf/write/node_writer.h"

#include <algorithm>

#include "worker/formats/gltf/write/precision.h"
#include "worker/formats/gltf/write/result_writer.h"

namespace vix::gltf {
namespace {

std::array<double, 16> Matrix(const Transform& t) {
  return {t.x.x, t.x.y, t.x.z, 0, t.y.x,      t.y.y,      t.y.z,      0,
          t.z.x, t.z.y, t.z.z, 0, t.origin.x, t.origin.y, t.origin.z, 1};
}

std::array<double, 4> UnitRotation(std::array<double, 4> q) {
  const double length = std::sqrt(Square(q[0]) + Square(q[1]) + Square(q[2]) + Square(q[3]));
  if (length == 0) return TransformParts().rotation;
  const bool sound = std::abs(length - 1) <= kUnitTolerance;
  for (double& component : q) component = std::clamp(sound ? component : component / length, -1.0, 1.0);
  return q;
}

void WriteTransform(const Node& node, Json& entry) {
  if (!node.parts) {
    if (node.transform != Transform()) entry["matrix"] = Matrix(node.transform);
    return;
  }
  const TransformParts& parts = *node.parts;
  const TransformParts rest;
  const std::array<double, 4> rotation = UnitRotation(parts.rotation);
  if (parts.translation != rest.translation) entry["translation"] = Triple(parts.translation);
  if (rotation != rest.rotation) entry["rotation"] = rotation;
  if (parts.scale != rest.scale) entry["scale"] = Triple(parts.scale);
}

// The annex holds the other attributes, and names those of these three that the source had.
void WriteInstances(std::span<const TransformParts> instances, Json& attributes, ArrayStore& arrays) {
  const auto write = [&](const char* name, int width, const auto& part_of) {
    std::vector<float> values;
    bool needed = attributes.contains(name);
    for (const TransformParts& instance : instances) {
      const auto part = part_of(instance);
      needed = needed || part != part_of(TransformParts());
      for (int i = 0; i < width; ++i) values.push_back(static_cast<float>(part[i]));
    }
    if (needed) attributes[name] = arrays.Add(values, {Use::kOther, width});
  };
  write("TRANSLATION", 3, [](const TransformParts& parts) { return parts.translation; });
  write("ROTATION", 4, [](const TransformParts& parts) { return UnitRotation(parts.rotation); });
  write("SCALE", 3, [](const TransformParts& parts) { return parts.scale; });
}

Json WriteSkin(const Skin& skin, Document& document) {
  Json entry = document.Start(skin.annex, skin.name);
  entry["joints"] = skin.joints;
  if (skin.skeleton != kNone) entry["skeleton"] = skin.skeleton;
  // Written even if all are the identity: assimp crashes without them.
  std::vector<float> matrices;
  for (const Transform& inverse_bind : skin.inverse_bind) {
    for (const double number : Matrix(inverse_bind)) matrices.push_back(static_cast<float>(number));
  }
  entry["inverseBindMatrices"] = document.arrays.Add(matrices, {Use::kBindMatrices, 16});
  return entry;
}

// The annex holds the source's scenes. The default one shows the roots; the others list nodes that may since have been
// given a parent.
void WriteScenes(const Hierarchy& hierarchy, Json& root) {
  const int shown = root.emplace("scene", 0).first.value();
  Json& scenes = root["scenes"];
  if (scenes.empty()) scenes.push_back(Json::object());
  for (int i = 0; i < scenes.size(); ++i) {
    std::vector<int> tops = i == shown ? hierarchy.roots : scenes[i].value("nodes", std::vector<int>());
    std::set<int> listed;
    for (int& node : tops) node = hierarchy.top.at(node);
    std::erase_if(tops, [&](int top) { return !listed.insert(top).second; });
    scenes[i].erase("nodes");
    if (!tops.empty()) scenes[i]["nodes"] = tops;
  }
}

}  // namespace

void WriteNodes(const Scene& scene, const Hierarchy& hierarchy, std::span<const int> mesh_numbers, Document& document) {
  std::map<int, double> diagonals;  // By mesh, since many nodes may show one.
  for (int i = 0; i < hierarchy.nodes.size(); ++i) {
    const Node& node = hierarchy.nodes[i];
    Json entry = document.Start(node.annex, node.name);
    WriteTransform(node, entry);
    if (!node.children.empty()) entry["children"] = node.children;
    const bool shows = node.mesh != kNone && mesh_numbers[node.mesh] != kNone;
    if (shows) entry["mesh"] = mesh_numbers[node.mesh];
    if (shows && node.skin != kNone) entry["skin"] = node.skin;
    if (shows && !node.morph_weights.empty()) entry["weights"] = node.morph_weights;
    if (const auto instances = hierarchy.instances.find(i); shows && instances != hierarchy.instances.end()) {
      WriteInstances(instances->second, entry["extensions"][kInstancing]["attributes"], document.arrays);
    } else {
      EraseFrom(entry, "extensions", kInstancing);
    }
    if (!node.lower_levels.empty()) {
      const auto [diagonal, added] = diagonals.try_emplace(node.mesh);
      if (added && shows) diagonal->second = MeshBounds(scene.meshes[node.mesh]).Diagonal();
      WriteLowerLevels(node.lower_levels, diagonal->second, entry);
    }
    document.root["nodes"].push_back(std::move(entry));
  }
  for (const Skin& skin : hierarchy.skins) document.root["skins"].push_back(WriteSkin(skin, document));
  WriteScenes(hierarchy, document.root);
}

}  // namespace vix::gltf
