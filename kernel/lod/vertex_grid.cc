#include "kernel/lod/vertex_grid.h"

#include <algorithm>
#include <bit>

#include "kernel/base/parallel.h"
#include "kernel/base/radix_sort.h"

namespace vix::lod {
namespace {

constexpr int kChunk = 1 << 15;

double VolumeScale(const Transform& transform) { return std::abs(Dot(Cross(transform.x, transform.y), transform.z)); }

// A skinned mesh stands about where any of its joints would put it.
Transform FrameOf(const Scene& scene, std::span<const Transform> world, int node) {
  if (scene.nodes[node].skin == kNone) return world[node];
  const Skin& skin = scene.skins[scene.nodes[node].skin];
  return skin.joints.empty() ? world[node] : world[skin.joints[0]] * skin.inverse_bind[0];
}

uint64_t CubesAlong(double across) { return static_cast<uint64_t>(across) + 1; }

}  // namespace

VertexGrid::VertexGrid(Scene& scene) {
  const std::vector<Transform> world = WorldTransforms(scene);
  std::vector<Member> of_mesh(scene.meshes.size());
  std::vector<double> largest(scene.meshes.size());
  for (const int node : Instances(scene)) {
    const int mesh = scene.nodes[node].mesh;
    ++of_mesh[mesh].instances;
    const Transform frame = FrameOf(scene, world, node);
    if (const double scale = VolumeScale(frame); std::isnormal(scale) && scale > largest[mesh]) {
      largest[mesh] = scale;
      of_mesh[mesh].to_world = frame;
    }
  }
  for (size_t mesh = 0; mesh < scene.meshes.size(); ++mesh) {
    if (of_mesh[mesh].instances == 0) continue;
    const size_t first_member = members_.size();
    for (VertexSet& set : scene.meshes[mesh].vertex_sets) {
      Member& member = members_.emplace_back(of_mesh[mesh]);
      member.set = &set;
      member.first = vertex_count_;
      vertex_count_ += static_cast<int>(set.positions.size());
      for (const Vec3& position : set.positions) box_.Add(member.to_world.Point(position));
    }
    for (Primitive& each : scene.meshes[mesh].primitives)
      members_[first_member + each.vertex_set].primitives.push_back(&each);
  }
}

std::vector<uint64_t> VertexGrid::Locate(double across) const {
  const double scale = across / box_.Diagonal();
  const uint64_t side = CubesAlong(across);
  const auto step = [&](double x) { return x > 0 ? static_cast<uint64_t>(std::min(x, across)) : 0; };
  std::vector<uint64_t> cubes(vertex_count_);
  for (const Member& member : members_) {
    const auto locate = [&](int i) {
      const Vec3 p = scale * (member.to_world.Point(member.set->positions[i]) - box_.low);
      cubes[member.first + i] = step(p.x) + side * (step(p.y) + side * step(p.z));
    };
    ParallelFor(member.set->positions.size(), locate, kChunk);
  }
  return cubes;
}

int64_t VertexGrid::CountSurvivors(double across) const {
  const std::vector<uint64_t> cubes = Locate(across);
  int64_t count = 0;
  for (const Member& member : members_) {
    for (const Primitive* primitive : member.primitives) {
      const std::span<const int> corners = primitive->faces.Corners();
      const auto survives = [&](size_t face) {
        const auto cube = [&](int corner) { return cubes[member.first + corners[3 * face + corner]]; };
        return cube(0) != cube(1) && cube(1) != cube(2) && cube(2) != cube(0) ? 1.0 : 0.0;
      };
      count += member.instances * static_cast<int64_t>(ParallelSum(corners.size() / 3, survives, kChunk));
    }
  }
  return count;
}

VertexGrid::Cells VertexGrid::Merge(double across) const {
  std::vector<uint64_t> cubes = Locate(across);
  const uint64_t side = CubesAlong(across);
  const std::vector<int> order = RadixSort(cubes, static_cast<int>(std::bit_width(side * side * side)));
  Cells cells{.of_vertex = std::vector<int>(order.size())};
  std::vector<int> counts;
  for (size_t i = 0; i < order.size(); ++i) {
    if (i == 0 || cubes[i] != cubes[i - 1]) counts.push_back(0);
    ++counts.back();
    cells.of_vertex[order[i]] = static_cast<int>(counts.size()) - 1;
  }
  cells.means.resize(counts.size());
  for (const Member& member : members_) {
    for (size_t i = 0; i < member.set->positions.size(); ++i) {
      const int cell = cells.of_vertex[member.first + i];
      cells.means[cell] += member.to_world.Point(member.set->positions[i]) / counts[cell];
    }
  }
  return cells;
}

}  // namespace vix::lod
