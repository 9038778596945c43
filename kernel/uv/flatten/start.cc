#include "kernel/uv/flatten/start.h"

#include <algorithm>
#include <complex>

#include "kernel/base/portable_math.h"
#include "kernel/uv/flatten/laplacian.h"

namespace vix::charting {
namespace {

constexpr int kRigidSteps = 4, kUntanglingRounds = 10;
constexpr double kStiffening = 4;
constexpr double kNearlyFlipped = 0.05;  // Of the rest area.
constexpr double kPinStiffness = 1e6;

void RigidSteps(std::span<const Element> elements, const SolverPlan& plan, Map& map) {
  const std::optional<Laplacian> laplacian = Laplacian::Factorize(plan, StiffnessMatrix(elements, EvenMetric, 1));
  const auto add_pulls = [&](std::span<const Element> some, Forces& forces) {
    for (const Element& element : some) {
      const Jacobian j = element.Derivative(map);
      const Vec2 turn{j.x.x + j.y.y, j.x.y - j.y.x};
      const double length = Length(turn);
      const Vec2 x = length > 0 ? element.weight / length * turn : Vec2{element.weight, 0};
      forces.Add(element, {x, {-x.y, x.x}});
    }
  };
  for (int step = 0; laplacian && step < kRigidSteps; ++step) {
    map = SumForces(elements, map.size(), add_pulls).at_vertex;
    laplacian->Solve(map);
  }
}

}  // namespace

Map ConformalMap(const Patch& patch, const Borders& borders, const Elements& elements, const SolverPlan& plan) {
  using Complex = std::complex<double>;
  std::vector<Entry<Complex>> entries;
  entries.reserve(6 * elements.Triangles().size() + 2);
  for (const Element& element : elements.Triangles()) {
    for (int i = 0; i < 3; ++i) {
      for (int j = 0; j < 3; ++j) {
        if (element.vertices[i] < element.vertices[j]) continue;
        const Vec2 a = element.gradients[i], b = element.gradients[j];
        entries.push_back({element.vertices[i], element.vertices[j], element.weight * Complex(Dot(a, b), Cross(a, b))});
      }
    }
  }
  const std::vector<int>& outline = borders.front();
  const int first = patch.Tail(outline.front()), second = patch.Tail(outline[outline.size() / 2]);
  for (const int pin : {first, second}) entries.push_back({pin, pin, kPinStiffness});
  const auto factor = Cholesky<Complex>::Factorize(plan, entries);
  if (!factor) return {};
  std::vector<Complex> points(patch.VertexCount());
  points[second] = kPinStiffness;
  factor->Solve(points);
  Map map;
  for (const Complex& point : points) map.push_back({point.real(), point.imag()});
  return map;
}

void MakeRigid(const Elements& elements, const SolverPlan& plan, Map& map) {
  RigidSteps(elements.Triangles(), plan, map);
}

bool Untangle(const Elements& elements, const SolverPlan& plan, Map& map) {
  std::vector<Element> stiffened = elements.all;
  for (int round = 0; round < kUntanglingRounds; ++round) {
    RigidSteps(stiffened, plan, map);
    if (NoneFlipped(elements, map)) return true;
    for (Element& element : stiffened) {
      if (element.Derivative(map).Determinant() < kNearlyFlipped) element.weight *= kStiffening;
    }
  }
  return false;
}

Map CircleMap(const Patch& patch, const Borders& borders, double area) {
  const int count = patch.VertexCount() + static_cast<int>(borders.size()) - 1;  // With a hub in each hole.
  const std::vector<int>& outline = borders.front();
  Map map(count);
  std::vector<uint8_t> fixed(count);
  std::vector<MatrixEntry> entries;
  for (int i = 0; i < outline.size(); ++i) {
    const int vertex = patch.Tail(outline[i]);
    const double angle = 2 * kPi * i / static_cast<double>(outline.size());
    map[vertex] = std::sqrt(area / kPi) * UnitVector(angle);
    fixed[vertex] = true;
    entries.push_back({vertex, vertex, 1});
  }
  const auto link = [&](int a, int b) {
    for (const auto& [from, to] : {std::pair(a, b), std::pair(b, a)}) {
      if (fixed[from]) continue;
      entries.push_back({from, from, 1});
      if (fixed[to]) {
        map[from] += map[to];
      } else {
        entries.push_back({from, to, -1});
      }
    }
  };
  for (int edge = 0; edge < patch.CornerCount(); ++edge) {
    if (patch.Twin(edge) < edge) link(patch.Tail(edge), patch.Head(edge));
  }
  for (int hole = 1; hole < borders.size(); ++hole) {
    for (const int edge : borders[hole]) link(patch.Tail(edge), patch.VertexCount() + hole - 1);
  }
  if (const auto factor = SparseCholesky::Factorize(count, entries)) factor->SolveAxes(map);
  map.resize(patch.VertexCount());
  return map;
}

bool NoneFlipped(const Elements& elements, const Map& map) {
  return std::ranges::all_of(elements.all,
                             [&](const Element& element) { return element.Derivative(map).Determinant() > 0; });
}

}  // namespace vix::charting
