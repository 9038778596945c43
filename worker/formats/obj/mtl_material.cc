#include "worker/formats/obj/mtl_material.h"

#include <set>

#include "worker/formats/obj/obj_extras.h"
#include "worker/formats/text_cursor.h"
#include "worker/formats/wording.h"

namespace vix {
namespace {

using Colour = std::array<double, 3>;

double Unit(double value) { return std::clamp(value, 0.0, 1.0); }

class MaterialFiller {
 public:
  MaterialFiller(const MtlMaterial& source, MtlTextures& textures, Material& material,
                 std::vector<std::string>& warnings)
      : source_(source), textures_(textures), material_(material), warnings_(warnings) {}

  void Fill() && {
    FillColour();
    FillOpacity();
    FillEmission();
    FillRoughnessAndMetal();
    FillNormals();
    KeepTheRest();
  }

 private:
  // One number stands for all three. A spectrum or a halo is none, and is kept as it is written.
  std::optional<Colour> TakeColour(const std::string& keyword) {
    const auto value = source_.values.find(keyword);
    if (value == source_.values.end()) return std::nullopt;
    TextCursor cursor(value->second.text);
    cursor.NextLine();
    std::vector<double> numbers;
    for (double number = 0; cursor.TakeNumber(number);) numbers.push_back(number);
    const std::string_view word = cursor.Word();
    if (word == "spectral" || word == "xyz" || word == "-halo") return std::nullopt;
    held_.insert(keyword);
    if (numbers.empty() || (!word.empty() && !word.starts_with('#'))) {
      warnings_.push_back("The material library " + source_.library + " has a fault at line " +
                          std::to_string(value->second.line) + ": " + Quoted(word) + " is not a finite number. Its " +
                          keyword + " is left out.");
      return std::nullopt;
    }
    numbers.resize(3, double{numbers.back()});
    return Colour{numbers[0], numbers[1], numbers[2]};
  }

  std::optional<double> TakeNumber(const std::string& keyword) {
    const std::optional<Colour> colour = TakeColour(keyword);
    return colour ? std::optional(colour->front()) : std::nullopt;
  }

  const MtlMap* Map(const std::string& keyword) const {
    const auto found = source_.maps.find(keyword);
    return found == source_.maps.end() ? nullptr : &found->second;
  }

  // Null too if its file is missing.
  const MtlMap* PresentMap(const std::string& keyword) const {
    const MtlMap* map = Map(keyword);
    return map != nullptr && !textures_.IsMissing(*map) ? map : nullptr;
  }

  void TakeMap(const std::string& keyword, TextureUse& use) {
    if (Map(keyword) == nullptr) return;
    use = textures_.UseOf(*Map(keyword));
    held_.insert(keyword);
  }

  void TakeComposed(std::initializer_list<const char*> keywords, TextureUse composed, TextureUse& use) {
    for (const char* keyword : keywords) {
      held_.erase(keyword);
      composed_into_[keyword] = composed.texture;
    }
    use = std::move(composed);
  }

  // A factor multiplies its map. Exporters for which a map replaces the factor write zero, and never mean black.
  void FillColour() {
    TakeMap("map_Kd", material_.base_colour_map);
    const std::optional<Colour> colour = TakeColour("Kd");
    if (!colour || (*colour == Colour{} && Map("map_Kd") != nullptr)) return;
    std::ranges::transform(*colour, material_.base_colour.begin(), Unit);
  }

  void FillEmission() {
    TakeMap("map_Ke", material_.emission_map);
    const Colour colour = TakeColour("Ke").value_or(Colour{});
    std::ranges::transform(colour, material_.emission.begin(), [](double value) { return std::max(value, 0.0); });
    if (colour == Colour{} && PresentMap("map_Ke") != nullptr) material_.emission = {1, 1, 1};
  }

  void FillOpacity() {
    const std::optional<double> opacity = TakeNumber("d"), transparency = TakeNumber("Tr");
    // MeshLab and others write "Tr 1" for what is opaque, and no one exports what cannot be seen.
    material_.base_colour[3] = Unit(opacity.value_or(transparency == 1 ? 1 : 1 - transparency.value_or(0)));
    if (material_.base_colour[3] < 1) material_.alpha_mode = AlphaMode::kBlend;

    const MtlMap *colour = PresentMap("map_Kd"), *map = PresentMap("map_d");
    if (map == nullptr) return;
    if (colour != nullptr && colour->file == map->file && (map->channel == 0 || map->channel == 'm')) {
      held_.insert("map_d");
    } else if (std::optional<TextureUse> composed = textures_.ComposeColourAndOpacity(colour, map)) {
      TakeComposed({"map_Kd", "map_d"}, *std::move(composed), material_.base_colour_map);
    } else {
      return;
    }
    material_.alpha_mode = AlphaMode::kBlend;
  }

  void FillRoughnessAndMetal() {
    const std::optional<double> shininess = TakeNumber("Ns"), roughness = TakeNumber("Pr");
    material_.roughness = Unit(roughness.value_or(RoughnessFromShininess(shininess.value_or(0))));
    material_.metallic = Unit(TakeNumber("Pm").value_or(0));

    const MtlMap *rough = PresentMap("map_Pr"), *metal = PresentMap("map_Pm");
    if ((rough != nullptr || metal != nullptr) && TakeRoughnessAndMetalMaps(rough, metal)) {
      if (rough != nullptr && roughness.value_or(0) == 0) material_.roughness = 1;
      if (metal != nullptr && material_.metallic == 0) material_.metallic = 1;
    }
    constexpr double kRounding = 1e-3;
    if (shininess && std::abs(*shininess - ShininessFromRoughness(material_.roughness)) > kRounding) held_.erase("Ns");
  }

  // glTF reads roughness from green and metal from blue, so some images serve as they are.
  bool TakeRoughnessAndMetalMaps(const MtlMap* rough, const MtlMap* metal) {
    const auto in = [](const MtlMap& map, char channel) { return map.channel == channel || map.channel == 0; };
    if (rough != nullptr && in(*rough, 'g') &&
        (metal == nullptr ? material_.metallic == 0 : metal->file == rough->file && in(*metal, 'b'))) {
      TakeMap("map_Pr", material_.metallic_roughness_map);
      if (metal != nullptr) held_.insert("map_Pm");
      return true;
    }
    const std::optional<TextureUse> composed = textures_.ComposeRoughnessAndMetal(rough, metal);
    if (composed) TakeComposed({"map_Pr", "map_Pm"}, *composed, material_.metallic_roughness_map);
    return composed.has_value();
  }

  void FillNormals() {
    const MtlMap *normals = Map("norm"), *bump = Map("map_Bump");
    if (normals == nullptr && (bump == nullptr || textures_.HoldsHeights(*bump))) return;
    const char* const keyword = normals != nullptr ? "norm" : "map_Bump";
    TakeMap(keyword, material_.normal_map);
    material_.normal_map.strength = Map(keyword)->bump_strength;
    if (bump != nullptr && bump->file == Map(keyword)->file) held_.insert("map_Bump");
  }

  void KeepTheRest() {
    KeptStatements kept;
    for (const auto& [keyword, value] : source_.values) {
      if (!held_.contains(keyword)) kept[keyword] = {value.text};
    }
    for (const auto& [keyword, map] : source_.maps) {
      if (held_.contains(keyword)) continue;
      const auto composed = composed_into_.find(keyword);
      const TextureUse use = textures_.UseOf(map);
      kept[keyword] = {map.options, use.texture, composed == composed_into_.end() ? kNone : composed->second,
                       use.transform};
    }
    material_.annex = StatementsAnnex(kept);
  }

  const MtlMaterial& source_;
  MtlTextures& textures_;
  Material& material_;
  std::vector<std::string>& warnings_;
  std::set<std::string> held_;  // The keywords whose meaning is in the material's fields.
  std::map<std::string, int> composed_into_;
};

}  // namespace

void FillMaterial(const MtlMaterial& source, MtlTextures& textures, Material& material,
                  std::vector<std::string>& warnings) {
  MaterialFiller(source, textures, material, warnings).Fill();
}

}  // namespace vix
