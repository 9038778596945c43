#include "kernel/rig/grow/leg_clipping.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "kernel/base/parallel.h"
#include "kernel/scene/placement.h"
#include "kernel/scene/pose.h"
#include "kernel/spatial/crossings.h"
#include "kernel/spatial/triangle_tree.h"

namespace vix::rig {
namespace {

constexpr int kPoses = 16, kRounds = 3;
constexpr double kFrame = 1.0 / 60;

using Triangle = std::array<Vec3, 3>;

class ClippingGauge {
 public:
  ClippingGauge(const Character& character, const RoleMap& roles, const LooseFaces& faces)
      : character_(character), hips_(roles[Role::kHips]) {
    const TriangleMesh& mesh = character.mesh;
    const grow::Landmarks marks = grow::FindLandmarks(character, roles);
    pelvis_ = marks.pelvis;
    std::vector<bool> loose(mesh.faces.size());
    for (const int face : faces.shells) loose[face] = true;
    for (const int face : faces.skirt) {
      loose[face] = true;
      skirt_.push_back(mesh.faces[face]);
    }
    for (int face = 0; face < mesh.faces.size(); ++face) {
      const auto on_leg = [&](int vertex) { return marks.OnLeg(vertex); };
      if (!loose[face] && std::ranges::any_of(mesh.faces[face], on_leg)) legs_.push_back(mesh.faces[face]);
    }
    const std::vector<double> at_rest = Depths(mesh.positions, pelvis_);
    std::vector<std::array<int, 3>> clear;
    for (int i = 0; i < legs_.size(); ++i) {
      if (at_rest[i] < 0) clear.push_back(legs_[i]);
    }
    legs_ = std::move(clear);
  }

  void Look(const Scene& scene, std::span<const Transform> world, LegClipping& clipping) const {
    std::vector<Vec3> positions;
    for (const int node : Instances(scene)) {
      const Placement placement = Place(scene, world, node);
      positions.insert(positions.end(), placement.positions.begin(), placement.positions.end());
    }
    const std::vector<double> depths = Depths(positions, pelvis_ + world[hips_].origin - character_.skeleton.At(hips_));
    const int count = static_cast<int>(std::ranges::count_if(depths, [](double depth) { return depth >= 0; }));
    ++clipping.poses;
    if (count == 0) return;
    ++clipping.clipping_poses;
    clipping.most_triangles = std::max(clipping.most_triangles, count);
    clipping.deepest = std::max(clipping.deepest, std::ranges::max(depths));
  }

 private:
  // For each triangle of the legs, negative if it crosses no cloth. A corner is outside if cloth hides the pelvis from
  // it.
  std::vector<double> Depths(const std::vector<Vec3>& positions, const Vec3& pelvis) const {
    const TriangleTree tree(TriangleMesh{.positions = positions, .faces = skirt_});
    const auto corners = [&](const std::array<int, 3>& f) {
      return Triangle{positions[f[0]], positions[f[1]], positions[f[2]]};
    };
    std::vector<double> depths(legs_.size(), -1);
    ParallelFor(legs_.size(), [&](int i) {
      const Triangle leg = corners(legs_[i]);
      Box box;
      for (const Vec3& p : leg) box.Add(p);
      tree.ForEachNear(box, [&](int face) {
        const Triangle cloth = corners(skirt_[face]);
        if (depths[i] < 0 && Intersect(leg, cloth)) depths[i] = 0;
      });
      if (depths[i] < 0) return;
      for (const Vec3& p : leg) {
        if (tree.AnyHit(p, Normalized(pelvis - p), Distance(p, pelvis)))
          depths[i] = std::max(depths[i], tree.Closest(p).distance);
      }
    });
    return depths;
  }

  const Character& character_;
  int hips_;
  Vec3 pelvis_;
  std::vector<std::array<int, 3>> skirt_, legs_;
};

}  // namespace

LegClipping MeasureLegClipping(Scene& scene, const Character& character, const RoleMap& roles, const LooseFaces& faces,
                               const Clip& clip, const SpringRig& rig) {
  LegClipping clipping;
  if (faces.skirt.empty() || !roles.Has(Role::kHips)) return clipping;
  const ClippingGauge gauge(character, roles, faces);
  std::vector<Node> at_rest = scene.nodes;
  const double duration = Duration(clip);
  const int stride = std::max(1, static_cast<int>(std::round(duration / kFrame / kPoses))), frames = stride * kPoses;
  Pose(scene, clip, 0);
  SpringSimulation simulation(scene, rig, WorldTransforms(scene));
  for (int frame = 0; frame < kRounds * frames; ++frame) {
    Pose(scene, clip, duration * (frame % frames) / frames);
    std::vector<Transform> world = WorldTransforms(scene);
    simulation.Step(duration / frames, world);
    if (frame >= (kRounds - 1) * frames && frame % stride == 0) gauge.Look(scene, world, clipping);
  }
  scene.nodes = std::move(at_rest);
  return clipping;
}

}  // namespace vix::rig
