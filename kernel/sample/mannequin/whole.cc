#include "kernel/sample/mannequin/whole.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <string>
#include <vector>

namespace vix::mannequin {
namespace {

constexpr int kWidth = 4;

// A vertex of the whole.
struct Source {
  int vertex;
  bool mirrored;

  Vec3 Of(const std::vector<Vec3>& values) const {
    const Vec3& value = values[vertex];
    return {mirrored ? -value.x : value.x, value.y, value.z};
  }
};

Attribute Gather(std::string_view name, const std::vector<Source>& sources, const std::vector<Vec3>& values) {
  Attribute attribute{.name = std::string(name), .width = 3};
  for (const Source& source : sources) {
    for (int axis = 0; axis < 3; ++axis) attribute.values.push_back(static_cast<float>(source.Of(values)[axis]));
  }
  return attribute;
}

std::vector<Vec3> Less(std::vector<Vec3> values, const std::vector<Vec3>& rest) {
  for (int i = 0; i < values.size(); ++i) values[i] -= rest[i];
  return values;
}

// Lowering all by the fifth largest leaves four at most, and no step where one bone takes another's place.
Weights LargestFour(Weights weights) {
  constexpr float kNegligible = 0.002F;
  std::array<float, kWidth + 1> largest{};
  std::ranges::partial_sort_copy(weights, largest, std::greater());
  for (float& weight : weights) weight = std::max(0.0F, weight - std::max(largest.back(), kNegligible));
  const float sum = std::accumulate(weights.begin(), weights.end(), 0.0F);
  for (float& weight : weights) weight /= sum;
  return weights;
}

Influences GatherInfluences(const Cage& half, const std::vector<Source>& sources,
                            const std::array<int, kBoneCount>& joints) {
  std::array<int, kBoneCount> mirrors{};
  for (int bone = 0; bone < kBoneCount; ++bone) mirrors[bone] = MirrorBone(bone);
  Influences influences{.width = kWidth};
  for (const auto& [vertex, mirrored] : sources) {
    Weights weights = half.weights[vertex];
    for (int bone = 0; half.OnMirror(vertex) && bone < kBoneCount; ++bone)
      weights[bone] += half.weights[vertex][mirrors[bone]];
    weights = LargestFour(weights);
    const size_t end = influences.joints.size() + kWidth;
    for (int bone = 0; bone < kBoneCount; ++bone) {
      if (weights[bone] == 0) continue;
      influences.joints.push_back(joints[mirrored ? mirrors[bone] : bone]);
      influences.weights.push_back(weights[bone]);
    }
    influences.joints.resize(end);
    influences.weights.resize(end);
  }
  return influences;
}

Polygons BothSides(const Cage& half, const std::vector<int>& images) {
  std::vector<int> corners;
  for (std::array<int, 4> quad : half.quads) {
    const auto diagonal = [&](int from) { return Distance(half.points[quad[from]], half.points[quad[from + 2]]); };
    // A diagonal in the mirror would be both halves'.
    const auto mirrored = [&](int from) { return half.OnMirror(quad[from]) && half.OnMirror(quad[from + 2]); };
    if (mirrored(0) || (!mirrored(1) && diagonal(1) < diagonal(0))) std::ranges::rotate(quad, quad.begin() + 1);
    for (const int corner : {0, 1, 2, 0, 2, 3}) corners.push_back(quad[corner]);
    for (const int corner : {0, 2, 1, 0, 3, 2}) corners.push_back(images[quad[corner]]);
  }
  return Polygons(std::move(corners));
}

}  // namespace

Mesh Whole(const Cage& half, std::span<const Cage> shapes, const std::array<int, kBoneCount>& joints) {
  std::vector<Source> sources;
  std::vector<int> images(half.points.size());
  for (int vertex = 0; vertex < images.size(); ++vertex) sources.push_back({vertex, false});
  for (int vertex = 0; vertex < images.size(); ++vertex) {
    images[vertex] = half.OnMirror(vertex) ? vertex : static_cast<int>(sources.size());
    if (!half.OnMirror(vertex)) sources.push_back({vertex, true});
  }
  const std::vector<Vec3> normals = Normals(half);
  VertexSet set{.attributes = {Gather(kNormals, sources, normals)},
                .influences = GatherInfluences(half, sources, joints)};
  for (const Source& source : sources) set.positions.push_back(source.Of(half.points));
  for (const Cage& shape : shapes) {
    set.targets.push_back({{Gather(kPositions, sources, Less(shape.points, half.points)),
                            Gather(kNormals, sources, Less(Normals(shape), normals))}});
  }
  Mesh mesh{.primitives = {{.faces = BothSides(half, images)}}, .morph_weights = std::vector<double>(shapes.size())};
  mesh.vertex_sets.push_back(std::move(set));
  return mesh;
}

}  // namespace vix::mannequin
