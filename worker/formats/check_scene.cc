#include "worker/formats/check_scene.h"

#include <algorithm>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "kernel/base/status_macros.h"
#include "worker/formats/faults.h"
#include "worker/formats/text_encoding.h"
#include "worker/formats/wording.h"

namespace vix {
namespace {

// What is wrong with one thing, or null.
using Cause = const char*;

bool Within(int index, size_t count) { return index >= 0 && index < count; }
bool NoneOrWithin(int index, size_t count) { return index == kNone || Within(index, count); }

bool AllWithin(std::span<const int> indices, size_t count) {
  unsigned highest = 0;  // A negative index is higher than any other.
  for (const int index : indices) highest = std::max(highest, static_cast<unsigned>(index));
  return indices.empty() || highest < count;
}

template <typename Numbers>
bool AllFinite(const Numbers& numbers) {
  return std::ranges::all_of(numbers, [](const auto& number) { return InRange(number); });
}

bool Finite(const Transform& t) { return AllFinite(std::array{t.x, t.y, t.z, t.origin}); }

bool Fit(std::span<const Attribute> attributes, size_t rows) {
  return std::ranges::all_of(attributes,
                             [&](const Attribute& a) { return a.width > 0 && a.values.size() == rows * a.width; });
}

Cause FaultOf(const VertexSet& set) {
  const size_t count = set.positions.size();
  if (!AllFinite(set.positions)) return "a coordinate is not a finite number";
  if (!Fit(set.attributes, count)) return "an attribute has not one value for each vertex";
  const auto& [width, joints, weights] = set.influences;
  if (joints.size() != count * width || weights.size() != joints.size())
    return "its joints and weights do not match its vertices";
  if (!AllFinite(weights)) return "a skin weight is not a finite number";
  for (const MorphTarget& target : set.targets) {
    if (!Fit(target.offsets, count)) return "a morph target has not one offset for each vertex";
  }
  return nullptr;
}

Cause FaultOf(const Mesh& mesh, const Scene& scene) {
  if (!AllFinite(mesh.morph_weights)) return "a morph weight is not a finite number";
  for (const VertexSet& set : mesh.vertex_sets) {
    if (const Cause cause = FaultOf(set)) return cause;
  }
  for (const Primitive& primitive : mesh.primitives) {
    if (!Within(primitive.vertex_set, mesh.vertex_sets.size())) return "a primitive has no vertices";
    if (!NoneOrWithin(primitive.material, scene.materials.size())) return "it names a material that is not there";
    const size_t count = mesh.vertex_sets[primitive.vertex_set].positions.size();
    if (!AllWithin(primitive.faces.Corners(), count) || !AllWithin(primitive.lines, count) ||
        !AllWithin(primitive.points, count)) {
      return "it names a vertex that is not there";
    }
    if (primitive.lines.size() % 2 != 0) return "a line has one end";
    if (!Fit(primitive.corner_attributes, primitive.faces.Corners().size()))
      return "an attribute has not one value for each corner";
  }
  return nullptr;
}

Cause FaultOf(const Material& material, const Scene& scene) {
  bool finite = AllFinite(material.base_colour) && AllFinite(material.emission) &&
                AllFinite(std::array{material.metallic.value_or(0), material.roughness, material.alpha_cutoff});
  for (const TextureUse* use : {&material.base_colour_map, &material.metallic_roughness_map, &material.normal_map,
                                &material.occlusion_map, &material.emission_map}) {
    if (!NoneOrWithin(use->texture, scene.textures.size())) return "it names a texture that is not there";
    const auto [offset, rotation, scale] = use->transform.value_or(UvTransform());
    finite = finite && AllFinite(std::array{use->strength, offset.x, offset.y, rotation, scale.x, scale.y});
  }
  return finite ? nullptr : "a number is not finite";
}

Cause FaultOf(const Texture& texture, const Scene& scene) {
  if (!NoneOrWithin(texture.image, scene.images.size())) return "it names an image that is not there";
  return NoneOrWithin(texture.sampler, scene.samplers.size()) ? nullptr : "it names a sampler that is not there";
}

Cause FaultOf(const Skin& skin, const Scene& scene) {
  if (!AllWithin(skin.joints, scene.nodes.size()) || !NoneOrWithin(skin.skeleton, scene.nodes.size())) {
    return "it names a node that is not there";
  }
  if (skin.inverse_bind.size() != skin.joints.size()) return "it has not one inverse bind matrix for each joint";
  return std::ranges::all_of(skin.inverse_bind, Finite) ? nullptr : "an inverse bind matrix is not finite";
}

Cause FaultOf(const Clip& clip, const Scene& scene) {
  for (const Track& track : clip.tracks) {
    if (!NoneOrWithin(track.node, scene.nodes.size())) return "it drives a node that is not there";
    const size_t in_key = track.interpolation == Interpolation::kCubicSpline ? 3 : 1;
    if (track.values.size() != track.times.size() * in_key * track.width)
      return "a track has not one value for each time";
    if (!AllFinite(track.times) || !AllFinite(track.values)) return "a key is not finite";
  }
  return nullptr;
}

Cause FaultOf(const Node& node, const Scene& scene) {
  const auto is_node = [&](const LowerLevel& level) { return Within(level.node, scene.nodes.size()); };
  if (!AllWithin(node.children, scene.nodes.size()) || !std::ranges::all_of(node.lower_levels, is_node)) {
    return "it names a node that is not there";
  }
  if (!NoneOrWithin(node.mesh, scene.meshes.size())) return "it names a mesh that is not there";
  if (!NoneOrWithin(node.skin, scene.skins.size())) return "it names a skin that is not there";
  if (!AllFinite(node.morph_weights)) return "a morph weight is not a finite number";
  return node.parts && !(AllFinite(node.parts->rotation) && InRange(node.parts->scale)) ? "its transform is not finite"
                                                                                        : nullptr;
}

template <typename T>
absl::Status CheckEach(const char* kind, const std::vector<T>& things, const Scene& scene) {
  for (size_t i = 0; i < things.size(); ++i) {
    if (const Cause cause = FaultOf(things[i], scene)) return FaultAt(absl::StrCat(kind, " ", i), cause);
  }
  return absl::OkStatus();
}

// With one parent at most for each node, a walk from those that have none misses just the cycles.
absl::Status CheckForest(const Scene& scene) {
  std::vector<bool> placed(scene.nodes.size());
  for (const Node& node : scene.nodes) {
    for (const int child : node.children) {
      if (placed[child]) return FaultAt(absl::StrCat("node ", child), "it has two parents");
      placed[child] = true;
    }
  }
  std::vector<int> reached;
  for (int node = 0; node < placed.size(); ++node) {
    if (!placed[node]) reached.push_back(node);
  }
  for (size_t i = 0; i < reached.size(); ++i) {
    const std::vector<int>& children = scene.nodes[reached[i]].children;
    reached.insert(reached.end(), children.begin(), children.end());
  }
  if (reached.size() < scene.nodes.size()) return FaultAt("its nodes", "one is its own ancestor");
  return AllWithin(scene.roots, scene.nodes.size()) ? absl::OkStatus() : FaultAt("its scene", "a root is not there");
}

// One more than the highest joint that has a weight.
size_t JointsNeeded(const Mesh& mesh) {
  size_t needed = 0;
  for (const VertexSet& set : mesh.vertex_sets) {
    const auto& [width, joints, weights] = set.influences;
    for (size_t i = 0; i < joints.size(); ++i) {
      if (weights[i] > 0) needed = std::max(needed, size_t{static_cast<unsigned>(joints[i])} + 1);
    }
  }
  return needed;
}

absl::Status CheckPlaces(const Scene& scene) {
  std::vector<size_t> joints_needed(scene.meshes.size());
  std::ranges::transform(scene.meshes, joints_needed.begin(), JointsNeeded);
  const std::vector<Transform> world = WorldTransforms(scene);
  for (int index = 0; index < world.size(); ++index) {
    const Node& node = scene.nodes[index];
    if (!Finite(world[index])) return FaultAt(absl::StrCat("node ", index), "its transform is not finite");
    if (node.mesh != kNone && node.skin != kNone && joints_needed[node.mesh] > scene.skins[node.skin].joints.size()) {
      return FaultAt(absl::StrCat("node ", index), "its mesh names a joint that its skin lacks");
    }
  }
  return absl::OkStatus();
}

// Instances count each time: a small file can show one mesh a million times.
absl::Status CheckWhatIsShown(const Scene& scene) {
  std::vector<int64_t> uses(scene.meshes.size());
  for (const int node : ShownNodes(scene)) {
    if (scene.nodes[node].mesh != kNone) ++uses[scene.nodes[node].mesh];
  }
  int64_t triangles = 0, vertices = 0, lines = 0, points = 0;
  for (size_t i = 0; i < uses.size(); ++i) {
    for (const VertexSet& set : scene.meshes[i].vertex_sets) vertices += uses[i] * std::ssize(set.positions);
    for (const Primitive& primitive : scene.meshes[i].primitives) {
      triangles += uses[i] * primitive.faces.TriangleCount();
      lines += uses[i] * std::ssize(primitive.lines) / 2;
      points += uses[i] * std::ssize(primitive.points);
    }
  }
  if (triangles + lines > 0) return CheckSize(std::max(vertices, 2 * lines + points), triangles);
  if (points > 0 && scene.clips.empty()) return NoFaces(points);
  // A skeleton, a clip or a camera is an asset too. One bare node is what is left of an export of nothing.
  const auto bare = [](const Node& node) {
    return node.mesh != kNone || (node.children.empty() && node.annex.Empty());
  };
  return scene.clips.empty() && scene.skins.empty() && std::ranges::all_of(scene.nodes, bare) ? NoFaces(0)
                                                                                              : absl::OkStatus();
}

void Mend(std::string& text) {
  if (!IsUtf8(text)) text = ValidUtf8(text);
}

template <typename T>
void MendEach(std::vector<T>& things) {
  for (T& thing : things) {
    if constexpr (requires { thing.name; }) Mend(thing.name);
    Mend(thing.annex.json);
  }
}

void MendAttributes(std::vector<Attribute>& attributes, std::set<std::string>& mended) {
  for (Attribute& attribute : attributes) {
    Mend(attribute.name);
    if (attribute.name.starts_with('_') || AllFinite(attribute.values)) continue;
    std::ranges::replace_if(attribute.values, [](float value) { return !InRange(value); }, 0);
    mended.insert(attribute.name);
  }
}

void MendMesh(Mesh& mesh, std::set<std::string>& mended) {
  std::ranges::for_each(mesh.morph_names, Mend);
  MendEach(mesh.primitives);
  for (Primitive& primitive : mesh.primitives) MendAttributes(primitive.corner_attributes, mended);
  for (VertexSet& set : mesh.vertex_sets) {
    MendAttributes(set.attributes, mended);
    for (MorphTarget& target : set.targets) MendAttributes(target.offsets, mended);
  }
}

}  // namespace

absl::Status CheckScene(const Scene& scene) {
  VIX_RETURN_IF_ERROR(CheckNodeCount(std::ssize(scene.nodes)));
  VIX_RETURN_IF_ERROR(CheckEach("node", scene.nodes, scene));
  VIX_RETURN_IF_ERROR(CheckEach("mesh", scene.meshes, scene));
  VIX_RETURN_IF_ERROR(CheckEach("material", scene.materials, scene));
  VIX_RETURN_IF_ERROR(CheckEach("texture", scene.textures, scene));
  VIX_RETURN_IF_ERROR(CheckEach("skin", scene.skins, scene));
  VIX_RETURN_IF_ERROR(CheckEach("clip", scene.clips, scene));
  VIX_RETURN_IF_ERROR(CheckForest(scene));
  VIX_RETURN_IF_ERROR(CheckPlaces(scene));
  return CheckWhatIsShown(scene);
}

void MendScene(LoadedModel& model) {
  Scene& scene = model.scene;
  Mend(scene.annex.json);
  MendEach(scene.nodes);
  MendEach(scene.meshes);
  MendEach(scene.materials);
  MendEach(scene.skins);
  MendEach(scene.textures);
  MendEach(scene.images);
  MendEach(scene.samplers);
  MendEach(scene.clips);
  for (Image& image : scene.images) Mend(image.path);
  for (Clip& clip : scene.clips) MendEach(clip.tracks);
  std::set<std::string> mended;
  for (Mesh& mesh : scene.meshes) MendMesh(mesh, mended);
  if (!mended.empty()) {
    model.warnings.push_back("Values of " + absl::StrJoin(mended, ", ") + " that are not finite were set to 0.");
  }
  std::ranges::for_each(model.warnings, Mend);
}

}  // namespace vix
