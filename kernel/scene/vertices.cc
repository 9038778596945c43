#include "kernel/scene/vertices.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <numeric>
#include <utility>

#include "kernel/base/buckets.h"
#include "kernel/base/parallel.h"

namespace vix {
namespace {

template <typename T>
std::vector<T> Rows(const std::vector<T>& values, ptrdiff_t width, std::span<const int> rows) {
  if (values.empty()) return {};
  std::vector<T> selected(rows.size() * width);
  const auto copy = [&](int i) { std::copy_n(values.begin() + rows[i] * width, width, selected.begin() + i * width); };
  ParallelFor(rows.size(), copy, 1 << 16);
  return selected;
}

std::vector<Attribute> Rows(const std::vector<Attribute>& attributes, std::span<const int> rows) {
  std::vector<Attribute> selected;
  selected.reserve(attributes.size());
  for (const Attribute& attribute : attributes) selected.push_back(SelectRows(attribute, rows));
  return selected;
}

void CutIntoTriangles(Primitive& primitive, std::span<const Vec3> positions) {
  if (primitive.faces.AllTriangles()) return;
  std::vector<int> corners;
  corners.reserve(3 * static_cast<size_t>(primitive.faces.TriangleCount()));
  for (const std::array<int, 3>& triangle : Triangulate(primitive.faces, positions)) {
    corners.insert(corners.end(), triangle.begin(), triangle.end());
  }
  primitive.corner_attributes = Rows(primitive.corner_attributes, corners);
  for (int& corner : corners) corner = primitive.faces.Corners()[corner];
  primitive.faces = Polygons(std::move(corners));
}

// Primitives can share unfolded vertices if they share a vertex set and have the same kinds of corner attribute.
using Layout = std::pair<int, std::vector<std::pair<std::string, int>>>;

Layout LayoutOf(const Primitive& primitive) {
  Layout layout{primitive.vertex_set, {}};
  for (const Attribute& each : primitive.corner_attributes) layout.second.emplace_back(each.name, each.width);
  return layout;
}

// The corners of several primitives of one layout, one primitive after another.
struct Corners {
  std::vector<int> vertices;
  std::vector<Attribute> attributes;

  void Take(Primitive& primitive) {
    vertices.insert(vertices.end(), primitive.faces.Corners().begin(), primitive.faces.Corners().end());
    std::vector<Attribute> more = std::exchange(primitive.corner_attributes, {});
    if (attributes.empty()) {
      attributes = std::move(more);
      return;
    }
    for (size_t i = 0; i < more.size(); ++i) {
      attributes[i].values.insert(attributes[i].values.end(), more[i].values.begin(), more[i].values.end());
    }
  }

  // By their bits, which is a total order and joins nothing that differs.
  int Compare(ptrdiff_t a, ptrdiff_t b) const {
    for (const Attribute& each : attributes) {
      const int order =
          std::memcmp(&each.values[a * each.width], &each.values[b * each.width], each.width * sizeof(float));
      if (order != 0) return order;
    }
    return 0;
  }
};

// For each new vertex, the first corner that has it. Renumbers the corners to match.
std::vector<int> SplitVertices(Corners& corners, size_t vertex_count) {
  Buckets at_vertex = Buckets::Sort(vertex_count, corners.vertices.size(), [&](int i) { return corners.vertices[i]; });
  std::vector<int> first_copy(vertex_count + 1);
  const auto number_copies = [&](int vertex) {
    const std::span<int> fan = at_vertex[vertex];
    std::ranges::sort(fan, [&](int a, int b) { return std::pair(corners.Compare(a, b), a) < std::pair(0, b); });
    for (size_t i = 0; i < fan.size(); ++i) {
      if (i == 0 || corners.Compare(fan[i - 1], fan[i]) != 0) ++first_copy[vertex + 1];
      corners.vertices[fan[i]] = first_copy[vertex + 1] - 1;
    }
  };
  ParallelFor(vertex_count, number_copies, 4096);
  std::partial_sum(first_copy.begin(), first_copy.end(), first_copy.begin());

  std::vector<int> first_corner(first_copy.back(), kNone);
  const auto renumber = [&](int vertex) {
    for (const int corner : at_vertex[vertex]) {
      int& first = first_corner[corners.vertices[corner] += first_copy[vertex]];
      if (first == kNone) first = corner;
    }
  };
  ParallelFor(vertex_count, renumber, 4096);
  return first_corner;
}

VertexSet Unfold(const VertexSet& set, std::span<Primitive* const> primitives) {
  Corners corners;
  for (Primitive* primitive : primitives) corners.Take(*primitive);
  const std::vector<int> first_corner = SplitVertices(corners, set.positions.size());

  std::vector<int> sources(first_corner.size());
  auto next = corners.vertices.begin();
  for (Primitive* primitive : primitives) {
    for (int& vertex : primitive->faces.Corners()) {
      sources[*next] = vertex;
      vertex = *next++;
    }
  }
  VertexSet unfolded = SelectVertices(set, sources);
  for (const Attribute& attribute : corners.attributes) {
    std::erase_if(unfolded.attributes, [&](const Attribute& each) { return each.name == attribute.name; });
    unfolded.attributes.push_back(SelectRows(attribute, first_corner));
  }
  return unfolded;
}

// Lines and points have no corners, so they stay with the vertices that they name.
void SetLooseElementsApart(Mesh& mesh) {
  for (size_t i = 0, count = mesh.primitives.size(); i < count; ++i) {
    Primitive& both = mesh.primitives[i];
    if (both.corner_attributes.empty() || (both.lines.empty() && both.points.empty())) continue;
    Primitive loose{.vertex_set = both.vertex_set,
                    .material = both.material,
                    .lines = std::exchange(both.lines, {}),
                    .points = std::exchange(both.points, {})};
    mesh.primitives.push_back(std::move(loose));
  }
}

void DropUnusedSets(Mesh& mesh) {
  std::vector<int> renumbered(mesh.vertex_sets.size(), kNone);
  std::vector<VertexSet> used;
  for (Primitive& primitive : mesh.primitives) {
    int& number = renumbered[primitive.vertex_set];
    if (number == kNone) {
      number = static_cast<int>(used.size());
      used.push_back(std::move(mesh.vertex_sets[primitive.vertex_set]));
    }
    primitive.vertex_set = number;
  }
  mesh.vertex_sets = std::move(used);
}

}  // namespace

Attribute SelectRows(const Attribute& attribute, std::span<const int> rows) {
  return {attribute.name, attribute.width, Rows(attribute.values, attribute.width, rows), attribute.storage};
}

VertexSet SelectVertices(const VertexSet& set, std::span<const int> vertices) {
  VertexSet selected{.positions = Rows(set.positions, 1, vertices),
                     .attributes = Rows(set.attributes, vertices),
                     .pool_numbers = Rows(set.pool_numbers, 1, vertices)};
  selected.influences.width = set.influences.width;
  selected.influences.joints = Rows(set.influences.joints, set.influences.width, vertices);
  selected.influences.weights = Rows(set.influences.weights, set.influences.width, vertices);
  for (const MorphTarget& target : set.targets) selected.targets.push_back({Rows(target.offsets, vertices)});
  return selected;
}

void UnfoldCorners(Mesh& mesh) {
  SetLooseElementsApart(mesh);
  std::map<Layout, std::vector<Primitive*>> groups;
  for (Primitive& primitive : mesh.primitives) {
    CutIntoTriangles(primitive, mesh.vertex_sets[primitive.vertex_set].positions);
    if (!primitive.corner_attributes.empty()) groups[LayoutOf(primitive)].push_back(&primitive);
  }
  for (const auto& [layout, primitives] : groups) {
    for (Primitive* primitive : primitives) primitive->vertex_set = static_cast<int>(mesh.vertex_sets.size());
    mesh.vertex_sets.push_back(Unfold(mesh.vertex_sets[layout.first], primitives));
  }
  if (!groups.empty()) DropUnusedSets(mesh);
}

void ReverseFaces(Primitive& primitive) {
  Polygons& faces = primitive.faces;
  std::vector<int> order(faces.Corners().size());
  std::iota(order.begin(), order.end(), 0);
  for (int face = 0; face < faces.Count(); ++face) {
    const int begin = faces.Start(face) + 1, end = faces.Start(face + 1);
    std::reverse(order.begin() + begin, order.begin() + end);
    std::reverse(faces.Corners().begin() + begin, faces.Corners().begin() + end);
  }
  primitive.corner_attributes = Rows(primitive.corner_attributes, order);
}

}  // namespace vix
