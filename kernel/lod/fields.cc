#include "kernel/lod/fields.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "kernel/base/parallel.h"
#include "kernel/base/random.h"

namespace vix::lod {
namespace {

constexpr int kPoses = 2;
constexpr double kTurn = 0.35;        // Radians, of each joint in a trial pose.
constexpr double kMorphWeight = 0.5;  // Of each target in a trial pose.
constexpr double kSlideWeight = 0.5;  // A texture that slides shows less than an outline that moves as far.
// A change of 1 over a patch counts as moving the patch by this share of its width.
constexpr double kNormalWeight = 0.1, kColourWeight = 0.5;
constexpr int kMostLayers = 4;  // Of coordinates, and of colours. The seams of all others are still kept.

struct Joint {
  Vec3 centre;  // Of the vertices that it moves.
  double weight = 0;
  std::array<Vec3, kPoses> turns;
};

std::vector<Joint> TrialJoints(const Mesh& mesh) {
  std::vector<Joint> joints;
  for (const VertexSet& set : mesh.vertex_sets) {
    const Influences& influences = set.influences;
    for (size_t i = 0; i < influences.joints.size(); ++i) {
      if (!(influences.weights[i] > 0)) continue;
      if (influences.joints[i] >= joints.size()) joints.resize(influences.joints[i] + 1);
      joints[influences.joints[i]].centre += influences.weights[i] * set.positions[i / influences.width];
      joints[influences.joints[i]].weight += influences.weights[i];
    }
  }
  Random random(1);
  for (Joint& joint : joints) {
    if (joint.weight > 0) joint.centre = joint.centre / joint.weight;
    // At right angles, so that no limb lies along both axes.
    const Vec3 axis = Normalized({random.Uniform(-1, 1), random.Uniform(-1, 1), random.Uniform(-1, 1)});
    joint.turns = {kTurn * axis, kTurn * Perpendicular(axis)};
  }
  return joints;
}

Vec3 Displacement(const VertexSet& set, size_t vertex, std::span<const Joint> joints, int pose) {
  Vec3 moved;
  double total = 0;
  for (size_t i = vertex * set.influences.width; i < (vertex + 1) * set.influences.width; ++i) {
    const double weight = set.influences.weights[i];
    if (!(weight > 0)) continue;
    const Joint& joint = joints[set.influences.joints[i]];
    moved += weight * Cross(joint.turns[pose], set.positions[vertex] - joint.centre);
    total += weight;
  }
  if (total > 0) moved = moved / total;
  Random signs(pose);
  for (const MorphTarget& target : set.targets) {
    const double weight = signs.Below(2) == 0 ? kMorphWeight : -kMorphWeight;
    if (const Attribute* offsets = FindAttribute(target.offsets, kPositions)) {
      const float* offset = &offsets->values[3 * vertex];
      moved += weight * Vec3{offset[0], offset[1], offset[2]};
    }
  }
  return moved;
}

float Finite(double value) { return std::isfinite(static_cast<float>(value)) ? static_cast<float>(value) : 0; }

// An attribute as one primitive has it, and the factor that it enters a field with.
struct Layer {
  const Attribute* attribute = nullptr;
  double scale = 1;
};

std::vector<Layer> NumberedLayers(const VertexSet& set, const std::string& prefix, double scale) {
  std::vector<Layer> layers;
  for (int i = 0; i < kMostLayers; ++i) {
    if (const Attribute* attribute = FindAttribute(set.attributes, prefix + std::to_string(i)))
      layers.push_back({attribute, scale});
  }
  return layers;
}

// No triangle spans two primitives, so each may give the channels a meaning of its own.
Field Stack(const Surface& surface, const std::vector<std::vector<Layer>>& layers_of_primitive) {
  Field field;
  for (const std::vector<Layer>& layers : layers_of_primitive) {
    int width = 0;
    for (const Layer& layer : layers) width += layer.attribute->width;
    field.width = std::max(field.width, width);
  }
  field.values.resize(surface.wedges.size() * field.width);
  for (int i = 0; i < surface.wedges.size(); ++i) {
    const Wedge& wedge = surface.wedges[i];
    auto out = field[i].begin();
    for (const auto& [attribute, scale] : layers_of_primitive[wedge.primitive]) {
      const size_t first = static_cast<size_t>(wedge.vertex) * attribute->width;
      for (int k = 0; k < attribute->width; ++k) *out++ = Finite(scale * attribute->values[first + k]);
    }
  }
  return field;
}

// The length on the surface of one unit of the coordinates.
double UnitLength(const VertexSet& set, const Polygons& faces, const Attribute& coordinates) {
  if (coordinates.width != 2) return 0;
  const auto at = [&](size_t vertex) {
    return Vec2{coordinates.values[2 * vertex], coordinates.values[2 * vertex + 1]};
  };
  double area = 0, mapped = 0;
  for (int face = 0; face < faces.Count(); ++face) {
    const int a = faces[face][0], b = faces[face][1], c = faces[face][2];
    area += Length(AreaVector(set.positions[a], set.positions[b], set.positions[c]));
    mapped += std::abs(Cross(at(b) - at(a), at(c) - at(a))) / 2;
  }
  // Coordinates that only pick colours from a palette cover next to nothing, and their jumps must not swamp the shape.
  constexpr double kLeastMapped = 0.05;
  return std::sqrt(area / std::max(kLeastMapped, mapped));
}

}  // namespace

Field MotionField(const Mesh& mesh, const Surface& surface) {
  const std::vector<Joint> joints = TrialJoints(mesh);
  if (joints.empty() && mesh.morph_weights.empty()) return {};
  Field field{.width = 3 * kPoses, .values = std::vector<float>(surface.points.size() * 3 * kPoses)};
  ParallelFor(surface.wedges.size(), [&](int i) {
    const Wedge& wedge = surface.wedges[i];
    if (i > 0 && surface.wedges[i - 1].point == wedge.point) return;
    const VertexSet& set = mesh.vertex_sets[mesh.primitives[wedge.primitive].vertex_set];
    for (int pose = 0; pose < kPoses; ++pose) {
      const Vec3 moved = Displacement(set, wedge.vertex, joints, pose);
      for (int axis = 0; axis < 3; ++axis) field[wedge.point][3 * pose + axis] = Finite(moved[axis]);
    }
  });
  return field;
}

Field SlideField(const Mesh& mesh, const Surface& surface) {
  std::vector<std::vector<Layer>> layers;
  for (const Primitive& primitive : mesh.primitives) {
    const VertexSet& set = mesh.vertex_sets[primitive.vertex_set];
    for (Layer& layer : layers.emplace_back(NumberedLayers(set, "TEXCOORD_", kSlideWeight))) {
      layer.scale *= UnitLength(set, primitive.faces, *layer.attribute);
    }
  }
  return Stack(surface, layers);
}

Field ToneField(const Mesh& mesh, const Surface& surface) {
  std::vector<std::vector<Layer>> layers;
  for (const Primitive& primitive : mesh.primitives) {
    const VertexSet& set = mesh.vertex_sets[primitive.vertex_set];
    layers.push_back(NumberedLayers(set, "COLOR_", kColourWeight));
    if (const Attribute* normals = FindAttribute(set.attributes, kNormals))
      layers.back().push_back({normals, kNormalWeight});
  }
  return Stack(surface, layers);
}

}  // namespace vix::lod
