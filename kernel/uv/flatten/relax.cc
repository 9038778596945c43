#include "kernel/uv/flatten/relax.h"

#include <algorithm>

#include "kernel/base/parallel.h"
#include "kernel/uv/flatten/laplacian.h"

namespace vix::charting {
namespace {

constexpr int kMostFactorisations = 30, kStepsOfFactorisation = 8, kMostHalvings = 20;
constexpr double kSettled =
    4e-3;  // A fall in the mean energy, which is 4 at best, over the steps of one factorisation.
constexpr double kLeastScale = 1e-3;  // Keeps the Laplacian's condition within a double's reach.

double Inner(const Map& a, const Map& b) {
  double sum = 0;
  for (int i = 0; i < a.size(); ++i) sum += Dot(a[i], b[i]);
  return sum;
}

void AddScaled(double scale, const Map& term, Map& sum) {
  for (int i = 0; i < sum.size(); ++i) sum[i] += scale * term[i];
}

struct State {
  Map map, gradient;
  double energy = 0;
};

State Evaluate(const Elements& elements, Map map) {
  Forces sum = SumForces(elements.all, map.size(), [&](std::span<const Element> some, Forces& forces) {
    double energy = 0;
    for (const Element& element : some) {
      const Jacobian j = element.Derivative(map);
      const double determinant = j.Determinant(), norm = j.SquaredNorm();
      if (!(determinant > 0)) {
        energy = kInfinity;
        break;
      }
      const double inverse = 1 / determinant, own = element.weight * (1 + inverse * inverse);
      const double cofactor = element.weight * norm * inverse * inverse * inverse;
      energy += own * norm;
      forces.Add(element,
                 {2 * (own * j.x - cofactor * Vec2{j.y.y, -j.y.x}), 2 * (own * j.y - cofactor * Vec2{-j.x.y, j.x.x})});
    }
    forces.energy = energy;
  });
  return {std::move(map), std::move(sum.at_vertex), sum.energy};
}

// Along each principal direction, the spring that pulls toward length 1 as hard as the energy does. These are the
// weights of Rabinovich et al. 2017, but on the rest shape, so that both axes share one matrix.
Jacobian Stiffness(const Jacobian& j) {
  const double xx = SquaredLength(j.x), yy = SquaredLength(j.y), xy = Dot(j.x, j.y);
  const double mean = (xx + yy) / 2, spread = Length(Vec2{(xx - yy) / 2, xy});
  const auto spring = [](double square) {
    const double scale = std::sqrt(std::max(square, Square(kLeastScale)));
    return 2 * (scale + 1) * (scale * scale + 1) / (scale * scale * scale);
  };
  const double most = spring(mean + spread), least = spring(mean - spread);
  const double middle = (most + least) / 2, slope = spread > 0 ? (most - least) / (2 * spread) : 0;
  return {{middle + slope * (xx - mean), slope * xy}, {slope * xy, middle + slope * (yy - mean)}};
}

// The least multiple of the direction that flattens an element.
double StepToFlip(std::span<const Element> elements, const Map& map, const Map& direction) {
  double step = kInfinity;
  for (const Element& element : elements) {
    const auto [i, j, k] = element.vertices;
    const Vec2 p = map[j] - map[i], q = map[k] - map[i], dp = direction[j] - direction[i],
               dq = direction[k] - direction[i];
    const double a = Cross(dp, dq), b = Cross(p, dq) + Cross(dp, q), c = Cross(p, q), discriminant = b * b - 4 * a * c;
    if (discriminant < 0) continue;
    const double denominator = std::sqrt(discriminant) - b;
    if (denominator > 0 && 2 * c < step * denominator) step = 2 * c / denominator;
  }
  return step;
}

double StepToFlip(const Elements& elements, const Map& map, const Map& direction) {
  std::vector<double> steps(elements.all.size() / kElementsOfTask + 1, kInfinity);
  ParallelChunks(static_cast<int>(elements.all.size()), kElementsOfTask, [&](int begin, int end) {
    steps[begin / kElementsOfTask] = StepToFlip(std::span(elements.all).subspan(begin, end - begin), map, direction);
  });
  return std::ranges::min(steps);
}

struct Secant {
  Map move, change;
  double curvature;
};

Map Descent(const Laplacian& laplacian, const std::vector<Secant>& secants, const Map& gradient) {
  Map direction(gradient.size());
  AddScaled(-1, gradient, direction);
  std::vector<double> shares(secants.size());
  for (size_t i = secants.size(); i-- > 0;) {
    shares[i] = Inner(secants[i].move, direction) / secants[i].curvature;
    AddScaled(-shares[i], secants[i].change, direction);
  }
  laplacian.Solve(direction);
  for (size_t i = 0; i < secants.size(); ++i) {
    AddScaled(shares[i] - Inner(secants[i].change, direction) / secants[i].curvature, secants[i].move, direction);
  }
  return direction;
}

// Returns false if no step lowers the energy by a figure that matters.
bool Step(const Elements& elements, const Laplacian& laplacian, std::vector<Secant>& secants, State& state) {
  const Map direction = Descent(laplacian, secants, state.gradient);
  const double slope = Inner(direction, state.gradient);
  if (!(slope < -1e-7 * elements.area)) return false;
  double step = std::min(1.0, 0.8 * StepToFlip(elements, state.map, direction));
  for (int halving = 0; halving < kMostHalvings; ++halving, step /= 2) {
    Map moved = state.map;
    AddScaled(step, direction, moved);
    State next = Evaluate(elements, std::move(moved));
    if (!(next.energy < state.energy + 1e-4 * step * slope)) continue;
    Secant secant{next.map, next.gradient, 0};
    AddScaled(-1, state.map, secant.move);
    AddScaled(-1, state.gradient, secant.change);
    secant.curvature = Inner(secant.move, secant.change);
    if (secant.curvature > 0) secants.push_back(std::move(secant));
    state = std::move(next);
    return true;
  }
  return false;
}

}  // namespace

void Relax(const Elements& elements, const SolverPlan& plan, Map& map) {
  State state = Evaluate(elements, map);
  if (!std::isfinite(state.energy)) return;
  for (int round = 0; round < kMostFactorisations; ++round) {
    const auto metric = [&](const Element& element) { return Stiffness(element.Derivative(state.map)); };
    const std::optional<Laplacian> laplacian = Laplacian::Factorize(plan, StiffnessMatrix(elements.all, metric, 1));
    if (!laplacian) break;
    const double before = state.energy;
    std::vector<Secant> secants;
    for (int step = 0; step < kStepsOfFactorisation; ++step) {
      if (!Step(elements, *laplacian, secants, state)) break;
    }
    if (before - state.energy < kSettled * elements.area) break;
  }
  map = std::move(state.map);
}

double Stretch(const Elements& elements, const Map& map) {
  double sum = 0, flat_area = 0;
  for (const Element& element : elements.Triangles()) {
    const Jacobian j = element.Derivative(map);
    sum += element.weight * j.SquaredNorm() / (2 * Square(j.Determinant()));
    flat_area += element.weight * j.Determinant();
  }
  return std::sqrt(sum * flat_area) / elements.area;
}

std::vector<double> Strain(const Elements& elements, const Map& map) {
  std::vector<double> strain(map.size());
  for (const Element& element : elements.Triangles()) {
    const Jacobian j = element.Derivative(map);
    const double excess = j.SquaredNorm() * (1 + 1 / Square(j.Determinant())) - 4;
    for (const int vertex : element.vertices) strain[vertex] += element.weight * excess / 3;
  }
  return strain;
}

}  // namespace vix::charting
