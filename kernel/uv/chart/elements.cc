#include "kernel/uv/chart/elements.h"

#include <algorithm>

#include "kernel/base/concurrently.h"
#include "kernel/base/parallel.h"
#include "kernel/base/portable_math.h"

namespace vix::charting {
namespace {

constexpr double kLeastHeight = 1e-5;                    // Some hundred steps of a float in the unit square.
constexpr double kNarrowNotch = 0.7, kLeastNotch = 0.2;  // In radians.
constexpr double kGuardShare = 0.1;

// Where a point lies when its triangle is turned about the edge from the origin along +x into the plane, above it.
Vec3 Unfolded(const Vec3& point, const Vec3& origin, const Vec3& axis) {
  return {Dot(point - origin, axis), Length(Cross(point - origin, axis)), 0};
}

// About the diagonal from the first corner, so that it agrees with the quad's triangles.
std::array<Vec3, 4> UnfoldedQuad(const std::array<Vec3, 4>& quad) {
  const Vec3 diagonal = quad[2] - quad[0], axis = Normalized(diagonal), right = Unfolded(quad[1], quad[0], axis);
  return {Vec3{}, Vec3{right.x, -right.y, 0}, Vec3{Length(diagonal), 0, 0}, Unfolded(quad[3], quad[0], axis)};
}

// As seen from its front. A straight corner counts.
bool IsConvex(const std::array<Vec3, 4>& quad) {
  const Vec3 normal = Cross(quad[2] - quad[0], quad[3] - quad[1]);
  return std::ranges::all_of(std::array{0, 1, 2, 3}, [&](int i) {
    return Dot(AreaVector(quad[i], quad[(i + 1) % 4], quad[(i + 2) % 4]), normal) >= 0;
  });
}

}  // namespace

Element MakeElement(const std::array<int, 3>& vertices, const std::array<Vec3, 3>& corners, double size) {
  const auto side = [&](int i) { return corners[(i + 1) % 3] - corners[i]; };
  const int a = std::ranges::max({0, 1, 2}, {}, [&](int i) { return SquaredLength(side(i)); });
  const int b = (a + 1) % 3, c = (a + 2) % 3;
  const Vec3 apex = Unfolded(corners[c], corners[a], Normalized(side(a)));
  const double base = std::max(Length(side(a)), kLeastHeight * size), height = std::max(apex.y, kLeastHeight * size);
  const Vec2 second{1 / base, -apex.x / (base * height)}, third{0, 1 / height};
  return {{vertices[a], vertices[b], vertices[c]}, {-(second + third), second, third}, base * height / 2};
}

Elements MakeTriangles(const Patch& patch, double size) {
  const std::vector<std::array<int, 3>> triangles = Triangulate(patch.faces, patch.positions);
  Elements elements{.all = std::vector<Element>(triangles.size())};
  const auto make = [&](int i) {
    const int a = patch.Tail(triangles[i][0]), b = patch.Tail(triangles[i][1]), c = patch.Tail(triangles[i][2]);
    elements.all[i] = MakeElement({a, b, c}, {patch.positions[a], patch.positions[b], patch.positions[c]}, size);
  };
  ParallelFor(triangles.size(), make, kElementsOfTask);
  for (const Element& element : elements.all) elements.area += element.weight;
  elements.triangle_count = static_cast<int>(elements.all.size());
  return elements;
}

void GuardQuads(const Patch& patch, double size, Elements& elements) {
  if (patch.faces.AllTriangles()) return;
  const std::vector<std::array<int, 3>> triangles = Triangulate(patch.faces, patch.positions);
  for (int face = 0; face < patch.faces.Count(); ++face) {
    if (patch.faces[face].size() != 4) continue;
    const std::array<int, 3>& first = triangles[patch.faces.Start(face) - 2 * face];
    const int a = patch.Tail(first[0]), b = patch.Tail(first[1]), c = patch.Tail(first[2]), d = patch.Head(first[2]);
    std::array<Vec3, 4> rest = {patch.positions[a], patch.positions[b], patch.positions[c], patch.positions[d]};
    if (!IsConvex(rest)) continue;
    if (const std::array<Vec3, 4> flat = UnfoldedQuad(rest); IsConvex(flat)) rest = flat;
    for (Element guard : {MakeElement({a, b, d}, {rest[0], rest[1], rest[3]}, size),
                          MakeElement({b, c, d}, {rest[1], rest[2], rest[3]}, size)}) {
      guard.weight *= kGuardShare;
      elements.all.push_back(guard);
    }
  }
}

void GuardNotches(const Patch& patch, double size, Elements& elements) {
  std::vector<int> before(patch.VertexCount(), kNone), after(patch.VertexCount(), kNone);
  for (int edge = 0; edge < patch.CornerCount(); ++edge) {
    if (!patch.cut[edge]) continue;
    before[patch.Head(edge)] = patch.Tail(edge);
    after[patch.Tail(edge)] = patch.Head(edge);
  }
  std::vector<double> opening(patch.VertexCount(), 2 * kPi);
  for (const Element& element : elements.Triangles()) {
    for (int i = 0; i < 3; ++i) {
      const int vertex = element.vertices[i];
      if (after[vertex] == kNone) continue;
      const Vec2 a = patch.map[element.vertices[(i + 1) % 3]] - patch.map[vertex];
      const Vec2 b = patch.map[element.vertices[(i + 2) % 3]] - patch.map[vertex];
      opening[vertex] -= Atan2(std::abs(Cross(a, b)), Dot(a, b));
    }
  }
  for (int vertex = 0; vertex < patch.VertexCount(); ++vertex) {
    if (opening[vertex] > kNarrowNotch || before[vertex] == after[vertex]) continue;
    const double angle = std::max(opening[vertex], kLeastNotch);
    const double first = Distance(patch.positions[before[vertex]], patch.positions[vertex]);
    const double second = Distance(patch.positions[after[vertex]], patch.positions[vertex]);
    Element guard = MakeElement({vertex, before[vertex], after[vertex]},
                                {Vec3{}, Vec3{first, 0, 0}, second * Vec3{Cos(angle), Sin(angle), 0}}, size);
    guard.weight *= kGuardShare;
    elements.all.push_back(guard);
  }
}

SolverPlan PlanFor(std::span<const Element> elements, int vertices) {
  std::vector<std::pair<int, int>> links;
  links.reserve(3 * elements.size());
  for (const Element& element : elements) {
    const auto [a, b, c] = element.vertices;
    links.insert(links.end(), {{a, b}, {b, c}, {c, a}});
  }
  return PlanElimination(vertices, links);
}

std::vector<MatrixEntry> StiffnessMatrix(std::span<const Element> elements,
                                         absl::FunctionRef<Jacobian(const Element&)> metric_of, size_t spare) {
  std::vector<MatrixEntry> entries;
  entries.reserve(6 * elements.size() + spare);
  entries.resize(6 * elements.size());
  const auto fill = [&](size_t index) {
    const Element& element = elements[index];
    const Jacobian metric = metric_of(element);
    MatrixEntry* entry = &entries[6 * index];
    for (int i = 0; i < 3; ++i) {
      const Vec2 pulled = element.weight * (element.gradients[i].x * metric.x + element.gradients[i].y * metric.y);
      for (int j = 0; j <= i; ++j) {
        const auto [low, high] = std::minmax(element.vertices[i], element.vertices[j]);
        *entry++ = {high, low, Dot(pulled, element.gradients[j])};
      }
    }
  };
  ParallelFor(elements.size(), fill, kElementsOfTask);
  return entries;
}

Forces SumForces(std::span<const Element> elements, size_t vertices,
                 absl::FunctionRef<void(std::span<const Element>, Forces&)> add) {
  const auto sum = [&](std::span<const Element> some) {
    Forces forces{.at_vertex = Map(vertices)};
    add(some, forces);
    return forces;
  };
  if (elements.size() <= kElementsOfTask) return sum(elements);
  Forces first, second;
  Concurrently([&] { first = sum(elements.first(elements.size() / 2)); },
               [&] { second = sum(elements.subspan(elements.size() / 2)); });
  for (size_t vertex = 0; vertex < vertices; ++vertex) first.at_vertex[vertex] += second.at_vertex[vertex];
  first.energy += second.energy;
  return first;
}

}  // namespace vix::charting
