#include "kernel/lod/lods.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_format.h"
#include "kernel/base/status_macros.h"
#include "kernel/lod/deviation.h"
#include "kernel/lod/shown_meshes.h"
#include "kernel/lod/simplifier.h"
#include "kernel/scene/vertices.h"

namespace vix {
namespace {

using lod::Surface;

constexpr int kFewestTriangles = 4;
constexpr int kMostSamples = 1 << 15, kSamplesPerTriangle = 32;

std::string LevelName(const std::string& name, int level) {
  return absl::StrFormat("%s%sLOD%d", name, name.empty() ? "" : "_", level);
}

// The surface as a mesh with only the vertices that it uses. Loose lines and points stay as they are.
Mesh MakeMesh(const Mesh& full, const Surface& surface) {
  Mesh mesh{.morph_weights = full.morph_weights, .morph_names = full.morph_names, .annex = full.annex};
  std::vector<std::vector<int>> corners(full.primitives.size());
  for (const lod::Triangle& triangle : surface.triangles) {
    std::vector<int>& list = corners[surface.wedges[triangle[0]].primitive];
    list.insert(list.end(), triangle.begin(), triangle.end());
  }
  std::vector<int> vertex_of(surface.wedges.size(), kNone);
  for (int p = 0; p < corners.size(); ++p) {
    const Primitive& source = full.primitives[p];
    std::vector<int> vertices, wedges;
    for (int& corner : corners[p]) {
      if (const lod::Wedge& wedge = surface.wedges[corner]; vertex_of[corner] == kNone) {
        vertex_of[corner] = static_cast<int>(vertices.size());
        vertices.push_back(wedge.vertex);
        wedges.push_back(corner);
      }
      corner = vertex_of[corner];
    }
    Primitive primitive{.vertex_set = static_cast<int>(mesh.vertex_sets.size()),
                        .material = source.material,
                        .faces = Polygons(std::move(corners[p])),
                        .lines = source.lines,
                        .points = source.points,
                        .annex = source.annex};
    for (std::vector<int>* loose : {&primitive.lines, &primitive.points}) {
      for (int& vertex : *loose) vertices.push_back(std::exchange(vertex, static_cast<int>(vertices.size())));
    }
    if (vertices.empty()) continue;
    VertexSet& set = mesh.vertex_sets.emplace_back(SelectVertices(full.vertex_sets[source.vertex_set], vertices));
    for (int vertex = 0; vertex < wedges.size(); ++vertex) {
      const lod::Wedge& wedge = surface.wedges[wedges[vertex]];
      if (wedge.point != wedge.home) MoveVertex(full, surface, wedge.point, set, vertex);
      set.positions[vertex] = surface.points[wedge.point];  // The sides of a seam may have differed by rounding.
    }
    mesh.primitives.push_back(std::move(primitive));
  }
  return mesh;
}

// Appends the levels to `made`, the meshes that will follow those of the scene.
absl::StatusOr<LodChain> MakeChain(const Scene& scene, const lod::ShownMesh& shown, const LodOptions& options,
                                   std::vector<Mesh>& made, Progress& progress) {
  const Mesh& full = scene.meshes[shown.mesh];
  Surface surface = lod::MakeSurface(full, shown.joined);
  const lod::IndexedShape shape(surface.Shape());
  LodChain chain{.mesh = shown.mesh,
                 .triangles = static_cast<int>(surface.triangles.size()),
                 .diagonal = shape.tree.mesh().Bounds().Diagonal()};
  const int samples = std::min(chain.triangles, kMostSamples / kSamplesPerTriangle) * kSamplesPerTriangle;
  lod::Simplifier simplifier(surface);
  LodLevel level{.mesh = shown.mesh, .triangles = chain.triangles};
  double wanted = chain.triangles;
  while (chain.levels.size() < options.levels) {
    VIX_RETURN_IF_ERROR(progress.Begin("lods", 0));
    wanted *= options.ratio;
    level.target = std::max(kFewestTriangles, static_cast<int>(wanted));
    simplifier.ReduceTo(level.target);
    if (!surface.triangles.empty() && surface.triangles.size() < level.triangles) {
      level.mesh = static_cast<int>(scene.meshes.size() + made.size());
      level.triangles = static_cast<int>(surface.triangles.size());
      level.error = lod::MeasureDeviation(shape, lod::IndexedShape(surface.Shape()), samples, level.error);
      made.emplace_back(MakeMesh(full, surface)).name = LevelName(full.name, static_cast<int>(chain.levels.size()) + 1);
    }
    chain.levels.push_back(level);
  }
  return chain;
}

// Gives the node's mesh to a new child that stands in the same place, and returns the child.
int HandMeshToChild(Scene& scene, int parent) {
  Node& node = scene.nodes[parent];
  Node child{.name = LevelName(node.name, 0),
             .mesh = std::exchange(node.mesh, kNone),
             .skin = std::exchange(node.skin, kNone),
             .morph_weights = std::exchange(node.morph_weights, {})};
  const int number = static_cast<int>(scene.nodes.size());
  node.children.push_back(number);
  scene.nodes.push_back(std::move(child));
  return number;
}

// Returns the node that has the levels.
int AddLevelNodes(Scene& scene, int instance, const LodChain& chain) {
  const int holder = scene.nodes[instance].children.empty() ? instance : HandMeshToChild(scene, instance);
  const Node pattern = scene.nodes[holder];
  for (int i = 0; i < chain.levels.size(); ++i) {
    scene.nodes[holder].lower_levels.push_back({static_cast<int>(scene.nodes.size()), chain.levels[i].error});
    Node& node = scene.nodes.emplace_back(pattern);
    node.name = LevelName(scene.nodes[instance].name, i + 1);
    node.mesh = chain.levels[i].mesh;
  }
  return holder;
}

// `holders` gives, for each node that had a mesh, the one that has it now.
void DriveLevels(Scene& scene, std::span<const int> holders) {
  for (Clip& clip : scene.clips) {
    for (size_t i = 0, count = clip.tracks.size(); i < count; ++i) {
      Track& track = clip.tracks[i];
      if (track.node == kNone || track.property == Property::kOther || holders[track.node] == kNone) continue;
      if (track.property == Property::kMorphWeights) {
        track.node = holders[track.node];
      }
      for (const LowerLevel& level : scene.nodes[track.node].lower_levels) {
        Track copy = clip.tracks[i];
        copy.node = level.node;
        clip.tracks.push_back(std::move(copy));
      }
    }
  }
}

absl::Status Check(const Scene& scene, const LodOptions& options) {
  if (options.levels < 1 || options.levels > kMostLodLevels) {
    return absl::InvalidArgumentError(
        absl::StrFormat("There can be from 1 to %d levels of detail, not %d.", kMostLodLevels, options.levels));
  }
  if (!(options.ratio > 0 && options.ratio < 1)) {
    return absl::InvalidArgumentError(
        absl::StrFormat("The ratio between levels of detail must lie between 0 and 1, not at %g.", options.ratio));
  }
  for (const int node : Instances(scene)) {
    if (scene.nodes[node].lower_levels.empty()) continue;
    return absl::FailedPreconditionError(
        absl::StrFormat("The node \"%s\" has levels of detail already. Ask for none to keep them, or start from the "
                        "model without them.",
                        scene.nodes[node].name));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<LodReport> AddLods(Scene& scene, const LodOptions& options, Progress& progress) {
  VIX_RETURN_IF_ERROR(Check(scene, options));
  VIX_RETURN_IF_ERROR(progress.Begin("lods", 0));
  VIX_ASSIGN_OR_RETURN(const std::vector<lod::ShownMesh> shown, lod::FindShownMeshes(scene));
  LodReport report;
  std::vector<Mesh> made;
  for (const lod::ShownMesh& entry : shown) {
    VIX_ASSIGN_OR_RETURN(report.chains.emplace_back(), MakeChain(scene, entry, options, made, progress));
  }
  std::ranges::move(made, std::back_inserter(scene.meshes));
  std::vector<int> holders(scene.nodes.size(), kNone);
  for (int i = 0; i < shown.size(); ++i) {
    for (const int node : shown[i].nodes) holders[node] = AddLevelNodes(scene, node, report.chains[i]);
  }
  DriveLevels(scene, holders);
  return report;
}

}  // namespace vix
