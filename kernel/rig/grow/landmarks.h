// The places on a body from which hair and skirts are measured.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "kernel/rig/proportions.h"

namespace vix::rig::grow {

struct Landmarks {
  BodyAxes axes;
  std::vector<std::optional<Role>> parts;  // For each vertex, the role at or above its heaviest bone.
  Vec3 skull;                              // Its centre.
  double skull_radius = 0;                 // 0 without a head.
  Vec3 pelvis;                             // Midway between the thighs' joints.
  double thigh = 0;                        // Its length, or 0 without hips, thighs and knees.

  double Height(const Vec3& p) const { return Dot(p, axes.up); }
  // As left, up and forward.
  Vec3 InBody(const Vec3& v) const { return {Dot(v, axes.left), Dot(v, axes.up), Dot(v, axes.forward)}; }
  // Round the upright line through `centre`, in turns from 0 to 1, starting in front.
  double Bearing(const Vec3& p, const Vec3& centre) const;
  // A skirt starts no higher, though it be part of a dress.
  double Waist() const { return Height(pelvis) + 0.3 * thigh; }

  bool OnHead(int vertex) const;
  bool OnLeg(int vertex) const;
  bool OnHipsOrLegs(int vertex) const;  // Or on the spine, or on no role at all.
};

// The skull is measured without the faces of `hair`, unless the head has no others.
Landmarks FindLandmarks(const Character& character, const RoleMap& roles, std::span<const int> hair = {});

}  // namespace vix::rig::grow
