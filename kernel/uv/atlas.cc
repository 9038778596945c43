#include "kernel/uv/atlas.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "kernel/base/status_macros.h"
#include "kernel/uv/rows.h"
#include "kernel/uv/stacks.h"
#include "kernel/uv/unwrap.h"

namespace vix {
namespace {

// The material that decides each face's sheet, or kNone for all.
std::vector<int> SheetLabels(const SceneSurface& surface, bool per_material) {
  std::vector<int> labels(surface.mesh.faces.Count(), kNone);
  for (int face = 0; per_material && face < labels.size(); ++face) labels[face] = surface.MemberOf(face).material;
  return labels;
}

std::vector<Island> ShapesOf(const PolygonMesh& mesh, const Layout& layout) {
  std::vector<Island> shapes(layout.island_count);
  int face = 0;
  for (const auto& [a, b, c] : Triangulate(mesh.faces, mesh.positions)) {
    while (mesh.faces.Start(face + 1) <= a) ++face;
    shapes[layout.island_of_face[face]].triangles.push_back(
        {layout.coordinates[a], layout.coordinates[b], layout.coordinates[c]});
  }
  return shapes;
}

// Equal for two materials if they show the same texels at the same coordinates.
std::vector<int> LookOf(const Scene& scene, int index) {
  std::vector<int> look;
  if (index == kNone) return look;
  const Material& material = scene.materials[index];
  int role = 0;
  bool plain = material.annex.Empty();
  for (const TextureUse* use : {&material.base_colour_map, &material.metallic_roughness_map, &material.normal_map,
                                &material.occlusion_map, &material.emission_map}) {
    if (use->texture != kNone) {
      look.insert(look.end(), {role, scene.textures[use->texture].image, scene.textures[use->texture].sampler});
      plain = plain && !use->transform;
    }
    ++role;
  }
  return plain || scene.textures.empty() ? look : std::vector{index};
}

// Joins the shapes of one look that lie on one another, and returns which one each went into.
std::vector<int> JoinStacks(std::vector<Island>& shapes, absl::FunctionRef<std::vector<int>(size_t shape)> look_of) {
  std::map<std::vector<int>, std::vector<int>> of_look;
  for (int i = 0; i < shapes.size(); ++i) of_look[look_of(i)].push_back(i);
  std::vector<int> joined(shapes.size());
  for (const auto& [look, members] : of_look) {
    std::vector<Island> alike;
    for (const int member : members) alike.push_back(shapes[member]);
    const std::vector<int> first = FindStacks(alike);
    for (size_t i = 0; i < members.size(); ++i) joined[members[i]] = members[first[i]];
  }
  std::vector<Island> stacks;
  for (size_t i = 0; i < shapes.size(); ++i) {
    joined[i] = joined[i] == i ? static_cast<int>(stacks.size()) : joined[joined[i]];
    stacks.resize(std::max<size_t>(stacks.size(), joined[i] + 1));
    std::ranges::copy(shapes[i].triangles, std::back_inserter(stacks[joined[i]].triangles));
  }
  shapes = std::move(stacks);
  return joined;
}

// Packs the atlas's layout, which is in the world's units, and writes it to the scene.
absl::Status LayOut(Atlas& atlas, bool keep_stacked, const AtlasOptions& options, Scene& scene, Progress& progress) {
  const PolygonMesh& mesh = atlas.surface.mesh;
  Layout& layout = atlas.layout;
  std::vector<Island> shapes = ShapesOf(mesh, layout);
  std::vector<int> material_of_island(shapes.size());
  for (int face = 0; face < mesh.faces.Count(); ++face) {
    material_of_island[layout.island_of_face[face]] = atlas.surface.MemberOf(face).material;
  }
  std::map<int, std::vector<int>> islands_of_label;
  for (int island = 0; island < shapes.size(); ++island) {
    islands_of_label[options.per_material ? material_of_island[island] : kNone].push_back(island);
  }

  std::vector<Packing> packings;
  std::vector<int> place_of_island(shapes.size());
  atlas.sheet_of_island = atlas.tile_of_island = place_of_island;
  for (const auto& [material, islands] : islands_of_label) {
    std::vector<Island> own;
    for (const int island : islands) own.push_back(std::move(shapes[island]));
    std::vector<int> places(own.size());
    std::iota(places.begin(), places.end(), 0);
    const auto look_of = [&, &in_sheet = islands](size_t i) { return LookOf(scene, material_of_island[in_sheet[i]]); };
    if (keep_stacked) places = JoinStacks(own, look_of);
    VIX_ASSIGN_OR_RETURN(Packing packing, options.until == AtlasStage::kPacked ? Pack(own, options.packing, progress)
                                                                               : PackInRows(own, options.packing));
    for (size_t i = 0; i < islands.size(); ++i) {
      place_of_island[islands[i]] = places[i];
      atlas.sheet_of_island[islands[i]] = static_cast<int>(packings.size());
      atlas.tile_of_island[islands[i]] = packing.places[places[i]].tile;
    }
    atlas.sheets.push_back({material, packing.tiles, packing.density, packing.coverage});
    packings.push_back(std::move(packing));
  }

  for (int face = 0; face < mesh.faces.Count(); ++face) {
    const int island = layout.island_of_face[face];
    for (int corner = mesh.faces.Start(face); corner < mesh.faces.Start(face + 1); ++corner) {
      Vec2& point = layout.coordinates[corner];
      point = packings[atlas.sheet_of_island[island]].Move(place_of_island[island], point);
    }
  }
  layout.coordinates =
      WriteCoordinates(layout.coordinates, atlas.surface, options.keep_former ? kFormerCoordinates : "", scene);
  atlas.islands = MeasureIslands(mesh, layout);
  return absl::OkStatus();
}

// Scales each sheet as a whole so that its islands have the area of their surface.
absl::Status ScaleToWorld(const PolygonMesh& mesh, std::span<const int> labels, Layout& layout) {
  std::map<int, Vec2> areas;  // On the surface, and flat.
  double flat_area = 0;
  for (const IslandQuality& island : MeasureIslands(mesh, layout)) {
    areas[labels[island.first_face]] += {island.surface_area, island.flat_area};
    flat_area += island.flat_area;
  }
  if (flat_area == 0) {
    return absl::InvalidArgumentError(
        "Its texture coordinates enclose no area, so there is nothing to pack. Use `unwrap`.");
  }
  for (int face = 0; face < mesh.faces.Count(); ++face) {
    const Vec2 area = areas[labels[face]];
    const double scale = area.x > 0 && area.y > 0 ? std::sqrt(area.x / area.y) : 1;
    for (int corner = mesh.faces.Start(face); corner < mesh.faces.Start(face + 1); ++corner) {
      layout.coordinates[corner] = scale * layout.coordinates[corner];
    }
  }
  return absl::OkStatus();
}

// Whether two islands have nearly all of the area, so that nothing can fill the gaps that they leave.
bool IsLopsided(const PolygonMesh& mesh, const Layout& layout) {
  constexpr double kNearlyAll = 0.9;
  std::vector<double> areas;
  for (const IslandQuality& island : MeasureIslands(mesh, layout)) areas.push_back(island.surface_area);
  if (areas.size() < 2) return false;
  std::ranges::sort(areas, std::greater());
  return areas[0] + areas[1] > kNearlyAll * std::accumulate(areas.begin(), areas.end(), 0.0);
}

// Of one tile, whatever density is asked for. 0 if they can't be packed, which the real packing will report.
double TrialCoverage(const PolygonMesh& mesh, const Layout& layout, const PackOptions& options, Progress& progress) {
  const absl::StatusOr<Packing> packing =
      Pack(ShapesOf(mesh, layout), {options.resolution, options.margin, options.turning}, progress);
  return packing.ok() ? packing->coverage : 0;
}

// Large islands, unless they leave much of the atlas empty that smaller ones fill.
absl::StatusOr<Layout> FlattenToFill(const PolygonMesh& mesh, const Seams& seams, const AtlasOptions& options,
                                     Progress& progress) {
  constexpr double kFairCoverage = 0.75, kWorthTheSeams = 0.08;
  VIX_ASSIGN_OR_RETURN(Layout large, Flatten(mesh, seams, progress));
  if (options.per_material || !IsLopsided(mesh, large)) return large;
  const double coverage = TrialCoverage(mesh, large, options.packing, progress);
  if (coverage >= kFairCoverage) return large;
  VIX_ASSIGN_OR_RETURN(Layout modest, Flatten(mesh, seams, progress, IslandSize::kModest));
  if (modest.island_count == large.island_count) return large;
  return TrialCoverage(mesh, modest, options.packing, progress) > coverage + kWorthTheSeams ? modest : large;
}

bool HasCoordinates(const Mesh& mesh, const Primitive& primitive) {
  return HasValues(mesh, primitive, kTextureCoordinates);
}

}  // namespace

absl::StatusOr<Atlas> UnwrapScene(Scene& scene, Unwrapping which, double feature_angle, const AtlasOptions& options,
                                  Progress& progress) {
  VIX_RETURN_IF_ERROR(progress.Begin("chart", 0));
  const auto wanted = [&](const Mesh& mesh, const Primitive& primitive) {
    return which == Unwrapping::kAll || !HasCoordinates(mesh, primitive);
  };
  Atlas atlas{.surface = GatherSurface(scene, Welding::kWithinMeshes, wanted)};
  if (atlas.surface.members.empty()) return atlas;
  const PolygonMesh& mesh = atlas.surface.mesh;
  VIX_ASSIGN_OR_RETURN(const Seams seams, Chart(mesh, {.feature_angle = feature_angle}, progress));
  VIX_ASSIGN_OR_RETURN(atlas.layout, options.until == AtlasStage::kCharts
                                         ? ProjectCharts(mesh, seams, progress)
                                         : FlattenToFill(mesh, seams, options, progress));
  VIX_RETURN_IF_ERROR(LayOut(atlas, /*keep_stacked=*/false, options, scene, progress));
  return atlas;
}

absl::StatusOr<Atlas> PackScene(Scene& scene, bool keep_stacked, const AtlasOptions& options, Progress& progress) {
  VIX_RETURN_IF_ERROR(progress.Begin("islands", 0));
  Atlas atlas{.surface = GatherSurface(scene, Welding::kAcrossMeshes, HasCoordinates)};
  if (atlas.surface.members.empty()) {
    return absl::InvalidArgumentError("It has no texture coordinates to pack. `vixclient submit unwrap` makes them.");
  }
  const std::vector<int> labels = SheetLabels(atlas.surface, options.per_material);
  atlas.layout = FindIslands(atlas.surface.mesh, ReadCoordinates(scene, atlas.surface), labels);
  VIX_RETURN_IF_ERROR(ScaleToWorld(atlas.surface.mesh, labels, atlas.layout));
  AtlasOptions thorough = options;
  thorough.packing.thorough = true;  // Coverage is all that this job is for.
  VIX_RETURN_IF_ERROR(LayOut(atlas, keep_stacked, thorough, scene, progress));
  return atlas;
}

Atlas SurveyAtlas(const Scene& scene) {
  Atlas atlas{.surface = GatherSurface(scene, Welding::kAcrossMeshes, HasCoordinates), .sheets = {{}}};
  const PolygonMesh& mesh = atlas.surface.mesh;
  atlas.layout = FindIslands(mesh, ReadCoordinates(scene, atlas.surface), SheetLabels(atlas.surface, false));
  atlas.islands = MeasureIslands(mesh, atlas.layout);
  atlas.sheet_of_island = atlas.tile_of_island = std::vector<int>(atlas.islands.size());
  return atlas;
}

}  // namespace vix
