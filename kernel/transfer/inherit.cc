#include "kernel/transfer/inherit.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "absl/strings/str_format.h"
#include "kernel/base/status_macros.h"
#include "kernel/transfer/islands.h"
#include "kernel/transfer/motion.h"

namespace vix {
namespace {

using transfer::Donor;

bool NeedsHierarchy(const Scene& scene) {
  const auto is_bound = [&](const Node& node) {
    return node.annex.json.find(R"("extensions":{")") != std::string::npos ||
           (node.mesh != kNone && (node.skin != kNone || !scene.meshes[node.mesh].morph_weights.empty()));
  };
  return !scene.clips.empty() || !scene.skins.empty() || transfer::IsAvatar(scene) ||
         std::ranges::any_of(scene.nodes, is_bound);
}

// The regions that have faces. Unflatten makes a primitive of each, in this order, and a mesh of each part among them.
template <int N>
std::set<int> UsedRegions(const FaceMesh<N>& mesh) {
  std::set<int> regions;
  for (int face = 0; face < mesh.faces.size(); ++face) regions.insert(mesh.Region(face));
  return regions;
}

std::map<int, Mesh*> MeshesByPart(const std::set<int>& regions, const Legend& legend, Scene& bare) {
  std::map<int, Mesh*> meshes;
  for (const int region : regions) {
    if (const int part = legend.part_of_region[region]; !meshes.contains(part)) {
      Mesh* const next = &bare.meshes[meshes.size()];
      meshes.emplace(part, next);
    }
  }
  return meshes;
}

void Paint(transfer::CornerValues values, const std::set<int>& regions, const Scene& source, Scene& bare) {
  auto region = regions.begin();
  for (Mesh& mesh : bare.meshes) {
    for (Primitive& primitive : mesh.primitives) primitive.corner_attributes = std::move(values.of_region[*region++]);
  }
  bare.materials = source.materials;
}

void CopyTextures(const Scene& source, Scene& scene) {
  scene.textures = source.textures;
  scene.images = source.images;
  scene.samplers = source.samplers;
}

// The source with no node showing anything, and every mesh empty, so that later ones keep their indices.
Scene EmptyHierarchy(const Scene& source) {
  Scene scene{.nodes = source.nodes, .roots = source.roots, .skins = source.skins, .clips = source.clips};
  scene.annex = source.annex;
  for (const Mesh& mesh : source.meshes) scene.meshes.push_back({.name = mesh.name});
  for (Node& node : scene.nodes) {
    node.mesh = node.skin = kNone;
    node.morph_weights.clear();
    node.lower_levels.clear();
  }
  return scene;
}

// A mesh that several nodes showed was remeshed once for each. The first keeps its index.
void Install(Mesh mesh, int node, const Scene& source, Scene& scene) {
  const Node& instance = source.nodes[node];
  const Mesh& original = source.meshes[instance.mesh];
  mesh.morph_weights = original.morph_weights;
  mesh.morph_names = original.morph_names;
  mesh.annex = original.annex;
  std::map<int, const Annex*> annex_of_material;
  for (const Primitive& each : original.primitives) annex_of_material.emplace(each.material, &each.annex);
  for (Primitive& each : mesh.primitives) each.annex = *annex_of_material.at(each.material);

  Node& shown = scene.nodes[node];
  shown.mesh = instance.mesh;
  if (shown.skin == kNone) shown.skin = instance.skin;
  shown.morph_weights = instance.morph_weights;
  if (!scene.meshes[shown.mesh].primitives.empty()) {
    shown.mesh = static_cast<int>(scene.meshes.size());
    scene.meshes.emplace_back();
  }
  scene.meshes[shown.mesh] = std::move(mesh);
}

void DropIdleTracks(Scene& scene) {
  for (Clip& clip : scene.clips) {
    std::erase_if(clip.tracks, [&](const Track& track) {
      return track.property == Property::kMorphWeights && scene.nodes[track.node].mesh == kNone;
    });
  }
}

void CountRig(const Scene& scene, InheritanceReport& report) {
  std::set<int> joints;
  for (const Skin& skin : scene.skins) joints.insert(skin.joints.begin(), skin.joints.end());
  report.hierarchy = true;
  report.joints = static_cast<int>(joints.size());
  report.clips = static_cast<int>(scene.clips.size());
  for (const Mesh& mesh : scene.meshes) report.morph_targets += static_cast<int>(mesh.morph_weights.size());
  if (joints.empty()) report.most_influences = 0;
}

// Nodes with a mesh that was not remeshed, and is no level of detail of one that was.
int CountEmptied(const Scene& source, const Scene& scene) {
  std::vector<bool> emptied(source.nodes.size());
  for (size_t i = 0; i < emptied.size(); ++i)
    emptied[i] = source.nodes[i].mesh != kNone && scene.nodes[i].mesh == kNone;
  for (const Node& node : source.nodes) {
    for (const LowerLevel& level : node.lower_levels) emptied[level.node] = false;
  }
  return static_cast<int>(std::ranges::count(emptied, true));
}

void Warn(const Scene& source, Inheritance& result) {
  const InheritanceReport& report = result.report;
  std::vector<std::string>& warnings = result.warnings;
  const auto left_out = [&](const char* what) {
    warnings.push_back(absl::StrFormat("The source's %s left out, as made for the old surface.", what));
  };
  if (!std::ranges::all_of(source.nodes, [](const Node& node) { return node.lower_levels.empty(); })) {
    left_out("levels of detail are");
  }
  if (std::ranges::any_of(source.meshes, [](const Mesh& mesh) { return mesh.meshlets.has_value(); })) {
    left_out("meshlets are");
  }
  if (source.distance_field) left_out("distance field is");
  if (const int emptied = report.hierarchy ? CountEmptied(source, result.scene) : 0; emptied > 0) {
    warnings.push_back(absl::StrFormat(
        "Meshes that have no faces or are not in the default scene are left out, from %d of the nodes.", emptied));
  }
  if (report.webbed_edges > 0) {
    warnings.push_back(
        absl::StrFormat("Surfaces that move apart were remeshed as one, and %d of the edges will stretch between them. "
                        "More faces, or a "
                        "rest pose in which they do not touch, may keep them apart.",
                        report.webbed_edges));
  }
  if (report.held_vertices > 0) {
    warnings.push_back(absl::StrFormat(
        "Morph targets leave %d of the vertices still, since meshes that lack those targets share them.",
        report.held_vertices));
  }
  if (report.overhanging_faces > 0) {
    warnings.push_back(absl::StrFormat(
        "The texture is stretched on %d of the faces, which reach past their island of the source's coordinates.",
        report.overhanging_faces));
  }
}

}  // namespace

template <int N>
absl::StatusOr<Inheritance> Inherit(const Scene& source, const FaceMesh<N>& remeshed, const Legend& legend,
                                    const InheritOptions& options, Progress& progress) {
  Inheritance result{.scene = Unflatten(remeshed, legend)};
  const bool hierarchy = NeedsHierarchy(source);
  if (!hierarchy && !options.coordinates) {
    Warn(source, result);
    return result;
  }

  VIX_RETURN_IF_ERROR(progress.Begin("transfer", 0));
  const std::set<int> regions = UsedRegions(remeshed);
  std::optional<Donor> donor;
  if (options.coordinates) {
    transfer::CornerValues values = transfer::CarryCorners(source, donor.emplace(source), remeshed);
    result.report.overhanging_faces = values.overhanging_faces;
    Paint(std::move(values), regions, source, result.scene);
  }
  if (hierarchy) {
    transfer::Motion motion(source);
    const transfer::Recipient recipient(remeshed, legend.part_of_region);
    if (motion.Deforms()) motion.Trace(donor ? *donor : donor.emplace(source), recipient, result.report);
    Scene bare = std::exchange(result.scene, EmptyHierarchy(source));
    result.scene.materials = std::move(bare.materials);
    const std::vector<int> nodes = Instances(source);
    for (const auto& [part, mesh] : MeshesByPart(regions, legend, bare)) {
      VIX_RETURN_IF_ERROR(motion.Attach(part, *mesh, result.scene, result.report));
      Install(std::move(*mesh), nodes[part], source, result.scene);
    }
    DropIdleTracks(result.scene);
    CountRig(result.scene, result.report);
  }
  CopyTextures(source, result.scene);
  Warn(source, result);
  return result;
}

template absl::StatusOr<Inheritance> Inherit(const Scene&, const TriangleMesh&, const Legend&, const InheritOptions&,
                                             Progress&);
template absl::StatusOr<Inheritance> Inherit(const Scene&, const QuadMesh&, const Legend&, const InheritOptions&,
                                             Progress&);

}  // namespace vix
