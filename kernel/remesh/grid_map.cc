#include "kernel/remesh/grid_map.h"

#include <numeric>

#include "kernel/base/background.h"
#include "kernel/base/collect.h"
#include "kernel/base/parallel.h"
#include "kernel/base/portable_math.h"
#include "kernel/base/status_macros.h"
#include "kernel/linear/dense.h"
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

// An element's entries in the real part's lower triangle, and in the other two parts.
void GridMapSolver::AddEntries(const Element& element, std::vector<MatrixEntry>& entries) const {
  for (int c = 0; c < 2; ++c) {
    for (int k = 0; k < 9; ++k) {
      const Vec2 a = element.gradient[k / 3], b = element.gradient[k % 3];
      const double value = element.weight * Square(element.size[c]) *
                           (element.ArmWeight(c, 0) * a.x * b.x + element.ArmWeight(c, 1) * a.y * b.y);
      for (const Term& row : layout_.corner[element.corners[k / 3]][c]) {
        for (const Term& column : layout_.corner[element.corners[k % 3]][c]) {
          if (!layout_.integer[column.variable] && (layout_.integer[row.variable] || row.variable < column.variable)) {
            continue;
          }
          entries.push_back(
              {row.variable, column.variable, value * static_cast<double>(row.coefficient * column.coefficient)});
        }
      }
    }
  }
}

// Integer variables keep their rows, empty, so that one numbering serves throughout.
std::shared_ptr<const Elimination> GridMapSolver::PlanRealPart() const {
  const auto add_links = [&](int edge, std::vector<std::pair<int, int>>& links) {
    for (const int h : {2 * edge, Twin(2 * edge)}) {
      if (mesh_->Face(h) == kNone) continue;
      for (int c = 0; c < 2; ++c) {
        // Of a corner's terms, only its vertex's own may be real.
        const Form &from = layout_.corner[h][c], &to = layout_.corner[mesh_->Next(h)][c];
        const auto is_real = [&](const Term& term) { return !layout_.integer[term.variable]; };
        const auto *a = std::ranges::find_if(from, is_real), *b = std::ranges::find_if(to, is_real);
        if (a != from.end() && b != to.end()) links.emplace_back(a->variable, b->variable);
      }
    }
  };
  return PlanElimination(2 * mesh_->VertexSlots(),
                         ParallelCollect<std::pair<int, int>>(mesh_->HalfEdgeSlots() / 2, add_links));
}

absl::Status GridMapSolver::Factorize() {
  std::shared_ptr<const Elimination> plan;
  BackgroundTask planning([&] { plan = PlanRealPart(); });
  std::vector<MatrixEntry> real, of_element;
  real.reserve(12 * elements_.size() + layout_.variables());
  for (int i = 0; i < 2 * mesh_->VertexSlots(); ++i) real.push_back({i, i, layout_.integer[i] ? 1 : 1e-12});
  for (const Element& element : elements_) {
    of_element.clear();
    AddEntries(element, of_element);
    for (const MatrixEntry& entry : of_element) {
      (layout_.integer[entry.row] ? integer_ : layout_.integer[entry.column] ? mixed_ : real).push_back(entry);
    }
  }
  MergeEntries(mixed_);
  MergeEntries(integer_);
  planning.Wait();
  std::optional<SparseCholesky> factor = SparseCholesky::Factorize(std::move(plan), real);
  if (!factor) return absl::FailedPreconditionError("the grid map has no solution");
  real_ = *std::move(factor);
  return absl::OkStatus();
}

// The inverse of the Schur complement, whose columns are the forces on the unknowns when one of them moves.
absl::Status GridMapSolver::FindCovariance() {
  constexpr int kBlock = SparseCholesky::kBlock;
  const int unknowns = layout_.unknowns;
  // Few variables are made of the unknowns, and only they are given rows here.
  std::vector<int> made, row_of(layout_.variables(), kNone);
  for (int i = 0; i < layout_.variables(); ++i) {
    if (layout_.in_unknowns[i].empty()) continue;
    row_of[i] = static_cast<int>(made.size());
    made.push_back(i);
  }
  covariance_.assign(static_cast<size_t>(unknowns) * unknowns, 0);
  ParallelChunks(unknowns, kBlock, [&](int begin, int end) {
    using Rows = std::vector<double>;
    const auto add_row = [](Rows& to, int row, double times, const Rows& from, int other) {
      std::array<double, kBlock> sum;
      for (int k = 0; k < kBlock; ++k) sum[k] = to[kBlock * row + k] + times * from[kBlock * other + k];
      std::ranges::copy(sum, &to[kBlock * row]);
    };
    Rows moved(kBlock * made.size()), force(moved.size()), real(static_cast<size_t>(kBlock) * real_.size());
    for (const int i : made) {
      const Form& form = layout_.in_unknowns[i];
      for (const auto* term = std::ranges::lower_bound(form, begin, {}, &Term::variable);
           term != form.end() && term->variable < end; ++term) {
        moved[kBlock * row_of[i] + term->variable - begin] = static_cast<double>(term->coefficient);
      }
    }
    for (const auto& [row, column, value] : mixed_) add_row(real, row, -value, moved, row_of[column]);
    real_.SolveBlock(real);
    for (const auto& [row, column, value] : mixed_) add_row(force, row_of[column], value, real, row);
    for (const auto& [row, column, value] : integer_) add_row(force, row_of[row], value, moved, row_of[column]);
    Rows columns(static_cast<size_t>(kBlock) * unknowns);
    for (const int i : made) {
      for (const Term& term : layout_.in_unknowns[i]) {
        add_row(columns, term.variable, static_cast<double>(term.coefficient), force, row_of[i]);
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

// Asks a face to be longer in one coordinate, by `share` of the quads that its size says.
void GridMapSolver::Stretch(const Element& element, int coordinate, double share) {
  const double pull = element.weight * element.size[coordinate] * kLengthWeight * share;
  for (int i = 0; i < 3; ++i) {
    for (const Term& term : layout_.corner[element.corners[i]][coordinate]) {
      right_side_[term.variable] += pull * element.gradient[i][coordinate] * static_cast<double>(term.coefficient);
    }
  }
}

// The best values of the unknowns, if they need not be integers.
void GridMapSolver::FindOptimum() {
  const size_t unknowns = layout_.unknowns;
  std::vector<double> real(right_side_.begin(), right_side_.begin() + real_.size());
  real_.Solve(real);
  std::vector<double> force = right_side_, reduced(unknowns);
  for (const MatrixEntry& entry : mixed_) force[entry.column] -= entry.value * real[entry.row];
  for (int i = 0; i < layout_.variables(); ++i) {
    for (const Term& term : layout_.in_unknowns[i])
      reduced[term.variable] += static_cast<double>(term.coefficient) * force[i];
  }
  optimum_.resize(unknowns);
  const auto multiply_row = [&](int i) {
    optimum_[i] = std::inner_product(reduced.begin(), reduced.end(), &covariance_[i * unknowns], 0.0);
  };
  ParallelFor(unknowns, multiply_row, 64);
}

// Least squares would as soon squeeze a face to nothing as double it. Raising the targets of squeezed faces, as an
// augmented Lagrangian does, acts as a bound on squeezing and needs no new factorisation.
void GridMapSolver::Relax() {
  right_side_.assign(layout_.variables(), 0);
  for (const Element& element : elements_) {
    for (int c = 0; c < 2; ++c) Stretch(element, c, 1);
  }
  FindOptimum();
  std::vector<Vec2> stretch(elements_.size(), {1, 1});
  for (int round = 0; round < kRelaxRounds; ++round) {
    const std::vector<double> values = Complete(optimum_, 1);
    const auto add_changes = [&](int f, std::vector<std::tuple<int, int, double>>& changes) {
      const std::array<Vec2, 2> jacobian = Jacobian(elements_[f], values);
      for (int c = 0; c < 2; ++c) {
        const double now = jacobian[c][c] * elements_[f].size[c], before = stretch[f][c];
        stretch[f][c] = std::clamp(before + 1.5 * (kLeastSqueeze - now), 1.0, kMostStretch);
        if (stretch[f][c] != before) changes.emplace_back(f, c, stretch[f][c] - before);
      }
    };
    const auto changes = ParallelCollect<std::tuple<int, int, double>>(elements_.size(), add_changes);
    if (changes.empty()) break;
    for (const auto& [f, c, change] : changes) Stretch(elements_[f], c, change);
    FindOptimum();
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
  std::vector<double> harm(elements_.size());
  const double cells = ParallelSum(elements_.size(), [&](int f) {
    const Element& element = elements_[f];
    const auto [u, v] = Jacobian(element, values);
    const double ratio = Cross(u, v) * element.size.x * element.size.y;
    // Skew, and most of all a face that is folded or nearly so.
    const double skew = Square(Dot(u, v)) / (SquaredLength(u) * SquaredLength(v) + 1e-300);
    harm[f] = element.weight * (skew + (ratio < 0.05 ? kFoldHarm * (1 - ratio) : 0));
    return element.weight * ratio;
  });
  return {cells, std::accumulate(harm.begin(), harm.end(), 0.0)};
}

std::vector<double> GridMapSolver::ScaledOptimum(double scale) const {
  std::vector<double> optimum = optimum_;
  for (double& value : optimum) value *= scale;
  return optimum;
}

// Which bounds bind depends on the scale, so a plan serves only those near its own. Returns whether it made a new one.
bool GridMapSolver::PlanRounding(double scale, double tolerance) {
  if (rounding_ && std::abs(scale / planned_scale_ - 1) <= tolerance) return false;
  rounding_.emplace(covariance_, ScaledOptimum(scale), bounds_);
  planned_scale_ = scale;
  return true;
}

// Rounding scatters the count and the harm, so trials are spread about the scale that the last ones point to.
std::vector<double> GridMapSolver::BestRounding(double quads, double slack) {
  constexpr int kLeastRounds = 2, kTrials = 6, kMostPlans = 3;
  constexpr double kSpread = 0.004, kNearScale = 0.03, kFarScale = 0.12;
  // For each round. A plain shape has few roundings near its optimum, and must look farther to meet a count.
  constexpr std::array kDither{0.0, 0.12, 0.25, 0.4, 0.6, 0.9, 0.9, 1.2};
  const auto rescale = [&](double cells) { return std::sqrt(std::clamp(quads / std::max(cells, 1.0), 0.2, 5.0)); };
  double scale = rescale(Cover(Complete(optimum_, 1)).cells);
  PlanRounding(scale, kNearScale);

  int plans = 1;
  std::vector<double> best;
  double least_cost = kInfinity, best_miss = kInfinity;
  for (int round = 0; round < kLeastRounds || (round < kDither.size() && best_miss > 0); ++round) {
    if (plans == kMostPlans && std::abs(scale / planned_scale_ - 1) > kFarScale) break;
    if (PlanRounding(scale, kFarScale)) ++plans;
    std::array<std::vector<double>, kTrials> values;
    std::array<Coverage, kTrials> coverage;
    ParallelFor(
        kTrials,
        [&](int i) {
          const double trial_scale = scale * (1 + kSpread * (i - (kTrials - 1) / 2.0));
          values[i] =
              Complete(rounding_->Round(ScaledOptimum(trial_scale), kDither[round], kTrials * round + i), trial_scale);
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

GridMap GridMapSolver::Solve(double quads, double slack) {
  std::vector<double> best = BestRounding(quads, slack);
  constexpr double kSteps = 1 << 16;
  for (double& value : best) value = std::round(value * kSteps) / kSteps;
  GridMap map{.corner = std::vector<Vec2>(mesh_->HalfEdgeSlots()), .turn = turn_, .cells = Cover(best).cells};
  ParallelFor(map.corner.size(), [&](int h) {
    map.corner[h] = {Evaluate(layout_.corner[h][0], best), Evaluate(layout_.corner[h][1], best)};
  });
  return map;
}

}  // namespace vix
