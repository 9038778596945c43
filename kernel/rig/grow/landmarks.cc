#include "kernel/rig/grow/landmarks.h"

#include <algorithm>
#include <cmath>

#include "kernel/base/portable_math.h"

namespace vix::rig::grow {
namespace {

// Round the head's skinned faces, from its joint and in the body's axes. A rigid hat is no part of the skull.
Box HeadBox(const Character& character, const Landmarks& marks, const Vec3& joint, std::span<const int> left_out,
            bool skinned_only) {
  const TriangleMesh& mesh = character.mesh;
  std::vector<bool> skipped(mesh.faces.size());
  for (const int face : left_out) skipped[face] = true;
  Box box;
  for (int face = 0; face < mesh.faces.size(); ++face) {
    if (skipped[face] || (skinned_only && !character.surfaces[mesh.Region(face)].skinned)) continue;
    for (const int vertex : mesh.faces[face]) {
      const Vec3 p = marks.InBody(mesh.positions[vertex] - joint);
      if (marks.OnHead(vertex) && p.y >= 0) box.Add(p);
    }
  }
  return box;
}

void FindSkull(const Character& character, int head, std::span<const int> hair, Landmarks& marks) {
  const Vec3& joint = character.skeleton.At(head);
  Box box = HeadBox(character, marks, joint, hair, /*skinned_only=*/true);
  if (box.Empty()) box = HeadBox(character, marks, joint, {}, /*skinned_only=*/false);
  if (box.Empty()) return;
  // Ears, a snout or horns lengthen one side of the box, and a missing scalp shortens one.
  const Vec3 half = 0.5 * (box.high - box.low);
  marks.skull_radius = std::max(std::min(half.x, half.y), std::min(std::max(half.x, half.y), half.z));
  const Vec3 centre = box.Centre();
  const double height = std::max(box.high.y - 1.1 * marks.skull_radius, 0.35 * box.high.y);
  marks.skull = joint + centre.x * marks.axes.left + height * marks.axes.up + centre.z * marks.axes.forward;
}

}  // namespace

double Landmarks::Bearing(const Vec3& p, const Vec3& centre) const {
  const Vec3 v = InBody(p - centre);
  const double turns = Atan2(v.x, v.z) / (2 * kPi);
  return turns - std::floor(turns);
}

bool Landmarks::OnHead(int vertex) const { return parts[vertex] == Role::kHead || parts[vertex] == Role::kJaw; }

bool Landmarks::OnLeg(int vertex) const {
  if (!parts[vertex]) return false;
  const Role left = OnSide(*parts[vertex], Side::kLeft);
  return left >= Role::kLeftUpperLeg && left <= Role::kLeftToes;
}

bool Landmarks::OnHipsOrLegs(int vertex) const {
  return !parts[vertex] || *parts[vertex] <= Role::kUpperChest || OnLeg(vertex);
}

Landmarks FindLandmarks(const Character& character, const RoleMap& roles, std::span<const int> hair) {
  const Skeleton& skeleton = character.skeleton;
  Landmarks marks{.axes = MeasureAxes(skeleton, roles)};
  const std::vector<std::optional<Role>> inherited = InheritedRoles(skeleton, roles);
  for (int vertex = 0; vertex < character.mesh.positions.size(); ++vertex) {
    marks.parts.push_back(inherited[character.WeightsOf(vertex).front().node]);
  }
  if (roles.Has(Role::kHead)) FindSkull(character, roles[Role::kHead], hair, marks);
  constexpr std::array kNeeded = {Role::kHips, Role::kLeftUpperLeg, Role::kRightUpperLeg, Role::kLeftLowerLeg,
                                  Role::kRightLowerLeg};
  if (std::ranges::all_of(kNeeded, [&](Role role) { return roles.Has(role); })) {
    const Vec3& left = skeleton.At(roles[Role::kLeftUpperLeg]);
    marks.pelvis = Lerp(left, skeleton.At(roles[Role::kRightUpperLeg]), 0.5);
    marks.thigh = Distance(left, skeleton.At(roles[Role::kLeftLowerLeg]));
  }
  return marks;
}

}  // namespace vix::rig::grow
