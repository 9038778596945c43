#include "worker/formats/assimp/fbx/fbx_facts.h"

#include <assimp/commonMetaData.h>

#include <algorithm>

#include <nlohmann/json.hpp>

#include "worker/formats/assimp/fbx/fbx_clips.h"
#include "worker/formats/assimp/fbx/fbx_transform.h"
#include "worker/formats/assimp/json_annex.h"

namespace vix {
namespace {

Similarity ToMetresYUp(const FbxObject& settings) {
  const std::array<std::string, 3> roles = {"CoordAxis", "UpAxis", "FrontAxis"};
  std::array<Vec3, 3> images;
  for (int role = 0; role < 3; ++role) {
    const auto axis = static_cast<int>(std::clamp(settings.Number(roles[role], role), 0.0, 2.0));
    images[axis][role] = settings.Number(roles[role] + "Sign", 1) < 0 ? -1 : 1;
  }
  const bool three_axes = std::ranges::count(images, Vec3()) == 0;
  const double centimetres = settings.Number("UnitScaleFactor", 1);
  return {.turn = three_axes ? Transform{images[0], images[1], images[2]} : Transform(),
          .scale = (centimetres > 0 ? centimetres : 1) / 100};
}

// assimp keeps the models' order, and skips those that it has no use for.
std::vector<FbxNode> MatchModels(const FbxDocument& document, const Scene& scene) {
  std::vector<FbxNode> nodes(scene.nodes.size());
  nodes[0].model = &document.Root();
  for (size_t node = 0; node < nodes.size(); ++node) {
    if (nodes[node].model == nullptr) continue;
    const std::vector<int>& children = scene.nodes[node].children;
    auto child = children.begin();
    for (const FbxObject* model : nodes[node].model->Children("Model")) {
      if (child != children.end() && scene.nodes[*child].name == model->Name()) nodes[*child++].model = model;
    }
  }
  return nodes;
}

nlohmann::json ValueOfProperty(const FbxRecord& property) {
  const std::string_view type = property.Value(1).bytes;
  const FbxValue& first = property.Value(kFbxFirstValue);
  if (first.type == 'S') return first.bytes;
  if (type == "bool" || type == "Bool") return first.Number() != 0;
  if (type == "int" || type == "Integer" || type == "enum" || type == "Enum") return first.Integer();
  std::vector<double> numbers;
  for (size_t i = kFbxFirstValue; i < property.values.size(); ++i) {
    if (property.values[i].type != 'S') numbers.push_back(property.values[i].Number());
  }
  // A number may be followed by its least and greatest values.
  const bool several = type.starts_with("Vector") || type.starts_with("Color");
  return several ? nlohmann::json(numbers) : nlohmann::json(first.Number());
}

Annex UserProperties(const FbxObject& object) {
  nlohmann::json extras;
  for (const FbxRecord& property : (*object.record)["Properties70"].children) {
    if (property.Value(kFbxFlags).bytes.find('U') == std::string_view::npos) continue;
    if (property.values.size() > kFbxFirstValue)
      extras[std::string(property.Value().bytes)] = ValueOfProperty(property);
  }
  Annex annex;
  if (!extras.is_null()) SetMember(annex, "extras", extras);
  return annex;
}

std::vector<FbxChannel> ChannelsOf(const FbxObject& geometry, MeshFacts& facts) {
  std::vector<FbxChannel> channels;
  for (const FbxObject* deformer : geometry.Children("Deformer", "BlendShape")) {
    for (const FbxObject* object : deformer->Children("Deformer", "BlendShapeChannel")) {
      const std::vector<const FbxObject*> shapes = object->Children("Geometry", "Shape");
      std::vector<double> full_at = (*object->record)["FullWeights"].Value().Numbers();
      const bool rising = std::ranges::adjacent_find(full_at, std::greater_equal()) == full_at.end();
      if (shapes.size() < 2 || full_at.size() != shapes.size() || !rising || full_at[0] <= 0) {
        full_at.clear();
        for (size_t i = 1; i <= shapes.size(); ++i) full_at.push_back(100.0 * i / shapes.size());
      }
      // Maya puts the deformer's name before the channel's.
      std::string_view name = object->Name();
      if (name.starts_with(std::string(deformer->Name()) + ".")) name.remove_prefix(deformer->Name().size() + 1);
      for (const FbxObject* shape : shapes)
        facts.morph_names.emplace_back(shape == shapes.back() ? name : shape->Name());
      channels.push_back({object, std::move(full_at)});
      channels.back().AppendWeights(RestPercent(*object), facts.morph_weights);
    }
  }
  return channels;
}

// assimp makes a piece for each slot, in the order that the faces first use them.
std::vector<double> SlotOfEachPiece(const FbxObject& geometry) {
  std::vector<double> slots;
  std::set<double> seen;
  for (const double slot : (*geometry.record)["LayerElementMaterial"]["Materials"].Value().Numbers()) {
    if (seen.insert(slot).second) slots.push_back(slot);
  }
  return slots.empty() ? std::vector<double>{0} : slots;
}

class MeshDescriber {
 public:
  explicit MeshDescriber(std::span<const FbxNode> nodes) {
    for (int node = 0; node < nodes.size(); ++node) node_of_model_.emplace(nodes[node].model, node);
  }

  void Describe(FbxNode& node, MeshFacts& facts) {
    facts.geometric = GeometricTransform(*node.model);
    const std::vector<const FbxObject*> geometries = node.model->Children("Geometry", "Mesh");
    if (geometries.size() != 1) return;
    const FbxObject& geometry = *geometries.front();
    node.channels = ChannelsOf(geometry, facts);
    facts.joints = Joints(geometry);
    const auto [slots, added] = slots_.try_emplace(&geometry);
    if (added) slots->second = SlotOfEachPiece(geometry);
    const std::vector<const FbxObject*> materials = node.model->Children("Material");
    for (const double slot : slots->second) {
      const bool filled = slot >= 0 && slot < materials.size();
      facts.materials.emplace_back(filled ? materials[static_cast<size_t>(slot)]->Name() : "");
    }
  }

 private:
  std::vector<int> Joints(const FbxObject& geometry) const {
    const std::vector<const FbxObject*> skins = geometry.Children("Deformer", "Skin");
    std::vector<int> joints;
    if (skins.empty()) return joints;
    for (const FbxObject* cluster : skins.back()->Children("Deformer", "Cluster")) {
      const std::vector<const FbxObject*> models = cluster->Children("Model");
      const auto node = models.empty() ? node_of_model_.end() : node_of_model_.find(models.front());
      if (node != node_of_model_.end()) joints.push_back(node->second);
    }
    return joints;
  }

  std::map<const FbxObject*, int> node_of_model_;
  std::map<const FbxObject*, std::vector<double>> slots_;
};

void WarnOfWhatIsLeftOut(const FbxDocument& document, Conversion& conversion) {
  std::set<std::string> surfaces, constraints, caches, dual;
  for (const FbxObject* geometry : document.All("Geometry")) {
    const std::string_view type = geometry->Type();
    if (type != "Mesh" && type != "Shape" && type != "Line")
      surfaces.emplace(geometry->Name().empty() ? type : geometry->Name());
  }
  for (const FbxObject* constraint : document.All("Constraint")) constraints.emplace(constraint->Name());
  for (const FbxObject* deformer : document.All("Deformer")) {
    if (deformer->Type() == "VertexCacheDeformer") caches.emplace(deformer->Name());
    const std::string_view skinning = (*deformer->record)["SkinningType"].Value().bytes;
    if (skinning == "DualQuaternion" || skinning == "Blend") dual.emplace(deformer->Name());
  }
  conversion.Warn("NURBS and patches are left out. Convert to polygons", surfaces);
  conversion.Warn("Constraints are left out. Bake into the clips", constraints);
  conversion.Warn("Vertex caches are left out", caches);
  conversion.Warn("Skins that blend dual quaternions now blend linearly", dual);
}

bool IsUneven(const Vec3& scale) {
  constexpr double kRounding = 1e-4;
  return Distance(scale, {scale.x, scale.x, scale.x}) > kRounding * Length(scale);
}

}  // namespace

void AddFbxFacts(const FbxDocument& document, Conversion& conversion) {
  conversion.change = ToMetresYUp(document.Root());
  aiString generator;
  if (conversion.source.mMetaData != nullptr) conversion.source.mMetaData->Get(AI_METADATA_SOURCE_GENERATOR, generator);
  conversion.from_blender = std::string_view(generator.C_Str()).starts_with("Blender");
  std::vector<FbxNode> nodes = MatchModels(document, conversion.scene);
  MeshDescriber describer(nodes);
  std::set<std::string> skewed, hidden;
  for (int i = 1; i < nodes.size(); ++i) {
    if (nodes[i].model == nullptr) continue;
    const FbxObject& model = *nodes[i].model;
    Node& node = conversion.scene.nodes[i];
    const FbxTransform transform(model);
    const Vec3 parent_scale = RestScale(*nodes[conversion.parents[i]].model);
    node.SetParts(transform.Parts(transform.Rest(), parent_scale));
    node.annex = UserProperties(model);
    const bool plain_product = model.Number("InheritType", 1) == 1 || node.parts->rotation == Quaternion{0, 0, 0, 1};
    if (!plain_product && IsUneven(parent_scale)) skewed.insert(node.name);
    if (conversion.origins[i]->mNumMeshes == 0) continue;
    describer.Describe(nodes[i], conversion.facts[i]);
    if (model.Number("Visibility", 1) == 0) hidden.insert(node.name);
  }
  for (const FbxObject* texture : document.All("Texture")) {
    const auto wrap = [&](const char* mode) {
      return texture->Number(mode) == 0 ? WrapMode::kRepeat : WrapMode::kClamp;
    };
    conversion.sampler_of_texture[std::string(FileOfTexture(*texture))] = {.wrap_u = wrap("WrapModeU"),
                                                                           .wrap_v = wrap("WrapModeV")};
  }
  AddFbxClips(document, nodes, conversion);
  conversion.Warn("A parent's uneven scale now skews these turned nodes, which FBX can exempt from it", skewed);
  conversion.Warn("Hidden meshes are now shown", hidden);
  WarnOfWhatIsLeftOut(document, conversion);
}

}  // namespace vix
