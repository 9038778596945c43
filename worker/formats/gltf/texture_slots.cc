#include "worker/formats/gltf/texture_slots.h"

#include <algorithm>
#include <array>

#include <nlohmann/json.hpp>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"

#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "worker/formats/annex_json.h"

namespace vix {
namespace {

using Json = nlohmann::json;
using Pointer = Json::json_pointer;

constexpr const char* kVrmMaterials = "/extensions/VRM/materialProperties";
constexpr const char* kTransform = "KHR_texture_transform";

constexpr auto kOwnMaps = std::to_array<std::pair<const char*, TextureUse Material::*>>({
    {"baseColorTexture", &Material::base_colour_map},
    {"metallicRoughnessTexture", &Material::metallic_roughness_map},
    {"normalTexture", &Material::normal_map},
    {"occlusionTexture", &Material::occlusion_map},
    {"emissiveTexture", &Material::emission_map},
});

bool Mentions(const std::string& role, std::initializer_list<const char*> words) {
  const std::string lower = absl::AsciiStrToLower(role);
  return std::ranges::any_of(words, [&](const char* word) { return absl::StrContains(lower, word); });
}

bool FollowsTheView(const std::string& role) { return Mentions(role, {"matcap", "sphere", "refl"}); }

// No format states this, but all name their maps alike.
TextureContent ContentOf(const std::string& role) {
  if (Mentions(role, {"normal", "_bumpmap"})) return TextureContent::kNormalMap;
  const bool colour = Mentions(role, {"color", "diffuse", "emissi", "specularglossiness", "maintex", "shadetex",
                                      "shademultiply", "rim", "map_k"});
  return colour ? TextureContent::kColour : TextureContent::kData;
}

// Null where there is none. An annex is a stranger's, so nothing in it is sure to have its proper type.
const Json& At(const Json& value, const std::string& pointer) {
  static const Json kNull;
  const Pointer path(pointer);
  return value.contains(path) ? value.at(path) : kNull;
}

double NumberAt(const Json& value, const std::string& pointer, double fallback) {
  const Json& number = At(value, pointer);
  return number.is_number() ? number.get<double>() : fallback;
}

int IndexOf(const Json& value, size_t count) {
  return value.is_number_unsigned() && value.get<size_t>() < count ? value.get<int>() : kNone;
}

TextureUse UseOf(const Json& info, int texture) {
  const Json& transform = At(info, std::string("/extensions/") + kTransform);
  TextureUse use{.texture = texture,
                 .coordinates = NumberAt(transform, "/texCoord", NumberAt(info, "/texCoord", 0)) == 0 ? 0 : 1};
  if (transform.is_object()) {
    use.transform = {{NumberAt(transform, "/offset/0", 0), NumberAt(transform, "/offset/1", 0)},
                     NumberAt(transform, "/rotation", 0),
                     {NumberAt(transform, "/scale/0", 1), NumberAt(transform, "/scale/1", 1)}};
  }
  return use;
}

class SlotFinder {
 public:
  explicit SlotFinder(const Scene& scene) : scene_(scene), root_(OpenAnnex(scene.annex)) {}

  void AddMaterial(int index) {
    const Material& material = scene_.materials[index];
    for (const auto& [role, member] : kOwnMaps) Add(index, role, material.*member, "");
    // An extension has "NAMETexture": {"index": ...} among its members, and a kept MTL statement is of that form too.
    const Json annex = OpenAnnex(material.annex);
    for (const auto& [name, extension] : Members(At(annex, "/extensions"))) {
      AddMembers(index, extension, Pointer("/extensions") / name, "Texture");
    }
    AddMembers(index, At(annex, "/extras/mtl"), Pointer("/extras/mtl"), "");
    AddVrm(index);
  }

  std::vector<TextureSlot> slots() && { return std::move(slots_); }

 private:
  static const Json::object_t& Members(const Json& value) {
    static const Json::object_t kNoMembers;
    return value.is_object() ? value.get_ref<const Json::object_t&>() : kNoMembers;
  }

  void Add(int material, const std::string& role, const TextureUse& use, const std::string& pointer) {
    if (use.texture != kNone && !FollowsTheView(role))
      slots_.push_back({material, role, ContentOf(role), use, pointer});
  }

  void AddMembers(int material, const Json& owner, const Pointer& path, std::string_view suffix) {
    for (const auto& [role, info] : Members(owner)) {
      if (!role.ends_with(suffix)) continue;
      Add(material, role, UseOf(info, IndexOf(At(info, "/index"), scene_.textures.size())), (path / role).to_string());
    }
  }

  // Unity's offset and scale have v pointing up, and those of the main texture serve for all.
  void AddVrm(int material) {
    const Pointer path = Pointer(kVrmMaterials) / material;
    const Json &properties = At(root_, path.to_string()), &placing = At(properties, "/vectorProperties/_MainTex");
    const Vec2 scale{NumberAt(placing, "/2", 1), NumberAt(placing, "/3", 1)};
    const UvTransform transform{{NumberAt(placing, "/0", 0), 1 - NumberAt(placing, "/1", 0) - scale.y}, 0, scale};
    for (const auto& [role, index] : Members(At(properties, "/textureProperties"))) {
      Add(material, role, {.texture = IndexOf(index, scene_.textures.size()), .transform = transform},
          (path / "textureProperties" / role).to_string());
    }
  }

  const Scene& scene_;
  const Json root_;
  std::vector<TextureSlot> slots_;
};

// A kept MTL statement's options, less -s and -o with their numbers.
std::string WithoutPlacing(const std::string& options) {
  std::vector<absl::string_view> kept;
  bool placing = false;
  for (const absl::string_view word : absl::StrSplit(options, absl::ByAnyChar(" \t"), absl::SkipEmpty())) {
    double number = 0;
    placing = word == "-s" || word == "-o" || (placing && absl::SimpleAtod(word, &number));
    if (!placing) kept.push_back(word);
  }
  return absl::StrJoin(kept, " ");
}

void EraseTransform(Json& info) {
  if (const auto options = info.find("options"); options != info.end() && options->is_string())
    *options = WithoutPlacing(*options);
  const auto extensions = info.find("extensions");
  if (extensions == info.end() || !extensions->is_object()) return;
  extensions->erase(kTransform);
  if (extensions->empty()) info.erase(extensions);
}

void SetInVrm(const TextureSlot& slot, Json& root) {
  root[Pointer(slot.pointer)] = slot.use.texture;
  const Pointer placing = Pointer(kVrmMaterials) / slot.material / "vectorProperties" / slot.role;
  if (root.contains(placing)) root[placing] = {0, 0, 1, 1};
}

void SetInMaterial(const TextureSlot& slot, Material& material) {
  if (slot.pointer.empty()) {
    TextureUse& use =
        material.*std::ranges::find(kOwnMaps, slot.role, [](const auto& map) { return map.first; })->second;
    use = {.texture = slot.use.texture, .strength = use.strength};
    return;
  }
  Json annex = OpenAnnex(material.annex);
  Json& info = annex[Pointer(slot.pointer)];
  info["index"] = slot.use.texture;
  EraseTransform(info);
  material.annex.json = annex.dump();
}

}  // namespace

std::vector<TextureSlot> TextureSlots(const Scene& scene) {
  SlotFinder finder(scene);
  for (int material = 0; material < scene.materials.size(); ++material) finder.AddMaterial(material);
  return std::move(finder).slots();
}

void SetTextureSlots(std::span<const TextureSlot> slots, Scene& scene) {
  Json root;
  for (const TextureSlot& slot : slots) {
    if (slot.pointer.starts_with(kVrmMaterials)) {
      SetInVrm(slot, root.is_null() ? root = OpenAnnex(scene.annex) : root);
    } else {
      SetInMaterial(slot, scene.materials[slot.material]);
    }
  }
  if (!root.is_null()) scene.annex.json = root.dump();
}

bool HasGreenDown(const Material& material) { return At(OpenAnnex(material.annex), "/extras/normalGreen") == "down"; }

void SetGreenDown(Material& material, bool down) {
  if (down == HasGreenDown(material)) return;
  Json annex = OpenAnnex(material.annex);
  annex.merge_patch({{"extras", {{"normalGreen", down ? Json("down") : Json()}}}});
  material.annex.json = annex.dump();
}

int CopyMaterial(Scene& scene, int material) {
  Json root = OpenAnnex(scene.annex);
  if (const Json& all = At(root, kVrmMaterials); all.is_array() && all.size() == scene.materials.size()) {
    root[Pointer(kVrmMaterials)].push_back(Json(all[material]));
    scene.annex.json = root.dump();
  }
  scene.materials.push_back(scene.materials[material]);
  return static_cast<int>(scene.materials.size()) - 1;
}

}  // namespace vix
