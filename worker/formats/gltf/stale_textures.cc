#include "worker/formats/gltf/stale_textures.h"

#include <algorithm>
#include <initializer_list>
#include <nlohmann/json.hpp>

#include "worker/formats/gltf/gltf_schema.h"

namespace vix {
namespace {

using Json = nlohmann::json;

// Annexes are carried unchecked, so any member may be absent or of another type.
Json Open(const Annex& annex) { return Json::parse(annex.json, nullptr, false); }

void Store(const Json& json, Annex& annex) {
  if (json.is_object()) annex.json = json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json* Find(Json& json, std::initializer_list<const char*> path) {
  Json* at = &json;
  for (const char* key : path) {
    if (!at->contains(key)) return nullptr;
    at = &(*at)[key];
  }
  return at;
}

std::vector<Json*> Children(Json* json) {
  std::vector<Json*> children;
  if (json == nullptr || !json->is_structured()) return children;
  for (Json& child : *json) children.push_back(&child);
  return children;
}

bool Mentions(const Json* text, std::string_view part) {
  return text != nullptr && text->is_string() && text->get_ref<const std::string&>().find(part) != std::string::npos;
}

// This shader's name tells a VRM 0.x loader to show the glTF material.
void UseGltfMaterials(Json& root) {
  for (Json* material : Children(Find(root, {"extensions", "VRM", "materialProperties"}))) {
    if (!material->is_object()) continue;
    (*material)["shader"] = "VRM_USE_GLTFSHADER";
    for (const char* key : {"floatProperties", "vectorProperties", "textureProperties", "keywordMap", "tagMap"}) {
      (*material)[key] = Json::object();
    }
  }
}

void DropSlidingExpressions(Json& root) {
  for (Json* group : Children(Find(root, {"extensions", "VRM", "blendShapeMaster", "blendShapeGroups"}))) {
    Json* const values = Find(*group, {"materialValues"});
    if (values == nullptr || !values->is_array()) continue;
    std::erase_if(values->get_ref<Json::array_t&>(),
                  [](Json& value) { return Mentions(Find(value, {"propertyName"}), "_ST"); });
  }
  for (const char* kind : {"preset", "custom"}) {
    for (Json* expression : Children(Find(root, {"extensions", "VRMC_vrm", "expressions", kind}))) {
      if (expression->is_object()) expression->erase("textureTransformBinds");
    }
  }
}

bool DrivesWhatIsGone(const Track& track) {
  if (track.property != Property::kOther) return false;
  Json channel = Open(track.annex);
  const Json* const pointer = Find(channel, {"target", "extensions", gltf::kAnimationPointer, "pointer"});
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
  textures.Keep(Find(root, {"extensions", "VRM", "meta", "texture"}));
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
  images.Keep(Find(root, {"extensions", "VRMC_vrm", "meta", "thumbnailImage"}));
  for (Json* light : Children(Find(root, {"extensions", "EXT_lights_image_based", "lights"}))) {
    for (Json* level : Children(Find(*light, {"specularImages"}))) {
      for (Json* side : Children(level)) images.Keep(side);
    }
  }
  for (Texture& texture : scene.textures) {
    images.Keep(texture.image);
    samplers.Keep(texture.sampler);
    Json rest = Open(texture.annex);
    for (Json* extension : Children(Find(rest, {"extensions"}))) images.Keep(Find(*extension, {"source"}));
    Store(rest, texture.annex);
  }
}

}  // namespace

void DropStaleTextures(Scene& scene) {
  Json root = Open(scene.annex);
  UseGltfMaterials(root);
  DropSlidingExpressions(root);
  DropStaleTracks(scene);
  KeepNamedTextures(root, scene);
  KeepNamedImages(root, scene);
  Store(root, scene.annex);
}

void DropUnnamedImages(Scene& scene) {
  Json root = Open(scene.annex);
  KeepNamedImages(root, scene);
  Store(root, scene.annex);
}

}  // namespace vix
