#include "kernel/remesh/piece_remesher.h"

#include "kernel/base/parallel.h"
#include "kernel/base/status_macros.h"
#include "kernel/remesh/all_quads.h"
#include "kernel/remesh/extraction.h"
#include "kernel/remesh/field_wishes.h"
#include "kernel/remesh/finishing.h"
#include "kernel/remesh/rewiring.h"
#include "kernel/remesh/working_mesh.h"

namespace vix {
namespace {

// A piece smaller than this many quads is worked on as if it had them, or its working mesh would be a tetrahedron.
constexpr double kLeastQuads = 20;
// Past this count the field is solved more coarsely than the quads: it has no finer detail to give.
constexpr double kFieldQuads = 5000;
// Past this multiple of the count, the shape itself needs the quads, and asking for fewer is no use.
constexpr double kOutOfReach = 1.25;
constexpr double kExtractionTolerance = 0.5;  // In quads. Fitting takes back most of it.
constexpr double kPreviewCoarseness = 1.8;

std::vector<Landmark> Landmarks(const HalfEdgeMesh& mesh, const TangentFrames& frames) {
  std::vector<Landmark> landmarks(mesh.VertexSlots());
  ParallelFor(landmarks.size(), [&](int v) {
    landmarks[v].position = mesh.Position(v);
    for (const int h : mesh.Spokes(v)) {
      if (mesh.Face(h) != kNone) landmarks[v].normal += frames.corner_angle[h] * mesh.Facing(mesh.Face(h));
    }
  });
  return landmarks;
}

// Unsound quads count before any miss of the count.
std::pair<size_t, double> Flaws(const Remeshed& result, const PieceRemesher::Budget& budget) {
  const double miss = std::abs(static_cast<double>(result.mesh.faces.size()) - budget.quads);
  return {result.unsound_regions.size(), std::max(0.0, miss - 1.4 * budget.slack)};
}

}  // namespace

PieceRemesher::PieceRemesher(ConditionedSurface surface, const RemeshOptions& options, double even_size)
    : options_(options),
      quad_size_(std::min(even_size, std::sqrt(surface.mesh.Area() / kLeastQuads))),
      rebuilt_(std::ranges::find(surface.rebuilt, true) != surface.rebuilt.end()),
      tree_(std::move(surface.mesh)) {
  const double coarseness = std::sqrt(std::sqrt(std::max(1.0, options.quads / kFieldQuads)));
  const double field_size = std::min(even_size * coarseness * (options.preview ? kPreviewCoarseness : 1),
                                     std::sqrt(tree_.mesh().Area() / kLeastQuads));
  HalfEdgeMesh marked(tree_.mesh());
  MarkSeams(marked, tree_, options.seams, 0.25 * quad_size_);
  curves_ = TraceCurves(marked, surface.rebuilt, {even_size, options.feature_angle, options.least_crease_span});
  working_ = BuildWorkingMesh(std::move(marked), curves_, field_size);
  const TangentFrames& frames = frames_.emplace(working_);
  landmarks_ = Landmarks(working_, frames);
  for (const auto& [point, foot] : options.lost) {
    if (rebuilt_ && tree_.ClosestWithin(foot, 1e-3 * quad_size_)) landmarks_.push_back({.position = point});
  }

  const FieldWishes wishes = GatherWishes(working_, options, quad_size_);
  if (absl::StatusOr<CrossField> field = SolveCrossField(working_, frames, wishes, field_size); field.ok()) {
    sizing_ = Sizing(working_, frames, field_.emplace(*std::move(field)), FaceDensity(working_, wishes), even_size,
                     options.adaptivity);
  }
}

double PieceRemesher::Count(double flat_size) const {
  return field_ ? sizing_.Count(flat_size) : tree_.mesh().Area() / Square(flat_size);
}

void PieceRemesher::Prepare(double flat_size) {
  if (!field_ || !frames_) return;
  absl::StatusOr<GridMapSolver> solver = GridMapSolver::Create(working_, *frames_, *field_, sizing_.Sizes(flat_size));
  if (solver.ok()) solver_ = *std::move(solver);
}

// Where the grid falls back, quads outnumber the map's cells, so the cells asked for are corrected by what came.
PieceRemesher::Draft PieceRemesher::DraftFromGrid(GridMapSolver& solver, double cells, double quads,
                                                  double slack) const {
  constexpr int kMostTries = 3;
  Draft best;
  for (int attempt = 0; attempt < kMostTries; ++attempt) {
    const GridMap map = solver.Solve(cells, 0.6 * slack);
    Draft draft{.quads = ExtractGrid(working_, map, kExtractionTolerance * quad_size_), .cells = map.cells};
    draft.fallbacks = FindFallbacks(draft.quads);
    MakeAllQuads(draft.quads);
    RemoveDoublets(draft.quads);
    const double excess = draft.quads.CountFaces() - quads;
    if (attempt == 0 || std::abs(excess) < std::abs(best.quads.CountFaces() - quads)) best = std::move(draft);
    if (std::abs(excess) <= slack || map.cells > kOutOfReach * cells) break;
    cells = std::max(0.5 * cells, std::min(cells, map.cells + slack) - excess);
  }
  return best;
}

// The route that needs no field and no map: coarse triangles, joined and divided.
PieceRemesher::Draft PieceRemesher::DraftFromTriangles(double quads) const {
  constexpr int kTries = 4;
  double size = 2 * std::sqrt(tree_.mesh().Area() / std::max(quads, 1.0));
  Draft best;
  for (int attempt = 0; attempt < kTries; ++attempt) {
    Draft draft{.quads = Coarsen(working_, curves_, size)};
    draft.fallbacks = FindFallbacks(draft.quads);
    Subdivide(draft.quads);
    const double count = draft.quads.CountFaces();
    if (attempt == 0 || std::abs(count - quads) < std::abs(best.quads.CountFaces() - quads)) best = std::move(draft);
    size *= std::sqrt(std::clamp(count / quads, 0.25, 4.0));
  }
  return best;
}

Remeshed PieceRemesher::Finish(Draft draft) const {
  HalfEdgeMesh& quads = draft.quads;
  Remeshed result{.fallbacks = std::move(draft.fallbacks)};
  if (options_.draw_stages) {
    result.stages = {DrawCurves(curves_), DrawMesh("working", working_)};
    if (field_) {
      result.stages.push_back(DrawField(working_, *frames_, *field_));
      result.stages.push_back(DrawSingularities(working_, *frames_, *field_, 0.4 * quad_size_));
    }
    result.stages.push_back(DrawMesh("grid", quads));
  }
  FitSurface surface{tree_, curves_, landmarks_, quad_size_, options_.far, nullptr, options_.mirror_axis};
  if (rebuilt_ && surface.IsCoarse()) surface.nearest_source = options_.nearest_source;
  for (const int f : FinishQuads(quads, surface, options_.preview)) result.unsound_regions.push_back(quads.Region(f));
  for (int f = 0; rebuilt_ && f < quads.FaceSlots(); ++f) {
    if (quads.HasFace(f)) quads.SetRegion(f, tree_.mesh().Region(tree_.Closest(quads.Centre(f)).face));
  }
  if (options_.draw_stages) result.stages.push_back(DrawPatches(quads));
  result.mesh = quads.ToFaces<4>();
  return result;
}

absl::StatusOr<Remeshed> PieceRemesher::Build(const Budget& budget, Progress& progress) {
  constexpr int kMostTries = 3;
  std::optional<Remeshed> best;
  const auto consider = [&](Draft draft) {
    Remeshed result = Finish(std::move(draft));
    const auto count = static_cast<double>(result.mesh.faces.size());
    if (!best || Flaws(result, budget) < Flaws(*best, budget)) best = std::move(result);
    return count;
  };

  double cells = budget.quads, drafted = budget.quads;
  for (int attempt = 0; solver_ && attempt < kMostTries; ++attempt) {
    VIX_RETURN_IF_ERROR(progress.Begin("grid", budget.done));
    Draft draft = DraftFromGrid(*solver_, cells, drafted, budget.slack);
    VIX_RETURN_IF_ERROR(progress.Begin("fit", budget.done + 0.4 * budget.work));
    cells = draft.cells;
    drafted = draft.quads.CountFaces();
    // Rewiring changes the count too. An unsound result gets another rounding, by asking for a little more.
    const double shortfall = budget.quads - consider(std::move(draft)) + 0.25 * budget.slack;
    if (Flaws(*best, budget) == std::pair<size_t, double>() || drafted > kOutOfReach * budget.quads + 10) break;
    cells = std::max(0.5 * cells, cells + shortfall);
    drafted += shortfall;
  }
  if (!best || !best->unsound_regions.empty()) consider(DraftFromTriangles(budget.quads));
  return *std::move(best);
}

}  // namespace vix
