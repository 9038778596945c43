#include "worker/formats/gltf/stale_textures.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "worker/formats/annex_json.h"
#include "worker/formats/gltf/gltf_schema.h"

namespace vix {
namespace {

using Json = nlohmann::json;

bool Mentions(const Json* text, std::string_view part) {
  return text != nullptr && text->is_string() && text->get_ref<const std::string&>().find(part) != std::string::npos;
}

// This shader's name tells a VRM 0.x loader to show the glTF material.
void UseGltfMaterials(Json& root) {
  for (Json* material : ChildrenOf(FindMember(root, {"extensions", "VRM", "materialProperties"}))) {
    if (!material->is_object()) continue;
    (*material)["shader"] = "VRM_USE_GLTFSHADER";
    for (const char* key : {"floatProperties", "vectorProperties", "textureProperties", "keywordMap", "tagMap"}) {
      (*material)[key] = Json::object();
    }
  }
}

void DropSlidingExpressions(Json& root) {
  for (Json* group : ChildrenOf(FindMember(root, {"extensions", "VRM", "blendShapeMaster", "blendShapeGroups"}))) {
    Json* const values = FindMember(*group, {"materialValues"});
    if (values == nullptr || !values->is_array()) continue;
    std::erase_if(values->get_ref<Json::array_t&>(),
                  [](Json& value) { return Mentions(FindMember(value, {"propertyName"}), "_ST"); });
  }
  for (const char* kind : {"preset", "custom"}) {
    for (Json* expression : ChildrenOf(FindMember(root, {"extensions", "VRMC_vrm", "expressions", kind}))) {
      if (expression->is_object()) expression->erase("textureTransformBinds");
    }
  }
}

bool DrivesWhatIsGone(const Track& track) {
  if (track.property != Property::kOther) return false;
  Json channel = OpenAnnex(track.annex);
  const Json* const pointer = FindMember(channel, {"target", "extensions", gltf::kAnimationPointer, "pointer"});
  return Mentions(pointer, "/materials/") && (Mentions(pointer, "Texture/") || Mentions(pointer, "/extensions/"));
}

void DropStaleTracks(Scene& scene) {
  for (Clip& clip : scene.clips) std::erase_if(clip.tracks, DrivesWhatIsGone);
}

// Keeps the items that are asked for, in the order of asking.
template <typename Item>
class Survivors {
 public:
  explicit Survivors(std::vector<Item>& items) : items_(items), old_(std::move(items)), numbers_(old_.size(), kNone) {
    items_.clear();
  }

  void Keep(int& index) {
    if (index == kNone) return;
    if (numbers_[index] == kNone) {
      numbers_[index] = static_cast<int>(items_.size());
      items_.push_back(std::move(old_[index]));
    }
    index = numbers_[index];
  }

  void Keep(Json* index) {
    if (index == nullptr || !index->is_number_unsigned() || index->get<size_t>() >= old_.size()) return;
    int number = index->get<int>();
    Keep(number);
    *index = number;
  }

 private:
  std::vector<Item>& items_;
  std::vector<Item> old_;
  std::vector<int> numbers_;
};

void KeepNamedTextures(Json& root, Scene& scene) {
  Survivors textures(scene.textures);
  textures.Keep(FindMember(root, {"extensions", "VRM", "meta", "texture"}));
  for (Material& material : scene.materials) {
    for (TextureUse* use : {&material.base_colour_map, &material.metallic_roughness_map, &material.normal_map,
                            &material.occlusion_map, &material.emission_map}) {
      textures.Keep(use->texture);
    }
  }
}

void KeepNamedImages(Json& root, Scene& scene) {
  Survivors images(scene.images);
  Survivors samplers(scene.samplers);
  images.Keep(FindMember(root, {"extensions", "VRMC_vrm", "meta", "thumbnailImage"}));
  for (Json* light : ChildrenOf(FindMember(root, {"extensions", "EXT_lights_image_based", "lights"}))) {
    for (Json* level : ChildrenOf(FindMember(*light, {"specularImages"}))) {
      for (Json* side : ChildrenOf(level)) images.Keep(side);
    }
  }
  for (Texture& texture : scene.textures) {
    images.Keep(texture.image);
    samplers.Keep(texture.sampler);
    Json rest = OpenAnnex(texture.annex);
    for (Json* extension : ChildrenOf(FindMember(rest, {"extensions"})))
      images.Keep(FindMember(*extension, {"source"}));
    StoreAnnex(rest, texture.annex);
  }
}

}  // namespace

void DropStaleTextures(Scene& scene) {
  Json root = OpenAnnex(scene.annex);
  UseGltfMaterials(root);
  DropSlidingExpressions(root);
  DropStaleTracks(scene);
  StoreAnnex(root, scene.annex);
  DropUnnamedTextures(scene);
}

void DropUnnamedTextures(Scene& scene) {
  Json root = OpenAnnex(scene.annex);
  KeepNamedTextures(root, scene);
  KeepNamedImages(root, scene);
  StoreAnnex(root, scene.annex);
}

void DropUnnamedImages(Scene& scene) {
  Json root = OpenAnnex(scene.annex);
  KeepNamedImages(root, scene);
  StoreAnnex(root, scene.annex);
}

}  // namespace vix
