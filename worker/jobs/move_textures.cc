#include "worker/jobs/move_textures.h"

#include <algorithm>
#include <map>
#include <set>

#include "absl/strings/str_cat.h"
#include "kernel/bake/resample.h"
#include "kernel/bake/sheets.h"
#include "kernel/base/status_macros.h"
#include "worker/formats/gltf/stale_textures.h"
#include "worker/formats/gltf/texture_slots.h"
#include "worker/formats/image/decode_image.h"
#include "worker/formats/wording.h"
#include "worker/jobs/map_encoding.h"

namespace vix {
namespace {

bool HasMoved(const Primitive& primitive) {
  return FindAttribute(primitive.corner_attributes, kFormerCoordinates) != nullptr;
}

template <typename Visit>
void ForEachPrimitive(Scene& scene, const Visit& visit) {
  for (Mesh& mesh : scene.meshes) {
    for (Primitive& primitive : mesh.primitives) visit(mesh, primitive);
  }
}

// The materials that show a texture through coordinates that have moved.
std::set<int> MovedMaterials(Scene& scene) {
  std::set<int> textured, moved;
  for (const TextureSlot& slot : TextureSlots(scene)) {
    if (slot.use.coordinates == 0) textured.insert(slot.material);
  }
  ForEachPrimitive(scene, [&](const Mesh&, const Primitive& each) {
    if (HasMoved(each) && textured.contains(each.material)) moved.insert(each.material);
  });
  return moved;
}

// Faces that kept their coordinates, as those of a lower level of detail do, keep the old maps on a copy.
void SetUnmovedApart(Scene& scene, const std::set<int>& moved) {
  std::map<int, int> copies;
  ForEachPrimitive(scene, [&](const Mesh& mesh, Primitive& each) {
    if (HasMoved(each) || !moved.contains(each.material) || !HasValues(mesh, each, kTextureCoordinates)) return;
    if (!copies.contains(each.material)) copies[each.material] = CopyMaterial(scene, each.material);
    each.material = copies[each.material];
  });
}

// The faces that share one set of images.
struct Square {
  std::string suffix;  // Of its images' names.
  std::set<int> materials;
  std::vector<MovedTriangle> triangles;
};

// By the material, if each has its own, and by the tile's corner. Each primitive is in one tile.
std::map<std::tuple<int, double, double>, Square> FindSquares(Scene& scene, bool per_material, bool tiled) {
  std::map<std::tuple<int, double, double>, Square> squares;
  ForEachPrimitive(scene, [&](const Mesh& mesh, const Primitive& primitive) {
    if (!HasMoved(primitive) || primitive.material == kNone) return;
    const Attribute& before = *FindAttribute(primitive.corner_attributes, kFormerCoordinates);
    const Attribute& after = *FindAttribute(primitive.corner_attributes, kTextureCoordinates);
    const auto row = [](const Attribute& of, size_t i) {
      return Vec2{of.values[i * of.width], of.values[i * of.width + 1]};
    };
    const Vec2 middle = (row(after, 0) + row(after, 1) + row(after, 2)) / 3;
    const Vec2 corner = tiled ? Vec2{std::floor(middle.x), std::floor(middle.y)} : Vec2();
    Square& square = squares[{per_material ? primitive.material : kNone, corner.x, corner.y}];
    if (tiled) square.suffix = absl::StrCat("_", bake::Sheet{.corner = corner}.Udim());
    square.materials.insert(primitive.material);
    const std::vector<Vec3>& positions = mesh.vertex_sets[primitive.vertex_set].positions;
    const auto position = [&](int at) { return positions[primitive.faces.Corners()[at]]; };
    for (const auto& [a, b, c] : Triangulate(primitive.faces, positions)) {
      square.triangles.push_back({{row(before, a), row(before, b), row(before, c)},
                                  {row(after, a) - corner, row(after, b) - corner, row(after, c) - corner},
                                  primitive.material,
                                  {position(a), position(b), position(c)}});
    }
  });
  return squares;
}

class Redrawer {
 public:
  Redrawer(Scene& scene, const v1::TextureSettings& settings) : scene_(scene), settings_(settings) {
    for (TextureSlot& slot : TextureSlots(scene)) slots_.push_back({.slot = std::move(slot)});
  }

  absl::Status Redraw(Square square, Progress& progress) {
    std::map<std::string, std::vector<Entry*>> roles;
    for (Entry& entry : slots_) {
      const TextureSlot& slot = entry.slot;
      if (slot.use.coordinates == 0 && square.materials.contains(slot.material)) roles[slot.role].push_back(&entry);
    }
    if (roles.empty()) return absl::OkStatus();
    const Resampler resampler(std::move(square.triangles), settings_.resolution());
    std::map<std::string, int> drawn;  // Two roles often show the same images, as occlusion and roughness do.
    for (const auto& [role, entries] : roles) {
      VIX_RETURN_IF_ERROR(progress.Begin("textures", 0.8));
      const auto [known, is_new] = drawn.try_emplace(Recipe(entries), kNone);
      if (is_new) {
        VIX_ASSIGN_OR_RETURN(known->second, Draw(resampler, entries, square.suffix));
      }
      for (Entry* entry : entries) entry->image = unread_.contains(ImageOf(*entry)) ? kNone : known->second;
    }
    return absl::OkStatus();
  }

  // Annexes name textures by index, so a new image takes over the texture that showed the old one where it can.
  void Finish(JobResult& result) {
    std::map<int, int> image_of_texture;
    for (const Entry& entry : slots_) {
      if (entry.image == kNone) image_of_texture[entry.slot.use.texture] = kNone;
    }
    std::vector<TextureSlot> changed;
    std::map<int, int> appended;
    for (auto& [slot, image] : slots_) {
      if (image == kNone) continue;
      int& texture = slot.use.texture;
      if (image_of_texture.try_emplace(texture, image).first->second != image) {
        texture = appended.try_emplace(image, scene_.textures.size()).first->second;
        scene_.textures.resize(std::max<size_t>(scene_.textures.size(), texture + 1));
      }
      scene_.textures[texture] = {.name = scene_.textures[texture].name, .image = image};
      changed.push_back(std::move(slot));
    }
    SetTextureSlots(changed, scene_);
    for (const int image : unread_) {
      const std::string label =
          image == kNone
              ? ""
              : scene_.images[image].path + (scene_.images[image].path.empty() ? scene_.images[image].name : "");
      result.warnings.push_back(
          absl::StrCat(label.empty() ? "A texture" : "The texture " + Quoted(label),
                       " is missing or can't be decoded, so it has not moved, and no longer fits."));
    }
    DropUnnamedImages(scene_);
  }

 private:
  struct Entry {
    TextureSlot slot;
    int image = kNone;  // Its new one.
  };

  int ImageOf(const Entry& entry) const { return scene_.textures[entry.slot.use.texture].image; }

  Sampler SamplerOf(const Entry& entry) const {
    const int sampler = scene_.textures[entry.slot.use.texture].sampler;
    return sampler == kNone ? Sampler() : scene_.samplers[sampler];
  }

  // Equal for two roles if their new images would be.
  std::string Recipe(std::span<Entry* const> entries) const {
    std::string recipe = absl::StrCat(static_cast<int>(entries[0]->slot.content));
    for (const Entry* entry : entries) {
      const auto [offset, rotation, scale] = entry->slot.use.transform.value_or(UvTransform());
      absl::StrAppend(&recipe, ";", entry->slot.material, ",", ImageOf(*entry), ",",
                      scene_.textures[entry->slot.use.texture].sampler);
      for (const double number : {offset.x, offset.y, rotation, scale.x, scale.y})
        absl::StrAppend(&recipe, ",", number);
    }
    return recipe;
  }

  // Returns the new image, or kNone if none of the old ones can be read.
  absl::StatusOr<int> Draw(const Resampler& resampler, std::span<Entry* const> entries, const std::string& suffix) {
    const TextureSlot& first = entries[0]->slot;
    const TransferCurve curve =
        first.content == TextureContent::kColour ? TransferCurve::kSrgb : TransferCurve::kLinear;
    std::map<int, absl::StatusOr<Raster>> rasters;
    std::vector<std::optional<TextureLookup>> lookups(scene_.materials.size());
    for (const Entry* entry : entries) {
      const int image = ImageOf(*entry);
      if (image != kNone && !rasters.contains(image)) rasters[image] = DecodeImage(scene_.images[image].bytes);
      if (rasters[image].ok()) {
        lookups[entry->slot.material].emplace(*rasters[image], curve, SamplerOf(*entry), entry->slot.use.transform);
      } else {
        unread_.insert(image);
      }
    }
    if (std::ranges::none_of(lookups, &std::optional<TextureLookup>::has_value)) return kNone;

    std::vector<bool> green_down(lookups.size());
    for (const Entry* entry : entries)
      green_down[entry->slot.material] = HasGreenDown(scene_.materials[entry->slot.material]);
    const auto lookup = [&](int material) { return lookups[material] ? &*lookups[material] : nullptr; };
    const Raster raster =
        first.content == TextureContent::kNormalMap
            ? resampler.DrawNormals(lookup, [&](int material) -> bool { return green_down[material]; })
            : resampler.Draw(lookup, curve);
    VIX_ASSIGN_OR_RETURN(std::string bytes,
                         EncodeMap(raster, ImageTypeOf(settings_), first.content != TextureContent::kColour));
    scene_.images.push_back({.name = first.role + suffix, .bytes = std::move(bytes)});
    return static_cast<int>(scene_.images.size()) - 1;
  }

  Scene& scene_;
  const v1::TextureSettings& settings_;
  std::vector<Entry> slots_;
  std::set<int> unread_;  // Old images.
};

void ForgetFormerCoordinates(Scene& scene, JobResult& result) {
  bool has_variants = false;
  ForEachPrimitive(scene, [&](const Mesh&, Primitive& primitive) {
    has_variants |= HasMoved(primitive) && primitive.annex.json.find("KHR_materials_variants") != std::string::npos;
    std::erase_if(primitive.corner_attributes, [](const Attribute& each) { return each.name == kFormerCoordinates; });
  });
  if (has_variants)
    result.warnings.emplace_back("The textures of material variants have not moved, and no longer fit.");
}

}  // namespace

absl::Status MoveTextures(Scene& scene, const Atlas& atlas, const v1::TextureSettings& settings, Progress& progress,
                          JobResult& result) {
  if (const std::set<int> moved = MovedMaterials(scene); !moved.empty()) {
    SetUnmovedApart(scene, moved);
    const bool tiled = std::ranges::max(atlas.sheets, {}, &AtlasSheet::tiles).tiles > 1;
    if (tiled) VIX_RETURN_IF_ERROR(bake::PlanSheets(scene).status());
    Redrawer redrawer(scene, settings);
    for (auto& [key, square] : FindSquares(scene, atlas.sheets.size() > 1, tiled)) {
      VIX_RETURN_IF_ERROR(redrawer.Redraw(std::move(square), progress));
    }
    redrawer.Finish(result);
  }
  ForgetFormerCoordinates(scene, result);
  return absl::OkStatus();
}

}  // namespace vix
