#include "worker/formats/gltf/borrow_material.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "worker/formats/annex_json.h"
#include "worker/formats/gltf/texture_slots.h"

namespace vix {
namespace {

template <typename T>
int Append(std::vector<T>& list, T item) {
  list.push_back(std::move(item));
  return static_cast<int>(list.size()) - 1;
}

// A texture's annex may name other images, so it stays behind.
int BorrowTexture(const Scene& from, int index, Scene& scene) {
  const Texture& texture = from.textures[index];
  Texture copy{.name = texture.name};
  if (texture.sampler != kNone) copy.sampler = Append(scene.samplers, from.samplers[texture.sampler]);
  if (texture.image != kNone) {
    const Image& image = from.images[texture.image];
    const auto same = std::ranges::find_if(
        scene.images, [&](const Image& other) { return other.path == image.path && other.bytes == image.bytes; });
    copy.image =
        same == scene.images.end() ? Append(scene.images, image) : static_cast<int>(same - scene.images.begin());
  }
  return Append(scene.textures, std::move(copy));
}

// VRM 0.x has an entry for each material, in their order.
void DescribeForVrm0(const std::string& name, Scene& scene) {
  nlohmann::json root = OpenAnnex(scene.annex);
  nlohmann::json* const all = FindMember(root, {"extensions", "VRM", "materialProperties"});
  if (all == nullptr || !all->is_array() || all->size() != scene.materials.size()) return;
  nlohmann::json& entry = all->emplace_back(nlohmann::json{{"name", name}, {"shader", "VRM_USE_GLTFSHADER"}});
  for (const char* key : {"floatProperties", "vectorProperties", "textureProperties", "keywordMap", "tagMap"})
    entry[key] = nlohmann::json::object();
  StoreAnnex(root, scene.annex);
}

}  // namespace

int BorrowMaterial(const Scene& from, int material, Scene& scene) {
  Material copy = from.materials[material];
  for (TextureUse* use : {&copy.base_colour_map, &copy.metallic_roughness_map, &copy.normal_map, &copy.occlusion_map,
                          &copy.emission_map}) {
    if (use->texture != kNone) use->texture = BorrowTexture(from, use->texture, scene);
  }
  nlohmann::json annex = OpenAnnex(copy.annex);
  // MToon has maps that are no slots, and would name textures of the other scene.
  if (nlohmann::json* extensions = FindMember(annex, {"extensions"});
      extensions != nullptr && extensions->is_object()) {
    extensions->erase("VRMC_materials_mtoon");
  }
  for (const TextureSlot& slot : TextureSlots(from)) {
    if (slot.material != material || slot.pointer.empty()) continue;
    const nlohmann::json::json_pointer pointer(slot.pointer);
    if (annex.contains(pointer)) annex[pointer]["index"] = BorrowTexture(from, slot.use.texture, scene);
  }
  StoreAnnex(annex, copy.annex);
  DescribeForVrm0(copy.name, scene);
  return Append(scene.materials, std::move(copy));
}

}  // namespace vix
