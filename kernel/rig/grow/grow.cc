#include "kernel/rig/grow/grow.h"

#include <algorithm>
#include <initializer_list>

#include "kernel/rig/grow/stiffen.h"
#include "kernel/spatial/triangle_tree.h"

namespace vix::rig {
namespace {

using grow::Fabric;
using grow::Plan;
using Ties = std::vector<std::array<int, 2>>;

std::vector<int> FacesBut(const TriangleMesh& mesh, std::initializer_list<std::span<const int>> lists) {
  std::vector<bool> listed(mesh.faces.size());
  for (const std::span<const int> list : lists) {
    for (const int face : list) listed[face] = true;
  }
  std::vector<int> others;
  for (int face = 0; face < listed.size(); ++face) {
    if (!listed[face]) others.push_back(face);
  }
  return others;
}

// Links each point to the nearest corner of the nearest of the faces.
Ties TieToNearest(const TriangleMesh& mesh, const Fabric& fabric, std::span<const int> points,
                  std::span<const int> faces) {
  if (points.empty() || faces.empty()) return {};
  TriangleMesh target{.positions = mesh.positions};
  for (const int face : faces) target.faces.push_back(fabric.PointsOf(face));
  const TriangleTree tree(std::move(target));
  Ties ties;
  int face = kNone;
  for (const int point : points) {
    face = tree.Closest(fabric.At(point), face).face;
    if (face == kNone) continue;
    const auto gap = [&](int corner) { return SquaredLength(fabric.At(corner) - fabric.At(point)); };
    ties.push_back({point, std::ranges::min(tree.mesh().faces[face], {}, gap)});
  }
  return ties;
}

// Ties a skirt's other layers and trimmings to its largest piece.
Ties TieLayers(const TriangleMesh& mesh, const Fabric& fabric, std::span<const int> skirt) {
  const std::vector<std::vector<int>> pieces = fabric.Pieces(skirt, fabric.Touched(skirt));
  if (pieces.size() < 2) return {};
  const std::vector<int>& largest = *std::ranges::max_element(pieces, {}, [&](const std::vector<int>& piece) {
    double area = 0;
    for (const int face : piece) area += Length(mesh.AreaVector(face));
    return area;
  });
  const std::vector<bool> in_largest = fabric.Touched(largest);
  std::vector<int> others = fabric.PointsIn(skirt);
  std::erase_if(others, [&](int point) { return in_largest[point]; });
  return TieToNearest(mesh, fabric, others, largest);
}

Ties FollowWithShells(const TriangleMesh& mesh, const Fabric& fabric, std::span<const int> shells, Plan& plan) {
  const std::vector<int> solid = FacesBut(mesh, {shells});
  const std::vector<bool> on_solid = fabric.Touched(solid);
  std::vector<int> points = fabric.PointsIn(shells);
  std::erase_if(points, [&](int point) { return on_solid[point]; });
  Ties ties = TieToNearest(mesh, fabric, points, solid);
  for (const auto& [shell, surface] : ties) plan.holds[shell] = plan.holds[surface];
  return ties;
}

// The skirt needs a fixed number of bones and hair can use any, so the skirt comes first, with half at most.
Plan PlanChains(const TriangleMesh& mesh, const Fabric& fabric, const grow::Landmarks& marks, const RoleMap& roles,
                const LooseFaces& faces, int budget, Growth& growth) {
  const auto pinned = [&](std::span<const int> own) { return fabric.Touched(FacesBut(mesh, {own, faces.shells})); };
  Plan plan;
  plan.holds.resize(fabric.PointCount());
  const std::vector<grow::Lock> hair = grow::CutHair(fabric, marks, faces.hair, pinned(faces.hair));
  growth.strands = static_cast<int>(hair.size());
  if (budget >= kLeastSkirtBones) {
    const int share = hair.empty() ? budget : std::max(kLeastSkirtBones, budget / 2);
    const int sectors = share >= 24 ? 8 : share >= 18 ? 6 : 4;
    std::vector<grow::Lock> skirt = grow::CutSkirt(fabric, marks, faces.skirt, pinned(faces.skirt), sectors);
    budget -= AddChains(skirt, {ChainClass::kSkirt, roles[Role::kHips], marks.pelvis, 0.3 * marks.thigh}, share, plan);
  }
  AddChains(hair, {ChainClass::kHair, roles[Role::kHead], marks.skull, 0.5 * marks.skull_radius}, budget, plan);
  return plan;
}

// A collider pushes only joints, and a thigh slips between two chains that hang from the hips. So a sector that comes
// free beside a thigh hangs from that thigh.
void HangFromThighs(const Skeleton& skeleton, const RoleMap& roles, const grow::Landmarks& marks, Plan& plan) {
  for (grow::PlannedChain& chain : plan.chains) {
    const Vec3& root = chain.joints.front().origin;
    if (chain.kind != ChainClass::kSkirt || marks.Height(root - marks.pelvis) > 0.25 * marks.thigh) continue;
    chain.parent = std::ranges::min({roles[Role::kLeftUpperLeg], roles[Role::kRightUpperLeg]}, {},
                                    [&](int thigh) { return Distance(root, skeleton.At(thigh)); });
  }
}

void NoteWeights(const Plan& plan, std::span<const double> freedom, Growth& growth) {
  for (int point = 0; point < freedom.size(); ++point) {
    if (plan.holds[point].empty()) continue;
    double weight = 0;
    for (const grow::Hold& hold : plan.holds[point]) weight += freedom[point] * hold.share;
    const bool hair = plan.chains[plan.holds[point].front().chain].kind == ChainClass::kHair;
    double& most = hair ? growth.most_hair_weight : growth.most_skirt_weight;
    most = std::max(most, weight);
  }
}

}  // namespace

Growth GrowChains(Scene& scene, const Character& character, const RoleMap& roles, const LooseFaces& faces,
                  int most_bones) {
  Growth growth;
  if (faces.hair.empty() && faces.skirt.empty()) return growth;
  const TriangleMesh& mesh = character.mesh;
  const Fabric fabric(mesh);
  const grow::Landmarks marks = grow::FindLandmarks(character, roles, faces.hair);
  Plan plan = PlanChains(mesh, fabric, marks, roles, faces, most_bones, growth);
  if (plan.chains.empty()) return growth;
  HangFromThighs(character.skeleton, roles, marks, plan);

  Ties ties = FollowWithShells(mesh, fabric, faces.shells, plan);
  std::ranges::copy(TieLayers(mesh, fabric, faces.skirt), std::back_inserter(ties));
  const grow::Binder binder(scene, character, fabric, plan);
  const grow::Stiffening stiffening = Stiffen(mesh, fabric, plan, binder, ties);
  growth.stretch = stiffening.stretch;
  NoteWeights(plan, stiffening.freedom, growth);

  const std::vector<Chain> chains = binder.Apply(stiffening.freedom, scene);
  const std::vector<int> body = fabric.PointsIn(FacesBut(mesh, {faces.hair, faces.skirt, faces.shells}));
  growth.rig = FitSprings(scene, character, roles, body, chains, marks);
  return growth;
}

}  // namespace vix::rig
