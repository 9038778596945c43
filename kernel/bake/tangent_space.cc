#include "kernel/bake/tangent_space.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>

#include "kernel/base/buckets.h"
#include "kernel/base/disjoint_sets.h"
#include "kernel/base/parallel.h"
#include "kernel/base/portable_math.h"

namespace vix::bake {
namespace {

using InputAt = absl::FunctionRef<TangentInput(int, int)>;

int Step(int corner, int steps) { return corner - corner % 3 + (corner + steps) % 3; }

// For each corner, the first that is the same vertex.
std::vector<int> FirstAlike(const PlacedSurface& surface, const Buckets& fans, InputAt input_at) {
  using Key = std::array<int, 6>;
  const auto bits = [](double value) { return std::bit_cast<int>(static_cast<float>(value + 0.0)); };
  std::vector<int> first(fans.items.size());
  ParallelChunks(fans.size(), 1024, [&](int begin, int end) {
    std::vector<std::pair<Key, int>> keyed;
    for (int place = begin; place < end; ++place) {
      keyed.clear();
      for (const int corner : fans[place]) {
        const auto [position, normal, uv] = input_at(corner / 3, corner % 3);
        const int mesh = surface.PatchOf(corner / 3).mesh;
        keyed.emplace_back(Key{mesh, bits(normal.x), bits(normal.y), bits(normal.z), bits(uv.x), bits(uv.y)}, corner);
      }
      std::ranges::sort(keyed);
      for (size_t i = 0; i < keyed.size(); ++i) {
        const bool repeats = i > 0 && keyed[i].first == keyed[i - 1].first;
        first[keyed[i].second] = repeats ? first[keyed[i - 1].second] : keyed[i].second;
      }
    }
  });
  return first;
}

// What one face says of the tangent at one of its corners.
struct Wedge {
  Vec3 normal, share;
  int sign = 0;  // 0 if the face has no area in the image.
};

Wedge WedgeAt(int corner, InputAt input_at) {
  const int face = corner / 3;
  const TangentInput here = input_at(face, corner % 3);
  const TangentInput next = input_at(face, (corner + 1) % 3), last = input_at(face, (corner + 2) % 3);
  const Vec3 normal = UnitOrZero(here.normal), a = next.position - here.position, b = last.position - here.position;
  const Vec2 s = next.uv - here.uv, t = last.uv - here.uv;
  const double area = Cross(s, t);
  if (!std::isnormal(area)) return {.normal = normal};
  const auto flattened = [&](const Vec3& v) { return v - Dot(v, normal) * normal; };
  const Vec3 along_u = UnitOrZero(flattened((t.y * a - s.y * b) / area));
  return {normal, Angle(flattened(a), flattened(b)) * along_u, area < 0 ? 1 : -1};
}

// Joins the wedges of one place that share an edge. One with no sign takes its neighbour's.
DisjointSets Group(std::span<const int> fan, std::span<const int> vertex_of, std::span<Wedge> wedges) {
  using Edge = std::array<int, 3>;  // The vertex here, the one at the far end, and the wedge.
  std::vector<Edge> arriving(fan.size());
  for (int i = 0; i < fan.size(); ++i) arriving[i] = {vertex_of[fan[i]], vertex_of[Step(fan[i], 2)], i};
  std::ranges::sort(arriving);
  DisjointSets groups(fan.size());
  for (int i = 0; i < fan.size(); ++i) {
    const Edge leaving{vertex_of[fan[i]], vertex_of[Step(fan[i], 1)], 0};
    const auto match = std::ranges::lower_bound(arriving, leaving);
    if (match == arriving.end() || (*match)[0] != leaving[0] || (*match)[1] != leaving[1]) continue;
    const int own = wedges[groups.Find(i)].sign, other = wedges[groups.Find((*match)[2])].sign;
    if (own * other < 0) continue;
    groups.Join(i, (*match)[2]);
    wedges[groups.Find(i)].sign = own != 0 ? own : other;
  }
  return groups;
}

}  // namespace

std::vector<Tangent> MikkTangents(const PlacedSurface& surface, InputAt input_at) {
  const Buckets fans = Buckets::Sort(surface.places.size(), 3 * surface.mesh.faces.size(),
                                     [&](int corner) { return surface.Place(corner / 3, corner % 3); });
  const std::vector<int> vertex_of = FirstAlike(surface, fans, input_at);
  std::vector<Tangent> tangents(vertex_of.size());
  ParallelFor(fans.size(), [&](int place) {
    const std::span<const int> fan = fans[place];
    std::vector<Wedge> wedges(fan.size());
    for (int i = 0; i < fan.size(); ++i) wedges[i] = WedgeAt(fan[i], input_at);
    DisjointSets groups = Group(fan, vertex_of, wedges);
    for (int i = 0; i < fan.size(); ++i) {
      if (groups.Find(i) != i) wedges[groups.Find(i)].share += wedges[i].share;
    }
    for (int i = 0; i < fan.size(); ++i) {
      const Wedge& sum = wedges[groups.Find(i)];
      Vec3 tangent = UnitOrZero(sum.share);
      if (tangent == Vec3()) tangent = sum.normal == Vec3() ? Vec3{1, 0, 0} : Perpendicular(sum.normal);
      tangents[fan[i]] = {static_cast<float>(tangent.x), static_cast<float>(tangent.y), static_cast<float>(tangent.z),
                          sum.sign < 0 ? -1.0F : 1.0F};
    }
  });
  return tangents;
}

}  // namespace vix::bake
