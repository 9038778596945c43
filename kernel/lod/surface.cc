#include "kernel/lod/surface.h"

#include <algorithm>
#include <bit>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "kernel/base/buckets.h"
#include "kernel/base/parallel.h"
#include "kernel/base/radix_sort.h"
#include "kernel/base/random.h"
#include "kernel/lod/fields.h"
#include "kernel/mesh/subset.h"
#include "kernel/mesh/weld.h"
#include "kernel/spatial/morton.h"

namespace vix::lod {
namespace {

// Of the diagonal. The two sides of a seam may differ by the rounding of every tool that the model went through, and
// would drift apart as two open borders.
constexpr double kSamePlace = 2e-5;

const VertexSet& SetOf(const Mesh& mesh, const Wedge& wedge) {
  return mesh.vertex_sets[mesh.primitives[wedge.primitive].vertex_set];
}

// One wedge for each vertex that each primitive uses.
void ListWedges(const Mesh& mesh, Surface& surface) {
  std::vector<std::vector<int>> latest;
  for (const VertexSet& set : mesh.vertex_sets) latest.emplace_back(set.positions.size(), kNone);
  for (int p = 0; p < mesh.primitives.size(); ++p) {
    const Primitive& primitive = mesh.primitives[p];
    const int first = static_cast<int>(surface.wedges.size());
    for (int face = 0; face < primitive.faces.Count(); ++face) {
      Triangle& triangle = surface.triangles.emplace_back();
      for (int corner = 0; corner < 3; ++corner) {
        const int vertex = primitive.faces[face][corner];
        int& wedge = latest[primitive.vertex_set][vertex];
        if (wedge < first) {
          wedge = static_cast<int>(surface.wedges.size());
          surface.wedges.push_back({.primitive = p, .vertex = vertex});
        }
        triangle[corner] = wedge;
      }
    }
  }
}

// For each position, the first that is the same point. Only open borders are joined within the tolerance: elsewhere it
// would close real edges, however short, and leave hairline cracks.
std::vector<int> FirstOfPoint(std::span<const Vec3> positions, std::span<const Triangle> triangles, double tolerance) {
  std::vector<int> first = FirstCoincident(positions, 0);
  // Round an inner point, each neighbour comes once before it in a triangle and once after.
  std::vector<uint64_t> balance(first.size());
  for (const Triangle& triangle : triangles) {
    const auto mark = [&](int corner) { return Random(first[triangle[corner % 3]]).Next(); };
    for (int corner = 0; corner < 3; ++corner) balance[first[triangle[corner]]] += mark(corner + 1) - mark(corner + 2);
  }
  std::vector<int> open;
  std::vector<Vec3> places;
  for (int i = 0; i < first.size(); ++i) {
    if (balance[i] == 0) continue;
    open.push_back(i);
    places.push_back(positions[i]);
  }
  const std::vector<int> first_open = FirstCoincident(places, tolerance);
  for (int i = 0; i < open.size(); ++i) first[open[i]] = open[first_open[i]];
  for (int& leader : first) leader = first[leader];
  return first;
}

// Points are numbered along a Z-order curve, so that neighbours are near in memory whatever order the file had.
void FindPoints(const Mesh& mesh, Surface& surface) {
  std::vector<Vec3> positions;
  positions.reserve(surface.wedges.size());
  Box box;
  for (const Wedge& wedge : surface.wedges) box.Add(positions.emplace_back(SetOf(mesh, wedge).positions[wedge.vertex]));
  const double size = box.Diagonal() > 0 ? box.Diagonal() : 1;
  const std::vector<int> first = FirstOfPoint(positions, surface.triangles, kSamePlace * size);

  std::vector<int> leaders;
  std::vector<uint64_t> codes;
  for (int i = 0; i < first.size(); ++i) {
    if (first[i] != i) continue;
    leaders.push_back(i);
    codes.push_back(MortonCode((positions[i] - box.low) / size));
  }
  for (const int i : RadixSort(codes, kMortonBits)) {
    surface.wedges[leaders[i]].point = static_cast<int>(surface.points.size());
    surface.points.push_back(positions[leaders[i]]);
  }
  for (int i = 0; i < first.size(); ++i)
    surface.wedges[i].home = surface.wedges[i].point = surface.wedges[first[i]].point;
}

// Hashes of all that a wedge holds, in two parts.
struct Fingerprint {
  uint64_t paint = 0, shading = 0;

  friend auto operator<=>(const Fingerprint&, const Fingerprint&) = default;
};

Fingerprint FingerprintOf(const Mesh& mesh, const Wedge& wedge) {
  const auto mix = [](uint64_t& hash, double value) {
    hash = Random(hash ^ std::bit_cast<uint64_t>(value + 0.0)).Next();
  };
  const VertexSet& set = SetOf(mesh, wedge);
  const size_t vertex = wedge.vertex;
  Fingerprint print;
  const auto add = [&](const Attribute& attribute) {
    uint64_t& hash = attribute.name == kNormals || attribute.name == kTangents ? print.shading : print.paint;
    for (int i = 0; i < attribute.width; ++i) mix(hash, attribute.values[vertex * attribute.width + i]);
  };
  mix(print.paint, wedge.primitive);
  for (int axis = 0; axis < 3; ++axis) mix(print.shading, set.positions[vertex][axis]);
  std::ranges::for_each(set.attributes, add);
  for (const MorphTarget& target : set.targets) std::ranges::for_each(target.offsets, add);
  for (size_t i = vertex * set.influences.width; i < (vertex + 1) * set.influences.width; ++i) {
    mix(print.paint, set.influences.weights[i]);
    mix(print.paint, set.influences.weights[i] != 0 ? set.influences.joints[i] : 0);
  }
  return print;
}

void MergeEqualWedges(const Mesh& mesh, Surface& surface) {
  const std::vector<Wedge> listed = std::exchange(surface.wedges, {});
  const Buckets at_point = Buckets::Sort(surface.points.size(), listed.size(), [&](int i) { return listed[i].point; });
  std::vector<int> merged(listed.size());
  std::vector<std::pair<Fingerprint, int>> prints;
  for (int point = 0; point < at_point.size(); ++point) {
    prints.clear();
    const bool alone = at_point[point].size() == 1;
    for (const int i : at_point[point]) prints.emplace_back(alone ? Fingerprint{} : FingerprintOf(mesh, listed[i]), i);
    std::ranges::sort(prints);
    int paint = kNone;
    for (int i = 0; i < prints.size(); ++i) {
      const auto& [print, wedge] = prints[i];
      if (i == 0 || print.paint != prints[i - 1].first.paint) paint = static_cast<int>(surface.wedges.size());
      if (i == 0 || print != prints[i - 1].first) surface.wedges.emplace_back(listed[wedge]).paint = paint;
      merged[wedge] = static_cast<int>(surface.wedges.size()) - 1;
    }
  }
  const std::vector<Triangle> triangles = std::exchange(surface.triangles, {});
  const Buckets order =
      Buckets::Sort(surface.wedges.size(), triangles.size(), [&](int i) { return merged[triangles[i][0]]; });
  surface.triangles.reserve(triangles.size());
  for (const int i : order.items) {
    surface.triangles.push_back({merged[triangles[i][0]], merged[triangles[i][1]], merged[triangles[i][2]]});
  }
}

Field Select(const Field& field, std::span<const int> rows) {
  Field selected{.width = field.width};
  selected.values.reserve(rows.size() * field.width);
  for (const int row : rows) selected.values.insert(selected.values.end(), field[row].begin(), field[row].end());
  return selected;
}

void CopyInfluences(const Influences& from, size_t source, Influences& to, size_t vertex) {
  if (from.width == 0) return;
  std::vector<std::pair<float, int>> heaviest;
  for (size_t i = source * from.width; i < (source + 1) * from.width; ++i)
    heaviest.emplace_back(from.weights[i], from.joints[i]);
  if (from.width > to.width) std::ranges::sort(heaviest, std::greater());
  heaviest.resize(to.width);
  for (int i = 0; i < to.width; ++i)
    std::tie(to.weights[vertex * to.width + i], to.joints[vertex * to.width + i]) = heaviest[i];
}

void CopyMorphedPosition(const MorphTarget& from, size_t source, MorphTarget& to, size_t vertex, size_t vertex_count) {
  const Attribute* given = FindAttribute(from.offsets, kPositions);
  auto own = std::ranges::find(to.offsets, kPositions, &Attribute::name);
  if (own == to.offsets.end()) {
    if (given == nullptr) return;
    own = to.offsets.insert(
        own, {.name = std::string(kPositions), .width = 3, .values = std::vector<float>(3 * vertex_count)});
  }
  for (int axis = 0; axis < 3; ++axis)
    own->values[3 * vertex + axis] = given != nullptr ? given->values[3 * source + axis] : 0;
}

}  // namespace

TriangleMesh Surface::Shape() const {
  TriangleMesh shape{.positions = points};
  shape.faces.reserve(triangles.size());
  for (const auto& [a, b, c] : triangles) shape.faces.push_back({wedges[a].point, wedges[b].point, wedges[c].point});
  RemoveUnusedVertices(shape);
  return shape;
}

Surface MakeSurface(const Mesh& mesh, const VertexFlags& joined) {
  Surface surface;
  ListWedges(mesh, surface);
  FindPoints(mesh, surface);
  MergeEqualWedges(mesh, surface);
  surface.holds.resize(surface.points.size(), Hold::kFree);
  for (const Wedge& wedge : surface.wedges) {
    if (!joined.empty() && joined[mesh.primitives[wedge.primitive].vertex_set][wedge.vertex]) {
      surface.holds[wedge.point] = Hold::kIfOnBorder;
    }
  }
  surface.motion = MotionField(mesh, surface);
  surface.slide = SlideField(mesh, surface);
  surface.tone = ToneField(mesh, surface);
  return surface;
}

std::vector<int> Renumber(std::span<Triangle> triangles) {
  std::vector<int> former;
  absl::flat_hash_map<int, int> numbers(triangles.size());
  for (Triangle& triangle : triangles) {
    for (int& corner : triangle) {
      const auto [entry, is_new] = numbers.try_emplace(corner, former.size());
      if (is_new) former.push_back(corner);
      corner = entry->second;
    }
  }
  return former;
}

Patch CutPatch(const Surface& whole, std::span<const Triangle> triangles) {
  Patch patch;
  Surface& part = patch.surface;
  part.triangles.assign(triangles.begin(), triangles.end());
  patch.wedges = Renumber(part.triangles);
  absl::flat_hash_map<int, int> numbers(patch.wedges.size());
  for (const int wedge : patch.wedges) {
    int& point = part.wedges.emplace_back(whole.wedges[wedge]).point;
    const auto [entry, is_new] = numbers.try_emplace(point, patch.points.size());
    if (is_new) {
      patch.points.push_back(point);
      part.points.push_back(whole.points[point]);
      part.holds.push_back(whole.holds[point]);
    }
    point = entry->second;
  }
  part.motion = Select(whole.motion, patch.points);
  part.slide = Select(whole.slide, patch.wedges);
  part.tone = Select(whole.tone, patch.wedges);
  return patch;
}

void MoveVertex(const Mesh& mesh, const Surface& surface, int point, VertexSet& set, int vertex) {
  const Wedge& anchor = *std::ranges::lower_bound(surface.wedges, point, {}, &Wedge::home);
  const VertexSet& from = SetOf(mesh, anchor);
  set.positions[vertex] = from.positions[anchor.vertex];
  CopyInfluences(from.influences, anchor.vertex, set.influences, vertex);
  for (int i = 0; i < std::min(from.targets.size(), set.targets.size()); ++i) {
    CopyMorphedPosition(from.targets[i], anchor.vertex, set.targets[i], vertex, set.positions.size());
  }
}

}  // namespace vix::lod
