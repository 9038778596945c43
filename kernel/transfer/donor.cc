#include "kernel/transfer/donor.h"

#include <algorithm>
#include <iterator>

#include "kernel/mesh/weld.h"
#include "kernel/spatial/closest_point.h"

namespace vix::transfer {
namespace {

constexpr double kSamePlace = 1e-6;  // Of the diagonal. Files carry floats, or six or seven digits.

}  // namespace

Donor::Donor(const Scene& scene, FlatScene flat)
    : tree_(std::move(flat.soup)),
      diagonal_(soup().Bounds().Diagonal()),
      part_of_region_(std::move(flat.legend.part_of_region)),
      place_(FirstCoincident(soup().positions, kSamePlace * diagonal_)) {
  const std::vector<int> nodes = Instances(scene);
  size_t first = 0;
  for (int part = 0; part < nodes.size(); ++part) {
    for (const VertexSet& set : scene.meshes[scene.nodes[nodes[part]].mesh].vertex_sets) {
      sets_.push_back({part, &set, first});
      first += set.positions.size();
    }
  }
}

Donor::Vertex Donor::Origin(int vertex) const {
  const Vertex& first = *std::prev(std::ranges::upper_bound(sets_, static_cast<size_t>(vertex), {}, &Vertex::index));
  return {first.part, first.set, vertex - first.index};
}

Vec3 Donor::ClosestOn(int face, const Vec3& point) const {
  return ClosestOnTriangle(point, soup().Corner(face, 0), soup().Corner(face, 1), soup().Corner(face, 2));
}

std::array<double, 3> Donor::Barycentric(int face, const Vec3& point) const {
  std::array<double, 3> weights{};
  for (int i = 0; i < 3; ++i) {
    weights[i] = Length(AreaVector(point, soup().Corner(face, (i + 1) % 3), soup().Corner(face, (i + 2) % 3)));
  }
  const double sum = weights[0] + weights[1] + weights[2];
  if (sum == 0) return {1, 0, 0};
  return {weights[0] / sum, weights[1] / sum, weights[2] / sum};
}

}  // namespace vix::transfer
