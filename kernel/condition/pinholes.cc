#include "kernel/condition/pinholes.h"

#include <algorithm>
#include <vector>

#include "kernel/base/portable_math.h"
#include "kernel/mesh/adjacency.h"
#include "kernel/mesh/handle_loops.h"
#include "kernel/mesh/subset.h"

namespace vix {
namespace {

constexpr double kSmoothedRadii = 1.5;  // How far from a cap the surface relaxes.
constexpr int kSmoothingRounds = 20;

// The faces on the loop's left get vertices of their own. Returns the centre of the first cap; the second follows it.
int CutAndCap(TriangleMesh& mesh, const std::vector<int>& twins, const std::vector<int>& loop) {
  const int count = static_cast<int>(loop.size()), first_copy = static_cast<int>(mesh.positions.size());
  std::vector<int> ring;
  Vec3 sum;
  for (int i = 0; i < count; ++i) {
    ring.push_back(TailOf(mesh, loop[i]));
    sum += mesh.positions[ring[i]];
    mesh.positions.push_back(mesh.positions[ring[i]]);
    const int arriving = loop[(i + count - 1) % count];
    for (int h = loop[i]; h != twins[arriving]; h = twins[PreviousInFace<3>(h)]) {
      mesh.faces[h / 3][h % 3] = first_copy + i;
    }
  }
  const int centre = first_copy + count;
  mesh.positions.insert(mesh.positions.end(), 2, sum / count);
  for (int i = 0; i < count; ++i) {
    const int next = (i + 1) % count;
    AddFaceLike(mesh, {first_copy + next, first_copy + i, centre}, loop[i] / 3);
    AddFaceLike(mesh, {ring[i], ring[next], centre + 1}, twins[loop[i]] / 3);
  }
  return centre;
}

void RelaxAround(TriangleMesh& mesh, const Buckets& leaving, const std::vector<bool>& on_border, int centre,
                 double reach) {
  std::vector<int> near = {centre};
  for (int i = 0; i < near.size(); ++i) {
    for (const int h : leaving[near[i]]) {
      const int head = HeadOf(mesh, h);
      const bool close = i == 0 || Distance(mesh.positions[head], mesh.positions[centre]) < reach;
      if (close && !on_border[head] && std::ranges::count(near, head) == 0) near.push_back(head);
    }
  }
  for (int round = 0; round < kSmoothingRounds; ++round) {
    for (const int vertex : near) {
      Vec3 sum;
      for (const int h : leaving[vertex]) sum += mesh.positions[HeadOf(mesh, h)];
      mesh.positions[vertex] = sum / static_cast<double>(leaving[vertex].size());
    }
  }
}

}  // namespace

int FillPinholes(TriangleMesh& mesh, double radius, int most) {
  const std::vector<int> twins = Twins(mesh);
  const std::vector<std::vector<int>> loops = FindTunnelLoops(mesh, twins, 2 * kPi * radius, most + 1);
  if (loops.size() > most) return kNone;
  if (loops.empty()) return 0;

  std::vector<int> centres;
  for (const std::vector<int>& loop : loops) {
    const int centre = CutAndCap(mesh, twins, loop);
    centres.insert(centres.end(), {centre, centre + 1});
  }
  std::vector<bool> on_border(mesh.positions.size());
  for (int h = 0; h < twins.size(); ++h) {
    if (twins[h] == kNone) on_border[TailOf(mesh, h)] = true;
  }
  const Buckets leaving = HalfEdgesByTail(mesh);
  for (const int centre : centres) RelaxAround(mesh, leaving, on_border, centre, kSmoothedRadii * radius);
  return static_cast<int>(loops.size());
}

}  // namespace vix
