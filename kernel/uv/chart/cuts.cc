#include "kernel/uv/chart/cuts.h"

#include <algorithm>

#include "kernel/base/disjoint_sets.h"
#include "kernel/uv/chart/handles.h"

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

void CutAcross(const Patch& patch, const Borders& borders, int vertex, Paths& paths, EdgeFlags& cut) {
  std::vector<uint8_t> on_outline(patch.VertexCount());
  for (const int edge : borders.front()) on_outline[patch.Tail(edge)] = true;
  paths.Clear();
  paths.AddSources(borders.front());
  paths.SettleAll();

  // The paths from the outline meet along ridges. The best crossing of a ridge is cheap, near, and straight.
  const Vec3& centre = patch.positions[vertex];
  std::pair<double, int> best{kInfinity, kNone};
  for (int edge = 0; edge < patch.CornerCount(); ++edge) {
    const int a = patch.Tail(edge), b = patch.Head(edge);
    if (patch.Twin(edge) > edge || (patch.cut[edge] && on_outline[a]) || paths.Origin(a) == paths.Origin(b)) continue;
    const Vec3 middle = Lerp(patch.positions[a], patch.positions[b], 0.5);
    const Vec3 to_a = patch.positions[paths.Origin(a)] - middle, to_b = patch.positions[paths.Origin(b)] - middle;
    const double bend = 1 + Dot(Normalized(to_a), Normalized(to_b));
    const double cost = paths.CostThrough(edge) + 4 * Distance(middle, centre);
    best = std::min(best, {cost * (1 + 2 * Square(bend)), edge});
  }
  if (best.second != kNone) paths.CutThrough(best.second, cut);
  paths.Clear();
}

}  // namespace vix::charting
