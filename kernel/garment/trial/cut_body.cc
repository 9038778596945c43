#include "kernel/garment/trial/cut_body.h"

#include <algorithm>
#include <map>
#include <utility>

#include "kernel/scene/vertices.h"
#include "kernel/transfer/rig.h"

namespace vix::garment {
namespace {

// The character's faces that one node shows.
struct Run {
  int node = kNone, begin = 0, end = 0;
};

std::vector<Run> RunsOf(const rig::Character& character) {
  std::vector<Run> runs;
  for (const rig::Surface& surface : character.surfaces) {
    if (runs.empty() || runs.back().node != surface.node) runs.push_back({surface.node, surface.first_face});
    runs.back().end = surface.first_face + surface.face_count;
  }
  return runs;
}

// Of a mesh that is unfolded. `keeps` is asked of each triangle's number.
template <typename Keeps>
Mesh Selection(const Mesh& mesh, const Keeps& keeps, bool with_lines_and_points) {
  Mesh selection{
      .name = mesh.name, .morph_weights = mesh.morph_weights, .morph_names = mesh.morph_names, .annex = mesh.annex};
  int triangle = 0;
  for (const Primitive& primitive : mesh.primitives) {
    const VertexSet& set = mesh.vertex_sets[primitive.vertex_set];
    std::vector<int> corners;
    for (int face = 0; face < primitive.faces.Count(); ++face) {
      if (keeps(triangle++)) corners.insert(corners.end(), primitive.faces[face].begin(), primitive.faces[face].end());
    }
    Primitive kept{.vertex_set = static_cast<int>(selection.vertex_sets.size()),
                   .material = primitive.material,
                   .faces = Polygons(std::move(corners)),
                   .annex = primitive.annex};
    if (with_lines_and_points) std::tie(kept.lines, kept.points) = std::tie(primitive.lines, primitive.points);
    std::vector<int> number(set.positions.size(), kNone), used;
    for (const std::span<int> list : {kept.faces.Corners(), std::span(kept.lines), std::span(kept.points)}) {
      for (int& vertex : list) {
        if (number[vertex] == kNone) {
          number[vertex] = static_cast<int>(used.size());
          used.push_back(vertex);
        }
        vertex = number[vertex];
      }
    }
    if (used.empty()) continue;
    selection.vertex_sets.push_back(SelectVertices(set, used));
    selection.primitives.push_back(std::move(kept));
  }
  return selection;
}

// A mesh that another node shows too is left to that one. An empty mesh is not valid, so the node then shows none.
void Show(Scene& scene, int node, Mesh mesh) {
  Node& instance = scene.nodes[node];
  instance.lower_levels.clear();
  if (mesh.primitives.empty()) {
    instance.mesh = instance.skin = kNone;
    instance.morph_weights.clear();
    for (Clip& clip : scene.clips) {
      std::erase_if(clip.tracks, [&](const Track& track) {
        return track.node == node && track.property == Property::kMorphWeights;
      });
    }
  } else if (std::ranges::count(scene.nodes, instance.mesh, &Node::mesh) > 1) {
    instance.mesh = static_cast<int>(scene.meshes.size());
    scene.meshes.push_back(std::move(mesh));
  } else {
    scene.meshes[instance.mesh] = std::move(mesh);
  }
}

// A new node that shows the mesh where `like` would, and morphs as it does.
int ShowLike(Scene& scene, int like, Mesh mesh) {
  const int node = static_cast<int>(scene.nodes.size());
  Node added{.name = mesh.name,
             .mesh = static_cast<int>(scene.meshes.size()),
             .skin = scene.nodes[like].skin,
             .morph_weights = scene.nodes[like].morph_weights};
  (added.skin == kNone ? scene.nodes[like].children : scene.roots).push_back(node);
  scene.nodes.push_back(std::move(added));
  scene.meshes.push_back(std::move(mesh));
  for (Clip& clip : scene.clips) {
    for (size_t i = 0, count = clip.tracks.size(); i < count; ++i) {
      if (clip.tracks[i].node != like || clip.tracks[i].property != Property::kMorphWeights) continue;
      clip.tracks.push_back(clip.tracks[i]);
      clip.tracks.back().node = node;
    }
  }
  return node;
}

void DropEmptyClips(Scene& scene) {
  std::erase_if(scene.clips, [](const Clip& clip) { return clip.tracks.empty(); });
}

}  // namespace

Mesh WithoutTriangles(Mesh mesh, const std::vector<bool>& gone) {
  if (std::ranges::count(gone, true) == 0) return mesh;
  UnfoldCorners(mesh);
  return Selection(mesh, [&](int triangle) { return !gone[triangle]; }, true);
}

void LeaveOut(Scene& scene, const rig::Character& character, const std::vector<bool>& gone) {
  for (const Run& run : RunsOf(character)) {
    const std::vector<bool> own(gone.begin() + run.begin, gone.begin() + run.end);
    if (std::ranges::count(own, true) > 0)
      Show(scene, run.node, WithoutTriangles(scene.meshes[scene.nodes[run.node].mesh], own));
  }
  DropEmptyClips(scene);
}

std::vector<std::vector<int>> SplitIntoRegions(Scene& scene, const rig::Character& character,
                                               const BodyRegions& regions) {
  std::vector<std::vector<int>> nodes(regions.names.size());
  // An avatar's expressions name the meshes and nodes of its face.
  const auto stays =
      transfer::IsAvatar(scene) ? std::ranges::find(regions.names, "head") - regions.names.begin() : kNone;
  for (const Run& run : RunsOf(character)) {
    const std::span<const int> labels = std::span(regions.of_face).subspan(run.begin, run.end - run.begin);
    if (std::ranges::max(labels) == kNone) continue;
    Mesh whole = scene.meshes[scene.nodes[run.node].mesh];
    UnfoldCorners(whole);
    for (int region = 0; region < nodes.size(); ++region) {
      if (std::ranges::find(labels, region) == labels.end()) continue;
      if (region == stays) {
        nodes[region].push_back(run.node);
        continue;
      }
      Mesh part = Selection(whole, [&](int triangle) { return labels[triangle] == region; }, false);
      part.name = regions.names[region] + (nodes[region].empty() ? "" : "." + std::to_string(nodes[region].size()));
      nodes[region].push_back(ShowLike(scene, run.node, std::move(part)));
    }
    Show(scene, run.node,
         Selection(whole, [&](int triangle) { return labels[triangle] == kNone || labels[triangle] == stays; }, true));
  }
  DropEmptyClips(scene);
  return nodes;
}

}  // namespace vix::garment
