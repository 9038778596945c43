#include "worker/formats/gltf/mending.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "kernel/base/parallel.h"
#include "worker/formats/gltf/gltf_schema.h"

namespace vix::gltf {
namespace {

constexpr int kChunk = 1 << 14;

double LengthOf(std::span<const float> vector) {
  double sum = 0;
  for (const float component : vector) sum += Square(component);
  return std::sqrt(sum);
}

void Assign(const Vec3& v, std::span<float> to) {
  for (int axis = 0; axis < 3; ++axis) to[axis] = static_cast<float>(v[axis]);
}

std::vector<Vec3> AreaNormals(std::span<const Vec3> positions, std::span<const Primitive* const> primitives) {
  std::vector<Vec3> sums(positions.size());
  for (const Primitive* primitive : primitives) {
    for (int face = 0; face < primitive->faces.Count(); ++face) {
      const std::span<const int> corners = primitive->faces[face];
      const Vec3 area = AreaVector(positions[corners[0]], positions[corners[1]], positions[corners[2]]);
      for (const int vertex : corners) sums[vertex] += area;
    }
  }
  return sums;
}

void MendVertex(std::span<int> joints, std::span<float> weights, int spare_joint) {
  // Half of what the Khronos validator allows for each weight, since it adds them up in floats.
  constexpr double kSlack = 1e-7;
  double total = 0;
  int used = 0;
  for (size_t i = 0; i < joints.size(); ++i) {
    if (!(weights[i] > 0 && std::isfinite(weights[i]))) weights[i] = 0;
    for (size_t earlier = 0; earlier < i && weights[i] > 0; ++earlier) {
      if (weights[earlier] > 0 && joints[earlier] == joints[i]) weights[earlier] += std::exchange(weights[i], 0.0F);
    }
    if (weights[i] == 0) joints[i] = 0;
  }
  for (const float weight : weights) {
    total += weight;
    used += weight > 0 ? 1 : 0;
  }
  if (used == 0) {
    joints[0] = spare_joint;
    weights[0] = 1;
  } else if (std::abs(total - 1) > used * kSlack) {
    for (float& weight : weights) weight = static_cast<float>(weight / total);
  }
}

}  // namespace

bool IsUnit(std::span<const float> vector) { return std::abs(LengthOf(vector) - 1) <= kUnitTolerance; }

bool MakeUnit(std::span<float> vector) {
  const double length = LengthOf(vector);
  if (!(length > 0 && std::isfinite(length))) return false;
  for (float& component : vector) component = static_cast<float>(component / length);
  return true;
}

bool AreSoundDirections(const Attribute& normals_or_tangents) {
  const std::span<const float> values = normals_or_tangents.values;
  const size_t width = normals_or_tangents.width;
  if (width != (normals_or_tangents.name == kTangents ? 4 : 3)) return false;
  for (size_t at = 0; at < values.size(); at += width) {
    if (!IsUnit(values.subspan(at, 3)) || (width == 4 && std::abs(values[at + 3]) != 1)) return false;
  }
  return true;
}

Attribute MendedNormals(Attribute normals, std::span<const Vec3> positions,
                        std::span<const Primitive* const> primitives) {
  std::vector<Vec3> from_faces;
  for (size_t vertex = 0; vertex < positions.size(); ++vertex) {
    const std::span<float> normal = std::span(normals.values).subspan(3 * vertex, 3);
    if (IsUnit(normal) || MakeUnit(normal)) continue;
    if (from_faces.empty()) from_faces = AreaNormals(positions, primitives);
    Assign(Normalized(from_faces[vertex]), normal);
    if (!IsUnit(normal)) Assign({0, 1, 0}, normal);
  }
  return normals;
}

Attribute MendedTangents(const Attribute& tangents, const Attribute* normals) {
  const size_t width = tangents.width, count = tangents.values.size() / width;
  Attribute mended{tangents.name, 4, std::vector<float>(4 * count)};
  for (size_t vertex = 0; vertex < count; ++vertex) {
    const std::span<float> tangent = std::span(mended.values).subspan(4 * vertex, 3);
    std::copy_n(&tangents.values[width * vertex], 3, tangent.begin());
    mended.values[4 * vertex + 3] = width == 4 && tangents.values[4 * vertex + 3] < 0 ? -1 : 1;
    if (IsUnit(tangent) || MakeUnit(tangent)) continue;
    const float* const n = normals != nullptr ? &normals->values[3 * vertex] : nullptr;
    Assign(n != nullptr ? Perpendicular({n[0], n[1], n[2]}) : Vec3{1, 0, 0}, tangent);
  }
  return mended;
}

Influences MendedInfluences(const Influences& influences, size_t vertex_count, int spare_joint) {
  const size_t given = influences.width, width = std::max<size_t>(4, (given + 3) / 4 * 4);
  Influences mended{static_cast<int>(width), std::vector<int>(width * vertex_count),
                    std::vector<float>(width * vertex_count)};
  const auto mend = [&](size_t vertex) {
    std::copy_n(influences.joints.data() + given * vertex, given, &mended.joints[width * vertex]);
    std::copy_n(influences.weights.data() + given * vertex, given, &mended.weights[width * vertex]);
    MendVertex({&mended.joints[width * vertex], width}, {&mended.weights[width * vertex], width}, spare_joint);
  };
  ParallelFor(vertex_count, mend, kChunk);
  return mended;
}

void RoundWeights(Influences& influences) {
  constexpr float kWhole = 65535;
  const size_t width = influences.width;
  for (size_t at = 0; at < influences.weights.size(); at += width) {
    const std::span<float> weights = std::span(influences.weights).subspan(at, width);
    for (float& weight : weights) weight = std::rint(weight * kWhole);
    *std::ranges::max_element(weights) += kWhole - std::accumulate(weights.begin(), weights.end(), 0.0F);
    for (size_t i = 0; i < width; ++i) {
      weights[i] /= kWhole;
      if (weights[i] == 0) influences.joints[at + i] = 0;
    }
  }
}

void RoundDirections(Attribute& normals_or_tangents) {
  constexpr float kWhole = 127;
  const size_t width = normals_or_tangents.width;
  const auto round = [&](size_t vertex) {
    const std::span<float> direction = std::span(normals_or_tangents.values).subspan(width * vertex, 3);
    for (float& component : direction) component = std::clamp(std::rint(component * kWhole), -kWhole, kWhole) / kWhole;
    // Rounding all three the same way can leave it too long or too short.
    while (!IsUnit(direction)) {
      float& largest = *std::ranges::max_element(direction, {}, [](float component) { return std::abs(component); });
      const float steps = std::rint(std::abs(largest) * kWhole) + (LengthOf(direction) < 1 ? 1.0F : -1.0F);
      largest = std::copysign(steps, largest) / kWhole;
    }
  };
  ParallelFor(normals_or_tangents.values.size() / width, round, kChunk);
}

}  // namespace vix::gltf
