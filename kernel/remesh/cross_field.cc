#include "kernel/remesh/cross_field.h"

#include "kernel/base/background.h"
#include "kernel/base/collect.h"
#include "kernel/base/portable_math.h"
#include "kernel/base/random.h"
#include "kernel/linear/cholesky.h"
#include "kernel/remesh/singularities.h"

namespace vix {
namespace {

constexpr double kQuarter = kPi / 2;
constexpr double kFixed = 1e7;  // The weight that holds a face to its curve.
// Curvature is averaged over about a quad. Its pull is scale-free, like smoothness, so one weight serves any mesh.
constexpr int kCurvatureRings = 10;
constexpr double kCurvatureWeight = 4;
// Diffusing widely, in quads, settles the layout and merges close singularities. Diffusing narrowly then places them.
constexpr double kWideReach = 6, kNarrowReach = 1.5;
constexpr int kWideSteps = 8, kNarrowSteps = 20;

// A cross is the unit complex number at four times the angle of its arms.
using Complex = std::complex<double>;
Complex CrossAt(double angle) { return {Cos(4 * angle), Sin(4 * angle)}; }
double AngleOf(Complex cross) { return Atan2(cross.imag(), cross.real()) / 4; }

// For each face, the crosses that it is pulled toward, by weight.
struct Pulls {
  std::vector<Complex> sum;
  std::vector<double> weight;

  void Add(int face, double angle, double strength) {
    sum[face] += strength * CrossAt(angle);
    weight[face] += strength;
  }
};

Pulls GatherPulls(const HalfEdgeMesh& mesh, const TangentFrames& frames, std::span<const Steering> steering) {
  Pulls pulls{std::vector<Complex>(mesh.FaceSlots()), std::vector<double>(mesh.FaceSlots())};
  const std::vector<Curvature> curvature = EstimateCurvature(mesh, frames, kCurvatureRings);
  ParallelFor(mesh.FaceSlots(), [&](int f) {
    const Vec2 deviation = curvature[f].deviation;
    pulls.Add(f, Atan2(deviation.y, deviation.x) / 2, kCurvatureWeight * SquaredLength(deviation) * frames.area[f]);
    for (const int h : mesh.Sides(f)) {
      if (mesh.OnCurve(h)) pulls.Add(f, frames.edge_angle[h], kFixed);
    }
  });
  for (const Steering& wish : steering) {
    const Vec2 direction = frames.Flatten(wish.face, wish.direction);
    pulls.Add(wish.face, Atan2(direction.y, direction.x), wish.weight);
  }
  return pulls;
}

// For each edge, its length over the distance between its faces' centres: Dirichlet's energy on the dual mesh.
std::vector<double> Stiffness(const HalfEdgeMesh& mesh, const TangentFrames& frames) {
  std::vector<double> stiffness(mesh.HalfEdgeSlots() / 2);
  for (int h = 0; h < mesh.HalfEdgeSlots(); h += 2) {
    if (mesh.OnCurve(h)) continue;
    const double area = frames.area[mesh.Face(h)] + frames.area[mesh.Face(Twin(h))];
    stiffness[EdgeOf(h)] = area > 0 ? std::clamp(1.5 * SquaredLength(mesh.Vector(h)) / area, 0.02, 100.0) : 1;
  }
  return stiffness;
}

// All the field's matrices have this pattern.
std::shared_ptr<const Elimination> PlanOverFaces(const HalfEdgeMesh& mesh) {
  std::vector<std::pair<int, int>> links;
  for (int h = 0; h < mesh.HalfEdgeSlots(); h += 2) {
    if (!mesh.OnCurve(h)) links.emplace_back(mesh.Face(h), mesh.Face(Twin(h)));
  }
  return PlanElimination(mesh.FaceSlots(), links);
}

// One implicit step of the crosses' diffusion, which spreads them over `reach`.
class Diffusion {
 public:
  Diffusion(const HalfEdgeMesh& mesh, const TangentFrames& frames, const AngleProblem& problem, const Pulls& pulls,
            std::shared_ptr<const Elimination> plan, double reach)
      : pulls_(pulls), inertia_(mesh.FaceSlots()) {
    const auto add_row = [&](int f, std::vector<Entry<Complex>>& entries) {
      inertia_[f] = frames.area[f] / Square(reach) + 1e-9;
      double diagonal = pulls.weight[f] + inertia_[f];
      for (const int h : mesh.Loop<3>(mesh.Side(f))) {
        const double stiffness = problem.stiffness[EdgeOf(h)];
        diagonal += stiffness;
        const int g = mesh.Face(Twin(h));
        if (mesh.OnCurve(h) || g < f) continue;
        entries.push_back({g, f, -stiffness * CrossAt(frames.transport[h] + problem.fanning[h])});
      }
      entries.push_back({f, f, diagonal});
    };
    factor_ = Cholesky<Complex>::Factorize(std::move(plan), ParallelCollect<Entry<Complex>>(mesh.FaceSlots(), add_row));
  }

  // Diffuses and normalises, `steps` times. Returns false if there is no solution.
  bool Run(int steps, std::vector<Complex>& crosses) const {
    if (!factor_) return false;
    for (int step = 0; step < steps; ++step) {
      for (int f = 0; f < crosses.size(); ++f) crosses[f] = pulls_.sum[f] + inertia_[f] * crosses[f];
      factor_->Solve(crosses);
      for (Complex& cross : crosses) cross *= 1 / (Length(Vec2{cross.real(), cross.imag()}) + 1e-150);
    }
    return true;
  }

 private:
  const Pulls& pulls_;
  std::vector<double> inertia_;
  std::optional<Cholesky<Complex>> factor_;
};

// Faint noise gives a start where nothing pulls, as on a sphere.
std::vector<Complex> Noise(int faces) {
  Random random(1);
  std::vector<Complex> crosses(faces);
  for (Complex& cross : crosses) cross = random.Uniform(0, kQuarter);
  ParallelFor(faces, [&](int f) { crosses[f] = 1e-6 * CrossAt(crosses[f].real()); });
  return crosses;
}

AngleProblem PoseAngleProblem(const HalfEdgeMesh& mesh, const TangentFrames& frames, const FieldWishes& wishes,
                              const Pulls& pulls) {
  AngleProblem problem{.stiffness = Stiffness(mesh, frames),
                       .fanning = std::vector<double>(mesh.HalfEdgeSlots()),
                       .weight = pulls.weight,
                       .target = std::vector<double>(mesh.FaceSlots())};
  for (double& weight : problem.weight) weight += 1e-6;
  for (int h = 0; h < mesh.HalfEdgeSlots() && !wishes.log_size.empty(); ++h) {
    if (mesh.OnCurve(h)) continue;
    problem.fanning[h] = (wishes.log_size[mesh.From(h)] - wishes.log_size[mesh.To(h)]) / problem.stiffness[EdgeOf(h)];
  }
  return problem;
}

void MatchNearestArms(const HalfEdgeMesh& mesh, const TangentFrames& frames, const AngleProblem& problem,
                      CrossField& field) {
  field.matching.assign(mesh.HalfEdgeSlots(), 0);
  ParallelFor(mesh.HalfEdgeSlots() / 2, [&](int edge) {
    const int h = 2 * edge;
    if (mesh.IsBorder(h)) return;
    field.matching[h] = static_cast<int>(std::lround((field.Jump(mesh, frames, h) - problem.fanning[h]) / kQuarter));
    field.matching[Twin(h)] = -field.matching[h];
  });
}

}  // namespace

double CrossField::Jump(const HalfEdgeMesh& mesh, const TangentFrames& frames, int h) const {
  return angle[mesh.Face(Twin(h))] - angle[mesh.Face(h)] - frames.transport[h] - matching[h] * kQuarter;
}

absl::StatusOr<CrossField> SolveCrossField(const HalfEdgeMesh& mesh, const TangentFrames& frames,
                                           const FieldWishes& wishes, double quad_size) {
  std::shared_ptr<const Elimination> plan;
  BackgroundTask planning([&] { plan = PlanOverFaces(mesh); });
  const Pulls pulls = GatherPulls(mesh, frames, wishes.steering);
  AngleProblem problem = PoseAngleProblem(mesh, frames, wishes, pulls);
  std::vector<Complex> crosses = Noise(mesh.FaceSlots());
  planning.Wait();

  std::optional<Diffusion> narrow;
  std::optional<SparseCholesky> angles;
  BackgroundTask factorizing_narrow(
      [&] { narrow.emplace(mesh, frames, problem, pulls, plan, kNarrowReach * quad_size); });
  bool solved = Diffusion(mesh, frames, problem, pulls, plan, kWideReach * quad_size).Run(kWideSteps, crosses);
  factorizing_narrow.Wait();
  BackgroundTask factorizing_angles([&] { angles = problem.Factorize(mesh, plan); });
  solved = solved && narrow && narrow->Run(kNarrowSteps, crosses);
  factorizing_angles.Wait();
  if (!solved || !angles) return absl::FailedPreconditionError("the cross field has no solution");

  // With the matchings fixed the angles are a linear problem, in which a pull acts toward its nearest arm.
  CrossField field{.angle = std::vector<double>(mesh.FaceSlots()), .steered = std::vector<double>(mesh.FaceSlots())};
  for (const Steering& wish : wishes.steering) field.steered[wish.face] += wish.weight;
  ParallelFor(mesh.FaceSlots(), [&](int f) {
    field.angle[f] = AngleOf(crosses[f]);
    const double off = std::remainder(AngleOf(pulls.sum[f]) - field.angle[f], kQuarter);
    // Past a point a pull no longer grows with the angle, so a cross that resists it is left near where it is.
    problem.target[f] = field.angle[f] + (pulls.weight[f] >= kFixed ? off : Sin(4 * off) / 4);
  });
  MatchNearestArms(mesh, frames, problem, field);
  ArrangeSingularities(mesh, frames, problem, *std::move(angles), quad_size, field);
  return field;
}

}  // namespace vix
