#include "kernel/condition/manifold.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "kernel/base/portable_math.h"
#include "kernel/mesh/adjacency.h"
#include "kernel/mesh/subset.h"

namespace vix {
namespace {

// Pairs the half-edges that are two to an edge, whichever way they run.
std::vector<int> Partners(const TriangleMesh& mesh, const Buckets& edges) {
  std::vector<int> partners(3 * mesh.faces.size(), kNone);
  for (int edge = 0; edge < edges.size(); ++edge) {
    if (edges[edge].size() != 2) continue;
    partners[edges[edge][0]] = edges[edge][1];
    partners[edges[edge][1]] = edges[edge][0];
  }
  return partners;
}

std::vector<bool> ChooseFacesToFlip(const TriangleMesh& mesh, const std::vector<int>& partners) {
  std::vector<bool> flip(mesh.faces.size()), reached(mesh.faces.size());
  std::vector<int> patch;
  for (int seed = 0; seed < mesh.faces.size(); ++seed) {
    if (reached[seed]) continue;
    reached[seed] = true;
    patch = {seed};
    double flipped_excess = 0;
    for (int i = 0; i < patch.size(); ++i) {
      const int face = patch[i];
      flipped_excess += (flip[face] ? 1 : -1) * Length(mesh.AreaVector(face));
      for (int h = 3 * face; h < 3 * face + 3; ++h) {
        const int other = partners[h];
        if (other == kNone || reached[other / 3]) continue;
        reached[other / 3] = true;
        flip[other / 3] = flip[face] != (TailOf(mesh, h) == TailOf(mesh, other));
        patch.push_back(other / 3);
      }
    }
    if (flipped_excess <= 0) continue;
    for (const int face : patch) flip[face].flip();
  }
  return flip;
}

// Returns the number of faces flipped, and keeps `edges` up to date.
int OrientPatches(TriangleMesh& mesh, Buckets& edges) {
  bool agreed = true;
  for (int edge = 0; edge < edges.size() && agreed; ++edge) {
    agreed = edges[edge].size() != 2 || TailOf(mesh, edges[edge][0]) != TailOf(mesh, edges[edge][1]);
  }
  if (agreed) return 0;
  const std::vector<bool> flip = ChooseFacesToFlip(mesh, Partners(mesh, edges));
  for (int face = 0; face < flip.size(); ++face) {
    if (flip[face]) std::swap(mesh.faces[face][1], mesh.faces[face][2]);
  }
  for (int& h : edges.items) {
    if (flip[h / 3]) h += 2 - 2 * (h % 3);
  }
  return static_cast<int>(std::count(flip.begin(), flip.end(), true));
}

using Pairs = std::vector<std::pair<int, int>>;

// Going round the edge, each face either enters the solid or leaves it. Matching them like brackets parts solids
// that only touch.
Pairs PairAcrossSolid(const TriangleMesh& mesh, std::span<const int> half_edges) {
  constexpr double kCoplanar = 1e-4;  // Radians. Of two faces this close, the one that leaves comes first.
  const int tail = TailOf(mesh, half_edges[0]);
  const Vec3& origin = mesh.positions[tail];
  const Vec3 axis = Normalized(mesh.positions[HeadOf(mesh, half_edges[0])] - origin);
  const Vec3 x = Perpendicular(axis), y = Cross(axis, x);
  const auto enters = [&](int h) { return TailOf(mesh, h) != tail; };

  std::vector<std::pair<double, int>> around;
  for (const int h : half_edges) {
    const Vec3 spoke = mesh.positions[TailOf(mesh, PreviousInFace<3>(h))] - origin;
    const double angle = Atan2(Dot(spoke, y), Dot(spoke, x)) + (enters(h) ? kCoplanar : -kCoplanar);
    around.emplace_back(angle > kPi ? angle - 2 * kPi : angle < -kPi ? angle + 2 * kPi : angle, h);
  }
  std::ranges::sort(around);

  Pairs pairs;
  std::vector<int> entered, left_early;
  for (const auto& [angle, h] : around) {
    if (enters(h) || entered.empty()) {
      (enters(h) ? entered : left_early).push_back(h);
    } else {
      pairs.emplace_back(entered.back(), h);
      entered.pop_back();
    }
  }
  for (int i = 0; i < left_early.size(); ++i) pairs.emplace_back(entered[entered.size() - 1 - i], left_early[i]);
  return pairs;
}

// Each face of the smaller side takes the one that continues it most smoothly, which leaves a fin out.
Pairs PairSmoothest(const TriangleMesh& mesh, std::span<const int> fewer, std::vector<int> more) {
  Pairs pairs;
  for (const int h : fewer) {
    const auto best = std::ranges::max_element(
        more, {}, [&](int other) { return Dot(mesh.AreaVector(h / 3), Normalized(mesh.AreaVector(other / 3))); });
    pairs.emplace_back(h, *best);
    more.erase(best);
  }
  return pairs;
}

Pairs PairOff(const TriangleMesh& mesh, std::span<const int> half_edges) {
  std::vector<int> fewer, more;
  for (const int h : half_edges) (TailOf(mesh, h) == TailOf(mesh, half_edges[0]) ? more : fewer).push_back(h);
  if (fewer.size() == more.size()) return PairAcrossSolid(mesh, half_edges);
  if (fewer.size() > more.size()) fewer.swap(more);
  return PairSmoothest(mesh, fewer, std::move(more));
}

// Returns the number of vertices added.
int SplitFans(TriangleMesh& mesh, const std::vector<int>& twins) {
  const size_t before = mesh.positions.size();
  std::vector<uint8_t> has_fan(before), placed(twins.size());
  for (int start = 0; start < twins.size(); ++start) {
    if (placed[start]) continue;
    int vertex = TailOf(mesh, start);
    if (std::exchange(has_fan[vertex], 1)) {
      mesh.positions.push_back(mesh.positions[vertex]);
      vertex = static_cast<int>(mesh.positions.size()) - 1;
    }
    const auto place = [&](int h) {
      placed[h] = 1;
      mesh.faces[h / 3][h % 3] = vertex;
    };
    for (int h = start; h != kNone && !placed[h]; h = twins[PreviousInFace<3>(h)]) place(h);
    for (int h = twins[start]; h != kNone && !placed[NextInFace<3>(h)]; h = twins[NextInFace<3>(h)]) {
      place(NextInFace<3>(h));
    }
  }
  return static_cast<int>(mesh.positions.size() - before);
}

// Two edges that were cut apart can still join the same two vertices. A midpoint tells the later one from the first.
void SplitParallelEdges(TriangleMesh& mesh, const std::vector<int>& twins, std::span<const int> cut) {
  std::map<std::pair<int, int>, int> edges_between;
  std::map<int, int> midpoint_of;
  for (const int h : cut) {
    if (twins[h] > h) continue;
    const int a = TailOf(mesh, h), b = HeadOf(mesh, h);
    if (edges_between[std::minmax(a, b)]++ == 0) continue;
    midpoint_of[h] = static_cast<int>(mesh.positions.size());
    if (twins[h] != kNone) midpoint_of[twins[h]] = midpoint_of[h];
    mesh.positions.push_back(Lerp(mesh.positions[a], mesh.positions[b], 0.5));
  }
  // A fan round a new centre adds no edge between old vertices, so it cannot make another such pair.
  while (!midpoint_of.empty()) {
    const int face = midpoint_of.begin()->first / 3, centre = static_cast<int>(mesh.positions.size());
    mesh.positions.push_back((mesh.Corner(face, 0) + mesh.Corner(face, 1) + mesh.Corner(face, 2)) / 3);
    std::vector<int> ring;
    for (int h = 3 * face; h < 3 * face + 3; ++h) {
      ring.push_back(TailOf(mesh, h));
      if (const auto midpoint = midpoint_of.extract(h)) ring.push_back(midpoint.mapped());
    }
    mesh.faces[face] = {ring.back(), ring.front(), centre};
    for (int i = 1; i < ring.size(); ++i) AddFaceLike(mesh, {ring[i - 1], ring[i], centre}, face);
  }
}

}  // namespace

ManifoldRepairs MakeManifold(TriangleMesh& mesh, Buckets edges) {
  ManifoldRepairs repairs{.flipped_faces = OrientPatches(mesh, edges)};
  std::vector<int> twins = Partners(mesh, edges), cut;
  for (int edge = 0; edge < edges.size(); ++edge) {
    const std::span<const int> on_edge = edges[edge];
    if (on_edge.size() == 1 || (on_edge.size() == 2 && TailOf(mesh, on_edge[0]) != TailOf(mesh, on_edge[1]))) continue;
    ++repairs.cut_edges;
    cut.insert(cut.end(), on_edge.begin(), on_edge.end());
    for (const int h : on_edge) twins[h] = kNone;
    for (const auto& [a, b] : PairOff(mesh, on_edge)) {
      twins[a] = b;
      twins[b] = a;
    }
  }
  repairs.split_vertices = SplitFans(mesh, twins);
  SplitParallelEdges(mesh, twins, cut);
  return repairs;
}

}  // namespace vix
