#include "worker/jobs/bake_step.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "kernel/bake/bake.h"
#include "kernel/base/status_macros.h"
#include "vix/v1/settings.pb.h"
#include "worker/formats/gltf/texture_slots.h"
#include "worker/jobs/bake_materials.h"
#include "worker/jobs/map_encoding.h"
#include "worker/jobs/report_numbers.h"

namespace vix {
namespace bake {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::array<std::pair<std::string_view, bool MapOptions::*>, 7> kMapNames{
    {{"colour", &MapOptions::colour},
     {"alpha", &MapOptions::alpha},
     {"normal", &MapOptions::normal},
     {"metallic-roughness", &MapOptions::metallic_roughness},
     {"emission", &MapOptions::emission},
     {"occlusion", &MapOptions::occlusion},
     {"displacement", &MapOptions::displacement}}};

Wishes WishesOf(const v1::TextureSettings& textures, const v1::MapSettings& maps, const SourceMaterials& source) {
  std::set<std::string, std::less<>> words = absl::StrSplit(maps.bake(), absl::ByAnyChar(", "));
  for (const char* spelling : {"color", "base-color", "base-colour"}) {
    if (words.contains(spelling)) words.insert("colour");
  }
  Wishes wishes{.constant = source.Constant()};
  MapOptions varying = source.Varying();
  varying.normal = true;
  for (const auto& [name, map] : kMapNames) {
    // Occlusion has no factor: a source without it leaves the low mesh's own.
    const bool has_factor = map != &MapOptions::occlusion && map != &MapOptions::displacement;
    wishes.named.*map = words.contains(name) || words.contains("all");
    wishes.painted.*map = wishes.named.*map || (words.contains("auto") && varying.*map);
    wishes.taken.*map = wishes.painted.*map || (words.contains("auto") && has_factor);
  }
  wishes.painted.resolution = textures.resolution();
  wishes.painted.trace_occlusion = wishes.named.occlusion;
  wishes.painted.green_down = maps.normal_green() == v1::GREEN_DOWN;
  wishes.painted.emission_scale = std::max(1.0, source.BrightestEmission());
  wishes.format = ImageTypeOf(textures);
  if (maps.has_metallic()) wishes.metallic = maps.metallic();
  return wishes;
}

// What tells a sheet's images from the others'.
std::string SuffixOf(const Sheet& sheet, std::span<const Sheet> sheets) {
  const bool tiled = std::ranges::any_of(sheets, [](const Sheet& each) { return each.corner != Vec2(); });
  return (sheets.back().group > 0 ? absl::StrFormat("_%d", sheet.group + 1) : "") +
         (tiled ? absl::StrFormat("_%d", sheet.Udim()) : "");
}

// The baked colour is the whole of it, and a viewer would multiply these in.
void DropVertexColours(Scene& low) {
  const auto is_colour = [](const Attribute& attribute) { return attribute.name == kColours; };
  for (const int node : FirstInstances(low)) {
    Mesh& mesh = low.meshes[low.nodes[node].mesh];
    for (VertexSet& set : mesh.vertex_sets) std::erase_if(set.attributes, is_colour);
    for (Primitive& primitive : mesh.primitives) std::erase_if(primitive.corner_attributes, is_colour);
  }
}

void SetMetallic(Scene& low, double metallic) {
  const int plain = static_cast<int>(low.materials.size());
  for (Mesh& mesh : low.meshes) {
    for (Primitive& primitive : mesh.primitives) {
      if (primitive.material != kNone) continue;
      primitive.material = plain;
      low.materials.resize(plain + 1);
    }
  }
  for (Material& material : low.materials) material.metallic = metallic;
}

// Takes each sheet as it is baked, and keeps the tally.
class Outfitter {
 public:
  Outfitter(Scene& low, const SheetPlan& plan, const SourceMaterials& source, const Wishes& wishes, bool same_materials)
      : low_(low), plan_(plan), source_(source), wishes_(wishes), same_materials_(same_materials) {}

  absl::Status Take(const Sheet& sheet, Maps maps) {
    texels_ += maps.texels;
    missed_ += maps.missed_texels;
    stacked_ += maps.stacked_texels;
    // A decal on a wall blends in the source, and is solid once both are in one image.
    const bool solid = !same_materials_ && wishes_.painted.alpha && !HasAlpha(maps.colour) && source_.ShowsSeveral();
    Json entry{{"tile", sheet.Udim()}, {"materials", Json::array()}, {"images", Json::array()}};
    for (const int i : sheet.materials) {
      Material& material = low_.materials[i];
      TakeModes(material, source_, ShownBy(i, maps), wishes_.taken);
      if (solid) material.alpha_mode = AlphaMode::kOpaque;
      entry["materials"].push_back(material.name);
      lost_colour_ |= material.base_colour_map.texture != kNone && wishes_.painted.alpha && !wishes_.taken.colour;
    }
    VIX_ASSIGN_OR_RETURN(const DressedSheet dressed,
                         Dress(low_, sheet, std::move(maps), wishes_, SuffixOf(sheet, plan_.sheets)));
    for (const auto& [map, index] : dressed.maps) {
      const Image& image = low_.images[index];
      entry["images"].push_back({{"map", map},
                                 {"name", image.name},
                                 {"format", Extension(ReadImageHeader(image.bytes).type)},
                                 {"bytes", image.bytes.size()}});
      if (std::ranges::count(written_, map) == 0) written_.push_back(map);
    }
    if (const auto& range = dressed.displacement_range)
      entry["displacement"] = {{"black", range->first}, {"white", range->second}};
    alpha_needed_png_ |= dressed.alpha_needed_png;
    sheets_.push_back(std::move(entry));
    return absl::OkStatus();
  }

  void Report(const Fit& fit, BakeOutcome& outcome) const {
    const int resolution = wishes_.painted.resolution;
    const Json report{{"maps", written_},
                      {"resolution", resolution},
                      {"normal_green", wishes_.painted.green_down ? "down" : "up"},
                      {"texels", texels_},
                      {"missed_texels", missed_},
                      {"stacked_texels", stacked_},
                      {"hard_edges", fit.hard_edges},
                      {"median_gap", Significant(fit.median_gap)},
                      {"sheets", sheets_}};
    outcome.report_json = report.dump(-1, ' ', false, Json::error_handler_t::replace);
    outcome.summary = written_.empty()
                          ? "No maps baked."
                          : absl::StrFormat("Baked %s at %d x %d%s; %.2f %% of the texels missed the source.",
                                            absl::StrJoin(written_, ", "), resolution, resolution,
                                            sheets_.size() > 1 ? absl::StrFormat(", in %d sets", sheets_.size()) : "",
                                            Percent(missed_));
    Warn(outcome.warnings);
  }

 private:
  double Percent(int64_t texels) const {
    return texels_ > 0 ? 100.0 * static_cast<double>(texels) / static_cast<double>(texels_) : 0;
  }

  // A material that is the source's own keeps its modes, whatever strays over its border.
  std::vector<int> ShownBy(int material, const Maps& maps) const {
    if (same_materials_ && plan_.origins[material] != kNone) return {plan_.origins[material]};
    std::vector<int> shown;
    for (auto each = maps.shown_materials.lower_bound({material, 0});
         each != maps.shown_materials.end() && each->first == material; ++each) {
      shown.push_back(each->second);
    }
    return shown;
  }

  void Warn(std::vector<std::string>& warnings) const {
    constexpr double kManyMissed = 15, kManyStacked = 0.1;  // Per cent.
    if (Percent(missed_) > kManyMissed) {
      warnings.push_back(absl::StrFormat(
          "%.1f %% of the texels have no part of the source above or below them, and show its closest point. "
          "Have both models the same axes and pose?",
          Percent(missed_)));
    }
    if (Percent(stacked_) > kManyStacked) {
      warnings.push_back(absl::StrFormat(
          "%.1f %% of the texels belong to several faces, and show only one. `pack` separates stacked islands.",
          Percent(stacked_)));
    }
    if (plan_.straddling_faces > 0) {
      warnings.push_back(
          absl::StrFormat("%d faces cross the border of their texture square, and what lies past it is not baked. "
                          "`pack` moves them in.",
                          plan_.straddling_faces));
    }
    if (texels_ > 0 && Instances(low_).size() > FirstInstances(low_).size()) {
      warnings.emplace_back("A mesh that is shown more than once has one set of maps, baked where it is shown first.");
    }
    if (alpha_needed_png_) warnings.emplace_back("The colour map is a PNG, since JPEG cannot hold its alpha.");
    if (lost_colour_) {
      warnings.emplace_back(
          "Alpha shares its image with colour, so it replaces the model's own colour map. Add colour to --bake.");
    }
  }

  Scene& low_;
  const SheetPlan& plan_;
  const SourceMaterials& source_;
  const Wishes& wishes_;
  const bool same_materials_;
  int64_t texels_ = 0, missed_ = 0, stacked_ = 0;
  bool alpha_needed_png_ = false, lost_colour_ = false;
  std::vector<std::string> written_;
  Json sheets_ = Json::array();
};

}  // namespace
}  // namespace bake

absl::StatusOr<BakeOutcome> BakeOnto(Scene& low, const Scene& high, const v1::TextureSettings& textures,
                                     const v1::MapSettings& maps, double feature_angle, Progress& progress) {
  constexpr int kWidestWebp = 16383;
  BakeOutcome outcome;
  bake::SourceMaterials source(high);
  const bake::Wishes wishes = bake::WishesOf(textures, maps, source);
  if (wishes.format == ImageType::kWebp && textures.resolution() > kWidestWebp) {
    return absl::InvalidArgumentError("WebP holds at most 16,383 pixels along a side. Ask for PNG or JPEG.");
  }
  if (wishes.taken.metallic_roughness && !wishes.metallic && source.MetallicByOmission()) {
    outcome.warnings.emplace_back(
        "The source leaves out its metallic factor, which glTF takes as 1, so it and the result look like bare metal. "
        "If that was not meant, add --metallic 0.");
  }
  const bool same_materials = std::ranges::equal(low.materials, high.materials, {}, &Material::name, &Material::name);
  std::set<int> former;
  for (const TextureSlot& slot : TextureSlots(low)) former.insert(slot.use.texture);
  bake::SheetPlan plan;
  if (wishes.painted.Any()) {
    VIX_ASSIGN_OR_RETURN(plan, bake::PlanSheets(low));
  }
  VIX_RETURN_IF_ERROR(progress.Begin("decode textures", 0));
  source.Decode(wishes.painted, outcome.warnings);

  bake::Outfitter outfitter(low, plan, source, wishes, same_materials);
  const auto take = [&](const bake::Sheet& sheet, bake::Maps baked) { return outfitter.Take(sheet, std::move(baked)); };
  VIX_ASSIGN_OR_RETURN(const bake::Fit fit, bake::Bake(low, plan.sheets, high, source.All(),
                                                       {wishes.painted, feature_angle}, progress, take));
  outfitter.Report(fit, outcome);
  if (wishes.taken.colour) bake::DropVertexColours(low);
  if (wishes.metallic) bake::SetMetallic(low, *wishes.metallic);
  const auto has_map = [](const Material& material) { return material.metallic_roughness_map.texture != kNone; };
  if (wishes.metallic > 0 && !wishes.taken.metallic_roughness && std::ranges::any_of(low.materials, has_map)) {
    outcome.warnings.emplace_back("--metallic only scales the model's own map. Add metallic-roughness to --bake.");
  }
  if (wishes.painted.Any()) bake::DropUnusedTextures(low, std::move(former));
  return outcome;
}

}  // namespace vix
