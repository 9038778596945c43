#include "kernel/bake/sheets.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "absl/strings/str_cat.h"
#include "kernel/bake/texel_owners.h"
#include "kernel/base/status_macros.h"
#include "kernel/scene/vertices.h"

namespace vix::bake {
namespace {

constexpr int kTrialResolution = 256;
constexpr double kFarthestCoordinate = 1e4;
constexpr double kMostLayers = 64;  // Of faces on one another, on average: each costs the time of a whole image.

using Tile = std::pair<int, int>;  // Its row, counted upwards, and its column.

// The faces of one primitive in one tile.
struct Parcel {
  int mesh = 0, primitive = 0, material = kNone;
  Tile tile;
  std::vector<int> faces;
  std::vector<FlatTriangle> triangles;  // At the trial resolution.
  double area = 0;                      // As a share of the tile.
};

enum class Apart : uint8_t { kNothing, kMaterials, kMeshes };

using Group = std::pair<int, int>;
using Sheets = std::map<std::pair<Group, Tile>, std::vector<const Parcel*>>;

Vec2 CornerOf(const Tile& tile) { return {static_cast<double>(tile.second), static_cast<double>(-tile.first)}; }

// Returns whether it stays within the tile.
bool AddFace(int face, std::span<const Vec2> uvs, Parcel& parcel) {
  constexpr double kSlack = 1e-4;
  const auto local = [&](size_t i) { return uvs[i] - CornerOf(parcel.tile); };
  parcel.faces.push_back(face);
  bool within = true;
  for (size_t i = 0; i < uvs.size(); ++i) {
    within &= std::max(std::abs(local(i).x - 0.5), std::abs(local(i).y - 0.5)) <= 0.5 + kSlack;
    const double area = i < 2 ? 0 : 0.5 * std::abs(Cross(local(i - 1) - local(0), local(i) - local(0)));
    if (area == 0) continue;
    parcel.area += std::min(area, 1.0);
    parcel.triangles.push_back(
        {kTrialResolution * local(0), kTrialResolution * local(i - 1), kTrialResolution * local(i)});
  }
  return within;
}

absl::Status AddParcels(const Scene& low, int mesh, int index, std::vector<Parcel>& parcels, SheetPlan& plan) {
  const Primitive& primitive = low.meshes[mesh].primitives[index];
  const Polygons& faces = primitive.faces;
  const Channel channel =
      Channel::Find(primitive, low.meshes[mesh].vertex_sets[primitive.vertex_set], kTextureCoordinates, 2);
  if (!channel && faces.Count() > 0) {
    return absl::InvalidArgumentError(
        "It has faces with no texture coordinates to bake into. Make them first, with `vixclient submit unwrap`.");
  }
  std::map<Tile, Parcel> by_tile;
  std::vector<Vec2> uvs;
  for (int face = 0; face < faces.Count(); ++face) {
    uvs.clear();
    for (int corner = faces.Start(face); corner < faces.Start(face + 1); ++corner) {
      uvs.push_back({channel.Row(primitive, corner)[0], channel.Row(primitive, corner)[1]});
      if (Length(uvs.back()) < kFarthestCoordinate) continue;
      return absl::InvalidArgumentError(
          "It has texture coordinates far outside any atlas. Make new ones, with `vixclient submit unwrap`.");
    }
    const Vec2 centre = std::accumulate(uvs.begin(), uvs.end(), Vec2()) / static_cast<double>(uvs.size());
    // A face with no area on the unit square's border, such as one left at (0, 0), belongs to that square.
    const auto whole = [](double place) { return place == 1 ? 0 : static_cast<int>(std::floor(place)); };
    const Tile tile{-whole(centre.y), whole(centre.x)};
    Parcel& parcel = by_tile.try_emplace(tile, Parcel{mesh, index, primitive.material, tile}).first->second;
    if (!AddFace(face, uvs, parcel)) ++plan.straddling_faces;
  }
  for (auto& [tile, parcel] : by_tile) parcels.push_back(std::move(parcel));
  return absl::OkStatus();
}

Sheets Deal(std::span<const Parcel> parcels, Apart apart) {
  Sheets sheets;
  for (const Parcel& parcel : parcels) {
    const Group group{apart >= Apart::kMaterials ? parcel.material : 0, apart == Apart::kMeshes ? parcel.mesh : 0};
    sheets[{group, parcel.tile}].push_back(&parcel);
  }
  return sheets;
}

// How many texels the sheets would fill, or nothing if one is stacked too deep.
std::optional<int64_t> TexelsFilled(const Sheets& sheets) {
  int64_t texels = 0;
  for (const auto& [key, parcels] : sheets) {
    std::vector<FlatTriangle> triangles;
    double layers = 0;
    for (const Parcel* parcel : parcels) {
      triangles.insert(triangles.end(), parcel->triangles.begin(), parcel->triangles.end());
      layers += parcel->area;
    }
    if (layers > kMostLayers) return std::nullopt;
    texels += FindOwners(triangles, kTrialResolution).inside;
  }
  return texels;
}

// Faces that lie on one another fill more texels once they are apart.
absl::StatusOr<Sheets> ChooseSheets(std::span<const Parcel> parcels) {
  constexpr double kWorthMoreImages = 1.005;
  Sheets best;
  double most = -1;
  for (const Apart apart : {Apart::kNothing, Apart::kMaterials, Apart::kMeshes}) {
    Sheets sheets = Deal(parcels, apart);
    if (sheets.size() > kMostSheets && best.empty()) {
      return absl::ResourceExhaustedError(absl::StrCat("Its texture coordinates need ", sheets.size(),
                                                       " sets of images, and at most ", kMostSheets,
                                                       " are baked. Make new ones, with `vixclient submit unwrap`."));
    }
    if (sheets.size() > kMostSheets || sheets.size() == best.size()) continue;
    const std::optional<int64_t> texels = TexelsFilled(sheets);
    if (!texels || static_cast<double>(*texels) <= kWorthMoreImages * most) continue;
    most = static_cast<double>(*texels);
    best = std::move(sheets);
  }
  if (!best.empty()) return best;
  return absl::InvalidArgumentError(
      "Its faces lie on one another in the atlas, many deep. Make a new one, with `vixclient submit unwrap`.");
}

Primitive SelectFaces(const Primitive& primitive, std::span<const int> faces) {
  Primitive selected{.vertex_set = primitive.vertex_set, .annex = primitive.annex};
  std::vector<int> corners;
  for (const int face : faces) {
    selected.faces.Add(primitive.faces[face]);
    for (int i = primitive.faces.Start(face); i < primitive.faces.Start(face + 1); ++i) corners.push_back(i);
  }
  for (const Attribute& each : primitive.corner_attributes)
    selected.corner_attributes.push_back(SelectRows(each, corners));
  return selected;
}

// Returns the material of each parcel. The first sheet to use one keeps it.
std::vector<int> DealMaterials(const Sheets& sheets, std::span<const Parcel> parcels, Scene& low, SheetPlan& plan) {
  plan.origins.resize(low.materials.size());
  std::iota(plan.origins.begin(), plan.origins.end(), 0);
  std::vector<int> material_of(parcels.size());
  std::set<int> taken;
  std::map<Group, int> groups;
  for (const auto& [key, members] : sheets) {
    Sheet sheet{.corner = CornerOf(key.second), .group = groups.emplace(key.first, groups.size()).first->second};
    std::map<int, int> own;
    for (const Parcel* parcel : members) {
      const auto [entry, added] = own.emplace(parcel->material, parcel->material);
      const bool first_use = added && taken.insert(parcel->material).second;
      if (added && (!first_use || parcel->material == kNone)) {
        Material copy = parcel->material == kNone ? Material{.name = "baked"} : low.materials[parcel->material];
        if (!first_use) absl::StrAppend(&copy.name, ".", key.second == Tile() ? sheet.group + 1 : sheet.Udim());
        entry->second = static_cast<int>(low.materials.size());
        low.materials.push_back(std::move(copy));
        plan.origins.push_back(parcel->material);
      }
      if (added) sheet.materials.push_back(entry->second);
      material_of[parcel - parcels.data()] = entry->second;
    }
    plan.sheets.push_back(std::move(sheet));
  }
  return material_of;
}

// A primitive's first parcel stays in its place, and is cut last, as the others are cut from the whole.
void SplitPrimitives(std::span<const Parcel> parcels, std::span<const int> material_of, Scene& low) {
  for (size_t i = parcels.size(); i-- > 0;) {
    const Parcel& parcel = parcels[i];
    Mesh& mesh = low.meshes[parcel.mesh];
    Primitive& whole = mesh.primitives[parcel.primitive];
    whole.material = material_of[i];
    if (parcel.faces.size() == whole.faces.Count()) continue;
    mesh.meshlets.reset();
    Primitive part = SelectFaces(whole, parcel.faces);
    part.material = material_of[i];
    if (i > 0 && parcels[i - 1].mesh == parcel.mesh && parcels[i - 1].primitive == parcel.primitive) {
      mesh.primitives.push_back(std::move(part));
    } else {
      whole.faces = std::move(part.faces);
      whole.corner_attributes = std::move(part.corner_attributes);
    }
  }
}

}  // namespace

absl::StatusOr<SheetPlan> PlanSheets(Scene& low) {
  SheetPlan plan;
  std::vector<Parcel> parcels;
  for (const int node : FirstInstances(low)) {
    const int mesh = low.nodes[node].mesh;
    for (int i = 0; i < low.meshes[mesh].primitives.size(); ++i) {
      VIX_RETURN_IF_ERROR(AddParcels(low, mesh, i, parcels, plan));
    }
  }
  if (std::ranges::all_of(parcels, [](const Parcel& parcel) { return parcel.area == 0; })) {
    return absl::InvalidArgumentError(
        "Its texture coordinates cover no area. Make new ones, with `vixclient submit unwrap`.");
  }
  VIX_ASSIGN_OR_RETURN(const Sheets sheets, ChooseSheets(parcels));
  SplitPrimitives(parcels, DealMaterials(sheets, parcels, low, plan), low);
  return plan;
}

}  // namespace vix::bake
