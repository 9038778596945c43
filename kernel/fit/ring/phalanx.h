// The first joint of a finger, and its sections by rays against the visible surface.
#pragma once

#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "kernel/fit/ring/polar.h"
#include "kernel/fit/wearer.h"

namespace vix::fit::ring {

// The finger's space is in millimetres from the knuckle, with z along the bone and y out of the finger's back.
struct Phalanx {
  rig::Role role = rig::Role::kLeftRingProximal;
  Transform to_world;
  double length = 0;
  TriangleMesh near;          // The faces about it, of every surface.
  std::vector<double> own;    // For each face, the share of its weight that this bone has,
  std::vector<double> other;  // and the share that other fingers have, and this one's last joint.
};

// Fails if the body lacks the bone.
absl::StatusOr<Phalanx> PhalanxOf(const Wearer& wearer, rig::Side side, rig::Finger finger);

// Where a plane cuts a face. The solid is on its left.
struct Cut {
  Vec2 from, to;
  int face = kNone;
};

std::vector<Cut> SliceAt(const Phalanx& phalanx, double z);

struct Section {
  Vec2 centre;
  // To the finger's outermost layer. Infinite where the finger has no side, but runs on into the hand or the next one.
  Polar wall = Uniform(kInfinity);
  // To whatever else the spoke meets first. Less than `wall` where the next finger overlaps this one.
  Polar obstacle = Uniform(kInfinity);

  int Walled() const;
};

Section SectionAbout(const Phalanx& phalanx, const std::vector<Cut>& slice, Vec2 centre);

// The section about its own centre. None if the slice shows too little of a finger.
std::optional<Section> CentredSection(const Phalanx& phalanx, const std::vector<Cut>& slice);

}  // namespace vix::fit::ring
