// What a remeshed model takes over from its source. docs/transfer.md has the method and its limits.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "kernel/base/progress.h"
#include "kernel/scene/flatten.h"
#include "kernel/scene/scene.h"

namespace vix {

struct InheritOptions {
  // Whether to keep the source's texture coordinates, vertex colours, materials and textures. The remeshed edges should
  // follow its seams.
  bool coordinates = false;
};

struct InheritanceReport {
  bool hierarchy = false;  // Whether the source's nodes were kept.
  int joints = 0;          // Nodes that some skin names.
  int morph_targets = 0;   // Over all meshes.
  int clips = 0;
  int most_influences = 0;     // On one vertex.
  int matched_vertices = 0;    // Those that took their weights and shapes from a point of the source.
  int inpainted_vertices = 0;  // Those that had no trustworthy match, and took their neighbours'.
  int webbed_edges = 0;        // Those that join surfaces which lay apart in the source and share no joint.
  int held_vertices = 0;       // Those that a shape leaves still, because a mesh without that shape shares them.
  int overhanging_faces = 0;   // Those that reach well past the island whose coordinates they have.
};

struct Inheritance {
  Scene scene;
  std::vector<std::string> warnings;
  InheritanceReport report;
};

// `remeshed` is in world space and has the regions of Flatten(source), whose legend is given.
//
// A source with no skin, morph target, clip or extension that names nodes gives the scene of Unflatten. Any other keeps
// its nodes, skins, clips and annexes at their indices, and Place() gives the remeshed positions at rest. Vertices that
// meshes share stay together in every pose. Without `coordinates`, the materials are the legend's, and the textures of
// such a scene stay for the sake of annexes that may name them, until DropStaleTextures has seen to those.
//
// Fails when it is cancelled, or when a node or joint presses remeshed faces into a line.
template <int N>
absl::StatusOr<Inheritance> Inherit(const Scene& source, const FaceMesh<N>& remeshed, const Legend& legend,
                                    const InheritOptions& options, Progress& progress);

}  // namespace vix
