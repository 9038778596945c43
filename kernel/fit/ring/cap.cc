#include "kernel/fit/ring/cap.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

#include "kernel/fit/item.h"
#include "kernel/fit/ring/clearance.h"

namespace vix::fit::ring {
namespace {

// Vertices are matched by place, since a seam in normals or coordinates splits them.
using Place = std::array<double, 3>;

Place PlaceOf(const Vec3& position) { return {position.x, position.y, position.z}; }

// Of an edge that a kept face shares with a lost one, running as it does in the lost one.
struct RimEdge {
  Place end{};
  int primitive = 0, vertex = 0;  // Its start.
};

using Rims = std::multimap<Place, RimEdge>;  // By their starts.

Rims RimsOf(const Mesh& ring, const std::vector<bool>& kept) {
  const TriangleMesh soup = SoupOf(ring);
  const auto place = [&](int face, int corner) { return PlaceOf(soup.Corner(face, corner % 3)); };
  std::set<std::pair<Place, Place>> kept_edges;
  for (int face = 0; face < soup.faces.size(); ++face) {
    for (int i = 0; kept[face] && i < 3; ++i) kept_edges.emplace(place(face, i), place(face, i + 1));
  }
  Rims rims;
  int face = 0;
  for (int primitive = 0; primitive < ring.primitives.size(); ++primitive) {
    const Polygons& faces = ring.primitives[primitive].faces;
    for (int own = 0; own < faces.Count(); ++own, ++face) {
      for (int i = 0; !kept[face] && i < 3; ++i) {
        const Place start = place(face, i), end = place(face, i + 1);
        if (kept_edges.contains({end, start})) rims.emplace(start, RimEdge{end, primitive, faces[own][i]});
      }
    }
  }
  return rims;
}

// Removes one chain of edges. Empty unless it is a loop.
std::vector<Vec3> TakeLoop(Rims& rims) {
  const Place first = rims.begin()->first;
  std::vector<Vec3> loop;
  for (auto edge = rims.begin(); edge != rims.end();) {
    loop.push_back({edge->first[0], edge->first[1], edge->first[2]});
    const Place end = edge->second.end;
    rims.erase(edge);
    if (end == first) return loop;
    edge = rims.lower_bound(end);
    if (edge != rims.end() && edge->first != end) break;
  }
  return {};
}

TriangleMesh FanOver(std::vector<Vec3> loop) {
  const int count = static_cast<int>(loop.size());
  Vec3 centre;
  for (const Vec3& position : loop) centre += position / count;
  TriangleMesh fan;
  fan.positions = std::move(loop);
  fan.positions.push_back(centre);
  for (int i = 0; i < count; ++i) fan.faces.push_back({i, (i + 1) % count, count});
  return fan;
}

// Shaded flat, in the material and colour that the ring has at one vertex of the rim.
void AddFan(const TriangleMesh& fan, const Mesh& ring, const RimEdge& like, Mesh& capped) {
  const Primitive& source = ring.primitives[like.primitive];
  VertexSet set;
  std::vector<int> corners;
  for (int face = 0; face < fan.faces.size(); ++face) {
    for (int i = 0; i < 3 && Length(fan.AreaVector(face)) > 0; ++i) {
      corners.push_back(static_cast<int>(set.positions.size()));
      set.positions.push_back(fan.Corner(face, i));
    }
  }
  if (corners.empty()) return;
  for (const Attribute& from : ring.vertex_sets[source.vertex_set].attributes) {
    Attribute to{.name = from.name, .width = from.width, .storage = from.storage};
    const auto value = std::span(from.values).subspan(static_cast<size_t>(like.vertex) * from.width, from.width);
    for (size_t vertex = 0; vertex < corners.size(); ++vertex) {
      to.values.insert(to.values.end(), value.begin(), value.end());
      if (from.name != kNormals && from.name != kTangents) continue;
      const auto corner = std::span(set.positions).subspan(vertex - vertex % 3, 3);
      const Vec3 direction =
          Normalized(from.name == kNormals ? AreaVector(corner[0], corner[1], corner[2]) : corner[1] - corner[0]);
      for (int axis = 0; axis < 3; ++axis) to.values[vertex * from.width + axis] = static_cast<float>(direction[axis]);
    }
    set.attributes.push_back(std::move(to));
  }
  capped.primitives.push_back({.vertex_set = static_cast<int>(capped.vertex_sets.size()),
                               .material = source.material,
                               .faces = Polygons(std::move(corners))});
  capped.vertex_sets.push_back(std::move(set));
}

}  // namespace

Mesh CutAndCap(const Mesh& ring, const std::vector<bool>& kept, const TriangleTree& hand, double touching) {
  Mesh capped = PartOf(ring, kept);
  if (std::ranges::count(kept, false) == 0) return capped;
  for (Rims rims = RimsOf(ring, kept); !rims.empty();) {
    const RimEdge first = rims.begin()->second;
    const TriangleMesh fan = FanOver(TakeLoop(rims));
    if (fan.faces.size() >= 3 && std::ranges::min(Clearances(fan, hand, 2 * touching)) > touching)
      AddFan(fan, ring, first, capped);
  }
  return capped;
}

}  // namespace vix::fit::ring
