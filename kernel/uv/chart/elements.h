// A patch as triangles with flat rest shapes, over which energies are summed.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "kernel/linear/cholesky.h"
#include "kernel/uv/chart/patch.h"

namespace vix::charting {

using Map = std::vector<Vec2>;  // A point for each vertex.

inline constexpr int kElementsOfTask = 2048;  // Fewer are done in less time than threads take to meet.

// A map's derivative: the images of the rest shape's two axes.
struct Jacobian {
  Vec2 x, y;

  double Determinant() const { return Cross(x, y); }
  double SquaredNorm() const { return SquaredLength(x) + SquaredLength(y); }
};

struct Element {
  std::array<int, 3> vertices;
  std::array<Vec2, 3> gradients;  // Of each corner's barycentric weight.
  double weight;                  // The area; a small share of it for a guard.

  Jacobian Derivative(std::span<const Vec2> map) const {
    const Vec2 a = map[vertices[1]] - map[vertices[0]], b = map[vertices[2]] - map[vertices[0]];
    return {gradients[1].x * a + gradients[2].x * b, gradients[1].y * a + gradients[2].y * b};
  }
};

struct Elements {
  // The triangles of Triangulate(), and then guards: triangles that cover no surface, but must not flip either.
  std::vector<Element> all;
  int triangle_count = 0;
  double area = 0;

  std::span<const Element> Triangles() const { return std::span(all).first(triangle_count); }
};

// The element whose rest shape has these corners, made thicker if it is so thin that rounding could flip it.
// `size` is Surface::size.
Element MakeElement(const std::array<int, 3>& vertices, const std::array<Vec3, 3>& corners, double size);

Elements MakeTriangles(const Patch& patch, double size);

// Guards each convex quad's other diagonal, so that it stays convex and a reader may cut it either way.
void GuardQuads(const Patch& patch, double size, Elements& elements);

// Guards the air in each notch of the border that the patch's map has closed, or nearly, so that its sides stay apart.
void GuardNotches(const Patch& patch, double size, Elements& elements);

// Serves every matrix that links only the corners of those elements.
using SolverPlan = std::shared_ptr<const Elimination>;
SolverPlan PlanFor(std::span<const Element> elements, int vertices);

// The lower triangle of the Laplacian, under a symmetric metric on each rest shape, with room for `spare` more entries.
std::vector<MatrixEntry> StiffnessMatrix(std::span<const Element> elements,
                                         absl::FunctionRef<Jacobian(const Element&)> metric_of, size_t spare);
inline Jacobian EvenMetric(const Element& /*element*/) { return {{1, 0}, {0, 1}}; }

struct Forces {
  Map at_vertex;
  double energy = 0;

  // `stress` is the energy's derivative by the element's Jacobian.
  void Add(const Element& element, const Jacobian& stress) {
    for (int i = 0; i < 3; ++i) {
      at_vertex[element.vertices[i]] += element.gradients[i].x * stress.x + element.gradients[i].y * stress.y;
    }
  }
};

// What `add` gives for all the elements. Many are added in two halves, whatever the number of threads.
Forces SumForces(std::span<const Element> elements, size_t vertices,
                 absl::FunctionRef<void(std::span<const Element>, Forces&)> add);

}  // namespace vix::charting
