// The left half of a body as quads, and the means to loft it and to smooth it. It ends at the plane x = 0.
#pragma once

#include <array>
#include <vector>

#include "kernel/rig/role.h"

namespace vix::mannequin {

// A bone's number is that of its role. The tail's bones follow those.
inline constexpr int kTailBones = 4, kBoneCount = rig::kRoleCount + kTailBones;
constexpr int Bone(rig::Role role) { return static_cast<int>(role); }
int MirrorBone(int bone);

using Weights = std::array<float, kBoneCount>;

Weights Only(int bone);
inline Weights Only(rig::Role role) { return Only(Bone(role)); }
Weights Mix(const Weights& from, const Weights& to, double share);

// Vertices, counter-clockwise as seen from where the loft is heading. A half ring starts and ends at x = 0.
using Ring = std::vector<int>;

struct Cage {
  std::vector<Vec3> points;
  std::vector<Weights> weights;
  std::vector<std::array<int, 4>> quads;

  bool OnMirror(int vertex) const { return points[vertex].x == 0; }

  int Add(const Vec3& point, const Weights& bones);
  void Join(const Ring& from, const Ring& to);
  void JoinHalves(const Ring& from, const Ring& to);

  // Joins a loop to a ring of as many vertices, with the least twist.
  void Graft(Ring loop, const Ring& to);

  // Closes a ring with a ladder of quads, whose first rung is the side from its vertex `start` to the next.
  void Cap(const Ring& ring, int start);

  // Removes the quads between two rows and two columns of a loft, and returns the loop round them, which starts along
  // the first row.
  Ring Open(const std::vector<Ring>& rows, int first_row, int last_row, int first_column, int last_column);
};

// The Catmull-Clark surface that passes through the cage's points, with each quad cut in four `levels` times.
// Vertices that no quad uses are left out.
Cage Smooth(const Cage& cage, int levels);

// Of unit length, as they are once both halves are there.
std::vector<Vec3> Normals(const Cage& cage);

}  // namespace vix::mannequin
