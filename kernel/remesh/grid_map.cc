#include "kernel/remesh/grid_map.h"

#include "kernel/base/parallel.h"
#include "kernel/base/status_macros.h"
#include "kernel/remesh/separation.h"

namespace vix {
namespace {

// Rounding takes cubic time and quadratic memory in the unknowns: two for each singularity.
constexpr int kMostUnknowns = 5000;

// A quad of the wrong length is better than one askew, so an error along an arm weighs less than one across it.
constexpr double kLengthWeight = 0.15;
constexpr double kMostFirmness = 12;  // Under a guide.
// A face should get at least this share of the length that it asks for, and may ask for up to kMostStretch times more.
constexpr double kLeastSqueeze = 0.6, kMostStretch = 6;
constexpr int kRelaxRounds = 6;
constexpr double kFoldHarm = 5;  // A folded quad, in quads that are as askew as can be.

void MergeEntries(std::vector<MatrixEntry>& entries) {
  std::ranges::stable_sort(entries, {}, [](const MatrixEntry& entry) { return std::pair(entry.row, entry.column); });
  std::vector<MatrixEntry> merged;
  for (const MatrixEntry& entry : entries) {
    if (!merged.empty() && merged.back().row == entry.row && merged.back().column == entry.column) {
      merged.back().value += entry.value;
    } else {
      merged.push_back(entry);
    }
  }
  entries = std::move(merged);
}

}  // namespace

double GridMapSolver::Element::ArmWeight(int coordinate, int arm) const {
  return coordinate == arm ? kLengthWeight : firmness;
}

GridMapSolver::GridMapSolver(const HalfEdgeMesh& mesh, const TangentFrames& frames, const CrossField& field,
                             std::span<const Vec2> sizes)
    : mesh_(&mesh), layout_(LayOutCharts(mesh, frames, field)), elements_(mesh.FaceSlots()) {
  for (const int matching : field.matching) turn_.push_back(-matching & 3);
  ParallelFor(mesh.FaceSlots(), [&](int f) {
    Element& element = elements_[f];
    element.corners = mesh.Loop<3>(mesh.Side(f));
    element.size = sizes[f];
    element.firmness = std::min<double>(1 + field.steered[f], kMostFirmness);
    // A triangle with next to no area is treated as a thin one, which keeps the matrix well conditioned.
    double area = std::max(frames.area[f], 1e-9 * sizes[f].x * sizes[f].y);
    const Vec2 unturn = UnitVector(-field.angle[f]);
    for (const int h : element.corners) area = std::max(area, 1e-3 * SquaredLength(mesh.Vector(h)));
    for (int i = 0; i < 3; ++i) {
      const Vec2 opposite = ComplexProduct(frames.Flatten(f, mesh.Vector(element.corners[(i + 1) % 3])), unturn);
      element.gradient[i] = Turned(opposite, 1) / (2 * area);
    }
    element.weight = area / (sizes[f].x * sizes[f].y);
  });
}

absl::StatusOr<GridMapSolver> GridMapSolver::Create(const HalfEdgeMesh& mesh, const TangentFrames& frames,
                                                    const CrossField& field, std::span<const Vec2> sizes) {
  GridMapSolver solver(mesh, frames, field, sizes);
  if (solver.layout_.unknowns > kMostUnknowns) return absl::FailedPreconditionError("it has too many singularities");
  VIX_RETURN_IF_ERROR(solver.Factorize());
  VIX_RETURN_IF_ERROR(solver.FindCovariance());
  solver.Relax();
  solver.bounds_ = KeepApart(mesh, solver.layout_, solver.Complete(solver.optimum_, 1));
  return solver;
}

absl::Status GridMapSolver::Factorize() {
  // Integer variables keep their rows, empty, so that one numbering serves throughout.
  std::vector<MatrixEntry> real;
  const int size = 2 * mesh_->VertexSlots();
  for (int i = 0; i < size; ++i) real.push_back({i, i, layout_.integer[i] ? 1 : 1e-12});
  const auto add = [&](const Form& rows, const Form& columns, double value) {
    for (const Term& row : rows) {
      for (const Term& column : columns) {
        if (layout_.integer[row.variable] && !layout_.integer[column.variable]) continue;
        auto& part = layout_.integer[row.variable] ? integer_ : layout_.integer[column.variable] ? mixed_ : real;
        part.push_back(
            {row.variable, column.variable, value * static_cast<double>(row.coefficient * column.coefficient)});
      }
    }
  };
  for (const Element& element : elements_) {
    for (int c = 0; c < 2; ++c) {
      for (int k = 0; k < 9; ++k) {
        const Vec2 a = element.gradient[k / 3], b = element.gradient[k % 3];
        add(layout_.corner[element.corners[k / 3]][c], layout_.corner[element.corners[k % 3]][c],
            element.weight * Square(element.size[c]) *
                (element.ArmWeight(c, 0) * a.x * b.x + element.ArmWeight(c, 1) * a.y * b.y));
      }
    }
  }
  MergeEntries(mixed_);
  MergeEntries(integer_);
  std::optional<SparseCholesky> factor = SparseCholesky::Factorize(size, real);
  if (!factor) return absl::FailedPreconditionError("the grid map has no solution");
  real_ = *std::move(factor);
  return absl::OkStatus();
}

// The inverse of the Schur complement, whose columns are the forces on the unknowns when one of them moves.
absl::Status GridMapSolver::FindCovariance() {
  constexpr int kBlock = SparseCholesky::kBlock;
  const int unknowns = layout_.unknowns;
  covariance_.assign(static_cast<size_t>(unknowns) * unknowns, 0);
  ParallelChunks(unknowns, kBlock, [&](int begin, int end) {
    std::vector<double> moved(static_cast<size_t>(kBlock) * layout_.variables()), force(moved.size());
    const auto add_row = [&](std::vector<double>& to, int row, double times, const std::vector<double>& from,
                             int other) {
      for (int k = 0; k < kBlock; ++k) to[kBlock * row + k] += times * from[kBlock * other + k];
    };
    for (int i = 0; i < layout_.variables(); ++i) {
      const Form& form = layout_.in_unknowns[i];
      for (const auto* term = std::ranges::lower_bound(form, begin, {}, &Term::variable);
           term != form.end() && term->variable < end; ++term) {
        moved[kBlock * i + term->variable - begin] = static_cast<double>(term->coefficient);
      }
    }
    std::vector<double> real(static_cast<size_t>(kBlock) * real_.size());
    for (const MatrixEntry& entry : mixed_) add_row(real, entry.row, -entry.value, moved, entry.column);
    real_.SolveBlock(real);
    for (const MatrixEntry& entry : mixed_) add_row(force, entry.column, entry.value, real, entry.row);
    for (const MatrixEntry& entry : integer_) add_row(force, entry.row, entry.value, moved, entry.column);
    std::vector<double> columns(static_cast<size_t>(kBlock) * unknowns);
    for (int i = 0; i < layout_.variables(); ++i) {
      for (const Term& term : layout_.in_unknowns[i]) {
        add_row(columns, term.variable, static_cast<double>(term.coefficient), force, i);
      }
    }
    for (int column = begin; column < end; ++column) {
      double* out = &covariance_[static_cast<size_t>(column) * unknowns];
      for (int row = 0; row < unknowns; ++row) out[row] = columns[kBlock * row + column - begin];
      out[column] += 1e-7;
    }
  });
  if (!InvertPositiveDefinite(unknowns, covariance_))
    return absl::FailedPreconditionError("the grid map has no solution");
  return absl::OkStatus();
}

// Asks each face to be `stretch` times as many quads long as its sizes say, and finds the best real unknowns.
void GridMapSolver::SetTargets(std::span<const Vec2> stretch) {
  right_side_.assign(layout_.variables(), 0);
  for (int f = 0; f < elements_.size(); ++f) {
    const Element& element = elements_[f];
    for (int c = 0; c < 2; ++c) {
      const double pull = element.weight * element.size[c] * kLengthWeight * stretch[f][c];
      for (int i = 0; i < 3; ++i) {
        for (const Term& term : layout_.corner[element.corners[i]][c]) {
          right_side_[term.variable] += pull * element.gradient[i][c] * static_cast<double>(term.coefficient);
        }
      }
    }
  }
  const int unknowns = layout_.unknowns;
  const std::vector<double> values = Complete(std::vector<double>(unknowns), 1);
  std::vector<double> force = right_side_, reduced(unknowns);
  for (const MatrixEntry& entry : mixed_) force[entry.column] -= entry.value * values[entry.row];
  for (int i = 0; i < layout_.variables(); ++i) {
    for (const Term& term : layout_.in_unknowns[i])
      reduced[term.variable] += static_cast<double>(term.coefficient) * force[i];
  }
  optimum_.assign(unknowns, 0);
  for (int i = 0; i < unknowns; ++i) {
    for (int j = 0; j < unknowns; ++j) optimum_[j] += covariance_[static_cast<size_t>(i) * unknowns + j] * reduced[i];
  }
}

// Least squares would as soon squeeze a face to nothing as double it. Raising the targets of squeezed faces, as an
// augmented Lagrangian does, acts as a bound on squeezing and needs no new factorisation.
void GridMapSolver::Relax() {
  std::vector<Vec2> stretch(elements_.size(), {1, 1});
  SetTargets(stretch);
  for (int round = 0; round < kRelaxRounds; ++round) {
    const std::vector<double> values = Complete(optimum_, 1);
    ParallelFor(elements_.size(), [&](int f) {
      const std::array<Vec2, 2> jacobian = Jacobian(elements_[f], values);
      for (int c = 0; c < 2; ++c) {
        const double now = jacobian[c][c] * elements_[f].size[c];
        stretch[f][c] = std::clamp(stretch[f][c] + 1.5 * (kLeastSqueeze - now), 1.0, kMostStretch);
      }
    });
    SetTargets(stretch);
  }
}

// Every variable, given the unknowns, with the targets scaled.
std::vector<double> GridMapSolver::Complete(std::span<const double> unknowns, double scale) const {
  std::vector<double> values(layout_.variables()), real(real_.size());
  for (int i = 0; i < values.size(); ++i) values[i] = Evaluate(layout_.in_unknowns[i], unknowns);
  for (int i = 0; i < real.size(); ++i) real[i] = scale * right_side_[i];
  for (const MatrixEntry& entry : mixed_) real[entry.row] -= entry.value * values[entry.column];
  real_.Solve(real);
  for (int i = 0; i < real.size(); ++i) {
    if (!layout_.integer[i]) values[i] = real[i];
  }
  return values;
}

// The gradient of each coordinate.
std::array<Vec2, 2> GridMapSolver::Jacobian(const Element& element, std::span<const double> values) const {
  std::array<Vec2, 2> jacobian;
  for (int c = 0; c < 2; ++c) {
    for (int i = 0; i < 3; ++i)
      jacobian[c] += Evaluate(layout_.corner[element.corners[i]][c], values) * element.gradient[i];
  }
  return jacobian;
}

GridMapSolver::Coverage GridMapSolver::Cover(std::span<const double> values) const {
  Coverage coverage;
  for (const Element& element : elements_) {
    const auto [u, v] = Jacobian(element, values);
    const double ratio = Cross(u, v) * element.size.x * element.size.y;
    coverage.cells += element.weight * ratio;
    // Skew, and most of all a face that is folded or nearly so.
    const double skew = Square(Dot(u, v)) / (SquaredLength(u) * SquaredLength(v) + 1e-300);
    coverage.harm += element.weight * (skew + (ratio < 0.05 ? kFoldHarm * (1 - ratio) : 0));
  }
  return coverage;
}

std::vector<double> GridMapSolver::ScaledOptimum(double scale) const {
  std::vector<double> optimum = optimum_;
  for (double& value : optimum) value *= scale;
  return optimum;
}

// Rounding scatters the count and the harm, so trials are spread about the scale that the last ones point to.
std::vector<double> GridMapSolver::BestRounding(double quads, double slack) const {
  constexpr int kLeastRounds = 2, kTrials = 6, kMostPlans = 3;
  constexpr double kSpread = 0.004;
  // For each round. A plain shape has few roundings near its optimum, and must look farther to meet a count.
  constexpr std::array kDither{0.0, 0.12, 0.25, 0.4, 0.6, 0.9, 0.9, 1.2};
  const auto rescale = [&](double cells) { return std::sqrt(std::clamp(quads / std::max(cells, 1.0), 0.2, 5.0)); };
  double scale = rescale(Cover(Complete(optimum_, 1)).cells), planned_scale = scale;
  Rounding rounding(covariance_, ScaledOptimum(scale), bounds_);

  int plans = 1;
  std::vector<double> best;
  double least_cost = kInfinity, best_miss = kInfinity;
  for (int round = 0; round < kLeastRounds || (round < kDither.size() && best_miss > 0); ++round) {
    // Which bounds bind depends on the scale.
    if (std::abs(scale / planned_scale - 1) > 0.12) {
      if (++plans > kMostPlans) break;
      planned_scale = scale;
      rounding = Rounding(covariance_, ScaledOptimum(scale), bounds_);
    }
    std::array<std::vector<double>, kTrials> values;
    std::array<Coverage, kTrials> coverage;
    ParallelFor(
        kTrials,
        [&](int i) {
          const double trial_scale = scale * (1 + kSpread * (i - (kTrials - 1) / 2.0));
          values[i] =
              Complete(rounding.Round(ScaledOptimum(trial_scale), kDither[round], kTrials * round + i), trial_scale);
          coverage[i] = Cover(values[i]);
        },
        1);
    double cells = 0;
    for (int i = 0; i < kTrials; ++i) {
      cells += coverage[i].cells / kTrials;
      const double miss = std::max(0.0, std::abs(coverage[i].cells - quads) - slack);
      const double cost = coverage[i].harm + 2 * miss;
      if (cost >= least_cost && !best.empty()) continue;
      std::tie(least_cost, best_miss) = std::pair(cost, miss);
      best = std::move(values[i]);
    }
    scale *= std::max(rescale(cells), 0.7);
  }
  return best;
}

GridMap GridMapSolver::Solve(double quads, double slack) const {
  std::vector<double> best = BestRounding(quads, slack);
  constexpr double kSteps = 1 << 16;
  for (double& value : best) value = std::round(value * kSteps) / kSteps;
  GridMap map{.corner = std::vector<Vec2>(mesh_->HalfEdgeSlots()), .turn = turn_, .cells = Cover(best).cells};
  for (int h = 0; h < map.corner.size(); ++h) {
    map.corner[h] = {Evaluate(layout_.corner[h][0], best), Evaluate(layout_.corner[h][1], best)};
  }
  return map;
}

}  // namespace vix
