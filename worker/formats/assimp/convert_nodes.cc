// The tree of nodes: its first form, its frame and its last form.
#include <algorithm>
#include <charconv>

#include <nlohmann/json.hpp>

#include "kernel/base/status_macros.h"
#include "kernel/scene/decompose.h"
#include "worker/formats/assimp/conversion.h"
#include "worker/formats/assimp/json_annex.h"
#include "worker/formats/faults.h"
#include "worker/formats/limits.h"
#include "worker/formats/wording.h"

namespace vix {
namespace {

// Null for a type that no reader puts on a node.
nlohmann::json ValueOfEntry(const aiMetadataEntry& entry) {
  if (entry.mData == nullptr) return nullptr;
  if (entry.mType == AI_BOOL) return *static_cast<const bool*>(entry.mData);
  if (entry.mType == AI_INT32) return *static_cast<const int32_t*>(entry.mData);
  if (entry.mType == AI_UINT64) return *static_cast<const uint64_t*>(entry.mData);
  if (entry.mType == AI_FLOAT) return *static_cast<const float*>(entry.mData);
  if (entry.mType == AI_DOUBLE) return *static_cast<const double*>(entry.mData);
  if (entry.mType == AI_AISTRING) return static_cast<const aiString*>(entry.mData)->C_Str();
  if (entry.mType != AI_AIVECTOR3D) return nullptr;
  const aiVector3D& v = *static_cast<const aiVector3D*>(entry.mData);
  return {v.x, v.y, v.z};
}

Annex Extras(const aiMetadata& metadata) {
  nlohmann::json extras;
  for (unsigned i = 0; i < metadata.mNumProperties; ++i) {
    nlohmann::json value = ValueOfEntry(metadata.mValues[i]);
    if (!value.is_null()) extras[metadata.mKeys[i].C_Str()] = std::move(value);
  }
  Annex annex;
  if (!extras.is_null()) SetMember(annex, "extras", extras);
  return annex;
}

// 0.01, for the float nearest to it.
double ShortestDecimal(double number) {
  std::array<char, 32> text{};
  const char* const end = std::to_chars(text.begin(), text.end(), static_cast<float>(number)).ptr;
  std::from_chars(text.data(), end, number);
  return number;
}

std::optional<Similarity> AsChangeOfAxesAndUnits(const Transform& transform) {
  constexpr double kRounding = 1e-6;
  Similarity change{.turn = transform, .scale = ShortestDecimal(Length(transform.x))};
  if (transform.origin != Vec3() || !(change.scale > 0)) return std::nullopt;
  for (Vec3* image : {&change.turn.x, &change.turn.y, &change.turn.z}) {
    const Vec3 unit = *image / change.scale;
    *image = Vec3{std::round(unit.x), std::round(unit.y), std::round(unit.z)} + Vec3();
    if (SquaredLength(*image) != 1 || Distance(*image, unit) > kRounding) return std::nullopt;
  }
  if (Dot(Cross(change.turn.x, change.turn.y), change.turn.z) == 0) return std::nullopt;
  return change;
}

bool IsDriven(const Scene& scene, int node) {
  return std::ranges::any_of(scene.clips,
                             [&](const Clip& clip) { return std::ranges::count(clip.tracks, node, &Track::node) > 0; });
}

// Blender writes metres as centimetres by scaling each topmost node by 100. Undoing that leaves no scale anywhere.
bool TopsHoldTheUnit(const Scene& scene, double unit) {
  int votes = 0;
  for (const int top : scene.nodes[0].children) {
    const double squared_scale = SquaredLength(scene.nodes[top].transform.y);
    votes += (squared_scale * unit > 1) == (unit < 1) ? 1 : -1;
  }
  return votes > 0;
}

void ScaleTops(Conversion& conversion, double scale) {
  Scene& scene = conversion.scene;
  for (const int top : scene.nodes[0].children) {
    Node& node = scene.nodes[top];
    node.transform = Transform{{scale, 0, 0}, {0, scale, 0}, {0, 0, scale}} * node.transform;
    if (node.parts) node.SetParts({scale * node.parts->translation, node.parts->rotation, scale * node.parts->scale});
  }
  for (Clip& clip : scene.clips) {
    for (Track& track : clip.tracks) {
      const bool lengths = track.property == Property::kTranslation || track.property == Property::kScale;
      if (!lengths || conversion.parents[track.node] != 0) continue;
      for (float& value : track.values) value = static_cast<float>(scale * value);
    }
  }
}

// A transform that shears has none, but a node that a clip drives must.
void GiveParts(Conversion& conversion) {
  Scene& scene = conversion.scene;
  std::vector<bool> driven(scene.nodes.size());
  for (const Clip& clip : scene.clips) {
    for (const Track& track : clip.tracks)
      driven[track.node] = driven[track.node] || track.property != Property::kMorphWeights;
  }
  std::set<std::string> straightened;
  for (int i = 0; i < driven.size(); ++i) {
    Node& node = scene.nodes[i];
    if (node.parts) {
      node.SetParts(*node.parts);
    } else if (const Decomposition split = Decompose(node.transform); !split.first_turn) {
      node.SetParts(split.parts);
    } else if (driven[i]) {
      node.SetParts(PartsWithoutShear(node.transform));
      straightened.insert(node.name);
    }
  }
  conversion.Warn("An animated node cannot shear. At rest, these no longer do", straightened);
}

// The joints of a skin must be in one tree.
bool RootIsNeeded(const Scene& scene) {
  const Node& root = scene.nodes[0];
  if (scene.roots != std::vector{0} || root.transform != Transform() || root.mesh != kNone || !root.annex.Empty() ||
      IsDriven(scene, 0)) {
    return true;
  }
  std::vector<int> top(scene.nodes.size(), kNone), pending = root.children;
  for (const int node : pending) top[node] = node;
  while (!pending.empty()) {
    const int node = pending.back();
    pending.pop_back();
    for (const int child : scene.nodes[node].children) top[pending.emplace_back(child)] = top[node];
  }
  return std::ranges::any_of(scene.skins, [&](const Skin& skin) {
    return std::ranges::any_of(skin.joints, [&](int joint) { return joint == 0 || top[joint] != top[skin.joints[0]]; });
  });
}

void DropRoot(Scene& scene) {
  scene.roots = scene.nodes[0].children;
  scene.nodes.erase(scene.nodes.begin());
  for (int& root : scene.roots) --root;
  for (Node& node : scene.nodes) {
    for (int& child : node.children) --child;
  }
  for (Skin& skin : scene.skins) {
    for (int& joint : skin.joints) --joint;
  }
  for (Clip& clip : scene.clips) {
    for (Track& track : clip.tracks) --track.node;
  }
}

// As against a root that an artist named, which some formats have.
bool RootIsMadeUp(const Conversion& conversion) {
  const std::string& name = conversion.scene.nodes[0].name;
  return conversion.From("FBX") || conversion.From("Collada") || name.empty() || name.starts_with('<') ||
         name.starts_with('$') || name == "Root";
}

}  // namespace

absl::Status ConvertNodes(Conversion& conversion) {
  conversion.origins = {conversion.source.mRootNode};
  conversion.parents = {kNone};
  for (int i = 0; i < conversion.origins.size(); ++i) {
    const aiNode& source = *conversion.origins[i];
    Node& node = conversion.scene.nodes.emplace_back(
        Node{.name = source.mName.C_Str(), .transform = FromAssimp(source.mTransformation)});
    if (!IsFinite(node.transform)) return FaultAt("node " + Quoted(node.name), "its transform is not finite");
    // For FBX, assimp mixes the user's properties with the format's own.
    if (source.mMetaData != nullptr && !conversion.From("FBX")) node.annex = Extras(*source.mMetaData);
    if (i > 0) conversion.node_of_name.emplace(node.name, i);
    for (const aiNode* child : std::span(source.mChildren, source.mNumChildren)) {
      if (child == nullptr || child->mName.C_Str() == kHiddenNode) continue;
      node.children.push_back(static_cast<int>(conversion.origins.size()));
      conversion.origins.push_back(child);
      conversion.parents.push_back(i);
    }
    VIX_RETURN_IF_ERROR(CheckNodeCount(std::ssize(conversion.origins)));
  }
  conversion.node_of_name.emplace(conversion.scene.nodes[0].name, 0);
  conversion.facts.resize(conversion.origins.size());
  conversion.scene.roots = {0};
  return absl::OkStatus();
}

void BakeFrame(Conversion& conversion) {
  Scene& scene = conversion.scene;
  Similarity& change = conversion.change;
  const std::optional<Similarity> of_root = AsChangeOfAxesAndUnits(scene.nodes[0].transform);
  if (of_root && !IsDriven(scene, 0)) {
    change = {.turn = change.turn * of_root->turn, .scale = change.scale * of_root->scale};
    scene.nodes[0].transform = {};
  }
  conversion.metres_per_unit = change.scale;
  if (conversion.From("FBX") && TopsHoldTheUnit(scene, change.scale)) {
    ScaleTops(conversion, std::exchange(change.scale, 1));
  }
  // Reframe would take a user's property named "camera" for a reason not to bake.
  std::vector<Annex> annexes;
  for (Node& node : scene.nodes) annexes.push_back(std::exchange(node.annex, {}));
  Reframe(scene, change);
  for (size_t i = 0; i < annexes.size(); ++i) scene.nodes[i].annex = std::move(annexes[i]);
}

void FinishTree(Conversion& conversion) {
  GiveParts(conversion);
  if (RootIsMadeUp(conversion) && !RootIsNeeded(conversion.scene)) DropRoot(conversion.scene);
  for (Node& node : conversion.scene.nodes) node.name = ValidUtf8(node.name);
  for (Clip& clip : conversion.scene.clips) clip.name = ValidUtf8(clip.name);
}

}  // namespace vix
