// From Phong's model, and the physically based ones that modellers put on top of it, to metallic-roughness.
#include <algorithm>

#include <nlohmann/json.hpp>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "kernel/base/portable_math.h"
#include "worker/formats/assimp/conversion.h"
#include "worker/formats/assimp/json_annex.h"
#include "worker/formats/assimp/texture_library.h"

namespace vix {
namespace {

// One of a material's textures.
struct Map {
  std::string path;
  aiTextureType type = aiTextureType_NONE;

  explicit operator bool() const { return !path.empty(); }
};

std::set<std::string> AllPaths(const aiMaterial& material) {
  std::set<std::string> paths;
  for (const aiMaterialProperty* property : std::span(material.mProperties, material.mNumProperties)) {
    const std::string_view key = property->mKey.C_Str();
    aiString path;
    const bool texture = key == _AI_MATKEY_TEXTURE_BASE || (key.starts_with("$raw.") && key.ends_with("|file"));
    if (texture && material.Get(key.data(), property->mSemantic, property->mIndex, path) == AI_SUCCESS &&
        path.length > 0) {
      // An FBX's raw properties list every map, and an embedded one by its number in place of its name.
      if (key == _AI_MATKEY_TEXTURE_BASE || path.data[0] != '*') paths.emplace(path.C_Str());
    }
  }
  return paths;
}

bool HasAlpha(const Raster& raster) {
  return std::ranges::any_of(raster.pixels, [](const Rgba& pixel) { return pixel[3] < 255; });
}

// A height map is grey, and a normal map mostly blue.
bool LooksLikeNormals(const Raster& raster) {
  constexpr int kMargin = 32;
  const auto blue = [](const Rgba& pixel) { return pixel[2] > pixel[0] + kMargin && pixel[2] > pixel[1] + kMargin; };
  return 2 * std::ranges::count_if(raster.pixels, blue) > std::ssize(raster.pixels);
}

// The two may differ in size, and the result has the larger of each side.
void CopyChannel(const Raster& from, int channel, Raster& into, int into_channel) {
  const auto nearest = [](const Raster& source, const Raster& grid, int64_t x, int64_t y) {
    return source.At(static_cast<int>(x * source.width / grid.width),
                     static_cast<int>(y * source.height / grid.height));
  };
  Raster result = Raster::Filled(std::max(from.width, into.width), std::max(from.height, into.height));
  for (int y = 0; y < result.height; ++y) {
    for (int x = 0; x < result.width; ++x) {
      result.At(x, y) = nearest(into, result, x, y);
      result.At(x, y)[into_channel] = nearest(from, result, x, y)[channel];
    }
  }
  into = std::move(result);
}

Raster White() { return Raster::Filled(1, 1, {255, 255, 255, 255}); }

class MaterialConverter {
 public:
  MaterialConverter(const aiMaterial& source, const Conversion& conversion, TextureLibrary& library)
      : source_(source), conversion_(conversion), library_(library), unused_(AllPaths(source)) {}

  Material Convert() {
    material_.name = source_.GetName().C_Str();
    material_.double_sided = Number({"$mat.twosided"}).value_or(0) != 0;
    SetBaseColour();
    SetMetalAndRoughness();
    SetNormals();
    SetEmission();
    material_.occlusion_map = Use(Find({aiTextureType_AMBIENT_OCCLUSION, aiTextureType_LIGHTMAP}));
    SetSpecular();
    return material_;
  }

  const std::set<std::string>& UnusedPaths() const { return unused_; }
  bool WasInvisible() const { return invisible_; }

 private:
  std::optional<double> Number(std::initializer_list<const char*> keys) const {
    for (const char* key : keys) {
      if (ai_real value = 0; source_.Get(key, 0, 0, value) == AI_SUCCESS && InRange(value)) return value;
    }
    return std::nullopt;
  }

  std::optional<Vec3> Colour(std::initializer_list<const char*> keys) const {
    for (const char* key : keys) {
      aiColor3D c;
      if (source_.Get(key, 0, 0, c) == AI_SUCCESS && InRange(Vec3{c.r, c.g, c.b})) return Max({c.r, c.g, c.b}, {});
    }
    return std::nullopt;
  }

  Map Find(std::initializer_list<aiTextureType> types) const {
    for (const aiTextureType type : types) {
      aiString path;
      if (source_.Get(AI_MATKEY_TEXTURE(type, 0), path) == AI_SUCCESS && path.length > 0) return {path.C_Str(), type};
    }
    return {};
  }

  Sampler SamplerOf(const Map& map) const {
    const auto known = conversion_.sampler_of_texture.find(map.path);
    if (known != conversion_.sampler_of_texture.end()) return known->second;
    const auto wrap = [&](const char* key) {
      int mode = aiTextureMapMode_Wrap;
      source_.Get(key, map.type, 0, mode);
      return mode == aiTextureMapMode_Wrap     ? WrapMode::kRepeat
             : mode == aiTextureMapMode_Mirror ? WrapMode::kMirror
                                               : WrapMode::kClamp;
    };
    return {.wrap_u = wrap(_AI_MATKEY_MAPPINGMODE_U_BASE), .wrap_v = wrap(_AI_MATKEY_MAPPINGMODE_V_BASE)};
  }

  // assimp's v runs up the image. FBX and Collada scale and turn about the corner, and the rest about the middle.
  std::optional<UvTransform> TransformOf(const Map& map) const {
    aiUVTransform given;
    source_.Get(AI_MATKEY_UVTRANSFORM(map.type, 0), given);
    const Vec2 scale{given.mScaling.x, given.mScaling.y};
    Vec2 shift{given.mTranslation.x, given.mTranslation.y};
    const bool about_corner = conversion_.From("FBX") || conversion_.From("Collada");
    const double angle = about_corner ? Radians(given.mRotation) : given.mRotation;
    if (!InRange(Length(scale) + Length(shift) + angle)) return std::nullopt;
    if (scale == Vec2{1, 1} && shift == Vec2() && angle == 0) return std::nullopt;
    const double cosine = Cos(angle), sine = Sin(angle);
    if (!about_corner) {
      const Vec2 arm{scale.x * (shift.x - 0.5), scale.y * (shift.y - 0.5)};
      shift = {0.5 + cosine * arm.x - sine * arm.y, 0.5 + sine * arm.x + cosine * arm.y};
    }
    return UvTransform{{shift.x - sine * scale.y, 1 - cosine * scale.y - shift.y}, angle, scale};
  }

  // Lays `image` where the map lies.
  TextureUse Use(const Map& map, int image) {
    unused_.erase(map.path);
    int set = 0;
    source_.Get(AI_MATKEY_UVWSRC(map.type, 0), set);
    return {.texture = library_.TextureOf(image, SamplerOf(map)),
            .coordinates = set > 0 && set < AI_MAX_NUMBER_OF_TEXTURECOORDS ? set : 0,
            .transform = TransformOf(map)};
  }
  TextureUse Use(const Map& map) { return map ? Use(map, library_.ImageAt(map.path)) : TextureUse(); }

  // In these formats a map stands in place of its colour, where in glTF it multiplies it.
  void SetBaseColour() {
    const Map map = Find({aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE}), mask = Find({aiTextureType_OPACITY});
    const Vec3 colour =
        map ? Vec3{1, 1, 1} : Colour({"$clr.base", "$raw.Maya|baseColor", "$clr.diffuse"}).value_or(Vec3{1, 1, 1});
    // Exporters disagree on which end of the scale is clear, and no one models what cannot be seen.
    const double opacity = Number({"$mat.opacity"}).value_or(1);
    invisible_ = opacity <= 0 && !mask;
    material_.base_colour = {Fraction(colour.x), Fraction(colour.y), Fraction(colour.z),
                             opacity > 0 ? Fraction(opacity) : 1};
    if (material_.base_colour[3] < 1) material_.alpha_mode = AlphaMode::kBlend;
    if (!mask || !SetOpacityMap(map, mask)) material_.base_colour_map = Use(map);
  }

  // glTF holds opacity in the base colour's alpha. Returns whether that took a new image.
  bool SetOpacityMap(const Map& colour, const Map& mask) {
    const std::optional<Raster> opacity = library_.Pixels(mask.path);
    if (mask.path == colour.path) {
      if (!opacity || HasAlpha(*opacity)) material_.alpha_mode = AlphaMode::kBlend;
      return false;
    }
    if (!opacity) return false;
    const Map& main = colour ? colour : mask;
    const int image = library_.MadeImage("alpha\n" + colour.path + "\n" + mask.path, StemOf(main.path), [&] {
      std::optional<Raster> merged = colour ? library_.Pixels(colour.path) : White();
      if (merged) CopyChannel(*opacity, HasAlpha(*opacity) ? 3 : 1, *merged, 3);
      return merged;
    });
    if (image == kNone) return false;
    unused_.erase(mask.path);
    material_.base_colour_map = Use(main, image);
    material_.alpha_mode = AlphaMode::kBlend;
    return true;
  }

  double Roughness() const {
    const std::optional<double> exponent = Number({"$mat.shininess"});
    const std::optional<double> given =
        Number({"$raw.Maya|specularRoughness", "$raw.3dsMax|Parameters|roughness", "$raw.3dsMax|main|roughness"});
    if (given) return Fraction(*given);
    if (const auto gloss = Number({"$raw.3dsMax|main|glossiness"})) return Fraction(1 - *gloss);
    // For FBX, assimp inverts Blender's formula whoever wrote the file, which makes mirrors of most other materials.
    const bool meant = !conversion_.From("FBX") || conversion_.from_blender || Number({"$mat.metallicFactor"});
    if (const auto factor = Number({"$mat.roughnessFactor"}); factor && meant) return Fraction(*factor);
    if (!exponent || *exponent <= 0 || Colour({"$clr.specular"}) == Vec3()) return 1;
    return std::sqrt(std::sqrt(2 / (*exponent + 2)));  // Walter et al. 2007, for the square of glTF's roughness.
  }

  void SetMetalAndRoughness() {
    material_.roughness = Roughness();
    material_.metallic =
        Fraction(Number({"$mat.metallicFactor", "$raw.Maya|metalness", "$raw.3dsMax|Parameters|metalness",
                         "$raw.3dsMax|main|metalness", conversion_.from_blender ? "$mat.reflectivity" : ""})
                     .value_or(0));
    Map rough = Find({aiTextureType_DIFFUSE_ROUGHNESS, aiTextureType_SHININESS}),
        metal = Find({aiTextureType_METALNESS});
    for (Map* map : {&rough, &metal}) {
      if (*map && !library_.Has(map->path)) *map = {};
    }
    if (!rough && !metal) return;
    const bool gloss = rough.type == aiTextureType_SHININESS && !conversion_.from_blender;
    // glTF reads roughness from green and metalness from blue, so a grey roughness map serves as it is.
    const bool as_it_is = !gloss && (metal ? metal.path == rough.path : material_.metallic == 0);
    const int image = as_it_is ? library_.ImageAt(rough.path) : Packed(rough, gloss, metal);
    if (image == kNone) return;
    material_.metallic_roughness_map = Use(rough ? rough : metal, image);
    unused_.erase(metal.path);
    if (rough) material_.roughness = 1;
    if (metal) material_.metallic = 1;
  }

  int Packed(const Map& rough, bool gloss, const Map& metal) {
    const std::string recipe = (gloss ? "gloss\n" : "rough\n") + rough.path + "\n" + metal.path;
    return library_.MadeImage(recipe, StemOf(rough ? rough.path : metal.path), [&]() -> std::optional<Raster> {
      const std::optional<Raster> green = rough ? library_.Pixels(rough.path) : White();
      const std::optional<Raster> blue = metal ? library_.Pixels(metal.path) : White();
      if (!green || !blue) return std::nullopt;
      Raster packed = White();
      CopyChannel(*green, 1, packed, 1);
      CopyChannel(*blue, 2, packed, 2);
      for (Rgba& pixel : packed.pixels) pixel[1] = gloss ? 255 - pixel[1] : pixel[1];
      return packed;
    });
  }

  // 3ds Max puts normal maps in the slot for bump maps.
  void SetNormals() {
    const Map map = Find({aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA, aiTextureType_HEIGHT});
    if (map.type == aiTextureType_HEIGHT) {
      const std::optional<Raster> pixels = library_.Pixels(map.path);
      if (pixels ? !LooksLikeNormals(*pixels) : !absl::StrContains(absl::AsciiStrToLower(StemOf(map.path)), "normal"))
        return;
    }
    material_.normal_map = Use(map);
    if (map && conversion_.from_blender) material_.normal_map.strength = Number({"$mat.bumpscaling"}).value_or(1);
  }

  void SetEmission() {
    const Map map = Find({aiTextureType_EMISSION_COLOR, aiTextureType_EMISSIVE});
    material_.emission_map = Use(map);
    const Vec3 colour = map && library_.Has(map.path) ? Vec3{1, 1, 1} : Colour({"$clr.emissive"}).value_or(Vec3());
    const Vec3 emission = std::max(Number({"$mat.emissiveIntensity"}).value_or(1), 0.0) * colour;
    material_.emission = {emission.x, emission.y, emission.z};
  }

  void SetSpecular() {
    const Map map = Find({aiTextureType_SPECULAR});
    if (!map || !library_.Has(map.path) || TransformOf(map)) return;
    int set = 0;
    source_.Get(AI_MATKEY_UVWSRC(map.type, 0), set);
    if (set != 0) return;
    SetMember(material_.annex, "extensions/KHR_materials_specular/specularColorTexture/index", Use(map).texture);
  }

  const aiMaterial& source_;
  const Conversion& conversion_;
  TextureLibrary& library_;
  std::set<std::string> unused_;
  Material material_;
  bool invisible_ = false;
};

}  // namespace

void ConvertMaterials(Conversion& conversion, const ModelFiles& files) {
  Scene& scene = conversion.scene;
  TextureLibrary library(conversion.source, files, scene, conversion.warnings);
  std::set<std::string> left_out, invisible;
  for (const aiMaterial* source : std::span(conversion.source.mMaterials, conversion.source.mNumMaterials)) {
    // assimp makes one up for a mesh that has none. Some of its readers give that name to the only real one.
    if (source == nullptr || (source->GetName() == aiString(AI_DEFAULT_MATERIAL_NAME) && AllPaths(*source).empty())) {
      conversion.material_of_source.push_back(kNone);
      continue;
    }
    conversion.material_of_source.push_back(static_cast<int>(scene.materials.size()));
    MaterialConverter converter(*source, conversion, library);
    scene.materials.push_back(converter.Convert());
    if (converter.WasInvisible()) invisible.insert(scene.materials.back().name);
    for (const std::string& path : converter.UnusedPaths()) {
      if (library.Has(path)) left_out.insert(path);
    }
  }
  conversion.Warn(
      "Maps with no place in a metallic-roughness material, such as bumps, reflections and layers, are left out",
      left_out);
  conversion.Warn("Materials that were wholly clear are now opaque", invisible);
}

std::vector<std::string> ExternalTextures(const aiScene& scene) {
  std::vector<std::string> paths;
  for (const aiMaterial* material : std::span(scene.mMaterials, scene.mNumMaterials)) {
    if (material == nullptr) continue;
    for (const std::string& path : AllPaths(*material)) {
      if (EmbeddedTexture(scene, path) == nullptr) paths.push_back(path);
    }
  }
  return paths;
}

}  // namespace vix
