#include "kernel/uv/chart/cuts.h"

#include <algorithm>
#include <queue>

#include "kernel/base/disjoint_sets.h"
#include "kernel/uv/chart/handles.h"
#include "kernel/uv/chart/paths.h"

namespace vix::charting {
namespace {

// A factorisation grows faster than its matrix, and each round of cuts opens only so many handles. These limits keep
// the whole near linear.
constexpr int kMostVertices = 45000, kMostHandles = 400;

Vec3 FarthestFrom(const Patch& patch, const Vec3& point) {
  return std::ranges::max(patch.positions, {}, [&](const Vec3& other) { return SquaredLength(other - point); });
}

// A connected half of the faces, flooded from one end.
std::vector<uint8_t> LowerHalf(const Patch& patch) {
  const Vec3 end = FarthestFrom(patch, patch.positions[0]), axis = FarthestFrom(patch, end) - end;
  const int count = patch.faces.Count();
  std::vector<double> height(count, -kInfinity);
  for (int corner = 0; corner < patch.CornerCount(); ++corner) {
    double& top = height[patch.face_of[corner]];
    top = std::max(top, Dot(patch.positions[patch.Tail(corner)] - end, axis));
  }
  std::vector<uint8_t> lower(count);
  std::priority_queue<std::pair<double, int>> queue;
  queue.emplace(0, std::ranges::min_element(height) - height.begin());
  for (int taken = 0; taken < count / 2;) {
    const int face = queue.top().second;
    queue.pop();
    if (std::exchange(lower[face], true)) continue;
    ++taken;
    for (int edge = patch.faces.Start(face); edge < patch.faces.Start(face + 1); ++edge) {
      if (patch.cut[edge]) continue;
      const int other = patch.face_of[patch.partner[edge]];
      if (!lower[other]) queue.emplace(-height[other], other);
    }
  }
  return lower;
}

// The flood strands the tops of bumps. They join it.
void AbsorbStranded(const Patch& patch, std::vector<uint8_t>& lower) {
  DisjointSets parts(lower.size());
  for (int edge = 0; edge < patch.CornerCount(); ++edge) {
    if (patch.cut[edge]) continue;
    const int face = patch.face_of[edge], other = patch.face_of[patch.partner[edge]];
    if (!lower[face] && !lower[other]) parts.Join(face, other);
  }
  std::vector<int> sizes(lower.size());
  for (int face = 0; face < lower.size(); ++face) sizes[parts.Find(face)] += !lower[face];
  const int largest = std::ranges::max(sizes);
  for (int face = 0; face < lower.size(); ++face) lower[face] |= 4 * sizes[parts.Find(face)] < largest;
}

// From one end of a closed surface to the other.
EdgeFlags Slit(const Patch& patch) {
  Paths paths(patch);
  paths.AddSource(0);
  const int end = paths.SettleAll();
  paths.Clear();
  paths.AddSource(end);
  EdgeFlags cut = patch.cut;
  paths.CutTo(paths.SettleAll(), cut);
  return cut;
}

}  // namespace

std::vector<Patch> Halve(const Patch& patch) {
  std::vector<uint8_t> lower = LowerHalf(patch);
  AbsorbStranded(patch, lower);
  EdgeFlags cut = patch.cut;
  for (int edge = 0; edge < patch.CornerCount(); ++edge) {
    cut[edge] = cut[edge] || lower[patch.face_of[edge]] != lower[patch.face_of[patch.partner[edge]]];
  }
  return Open(patch, cut);
}

std::vector<Patch> OpenTowardDisc(const Patch& patch, const Borders& borders) {
  if (patch.faces.Count() == 1) return {};
  const int handles = CountHandles(patch, borders);
  if (patch.VertexCount() > kMostVertices || handles > kMostHandles) return Halve(patch);
  if (handles == 0 && !borders.empty()) return {};
  std::vector<Patch> pieces = Open(patch, handles > 0 ? CutHandles(patch, borders) : Slit(patch));
  return pieces.front().VertexCount() == patch.VertexCount() && pieces.size() == 1 ? Halve(patch) : std::move(pieces);
}

}  // namespace vix::charting
