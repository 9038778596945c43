#include "kernel/remesh/retopo.h"

#include "absl/strings/str_format.h"
#include "kernel/base/background.h"
#include "kernel/base/collect.h"
#include "kernel/base/status_macros.h"
#include "kernel/mesh/half_edge_mesh.h"
#include "kernel/remesh/mirrored_remesh.h"
#include "kernel/remesh/remesh.h"
#include "kernel/remesh/verdict.h"

namespace vix {
namespace {

// Each rung gives up more of what costs quads. The next is tried only when the count does not stretch to this one.
struct Rung {
  int simplification;
  double least_crease_span;  // In quads.
};
constexpr std::array<Rung, 4> kLadder{{{0, 0}, {1, 1.5}, {2, 4}, {kMaxSimplification, kInfinity}}};

constexpr int kMostQuads = 200'000;
constexpr double kGuideSpacing = 0.4;  // In quads.

struct Attempt {
  Retopology result;
  absl::Status soundness;
  double excess = 0;  // Of quads, as a share of those asked for.

  bool Usable() const { return soundness.ok() && excess <= kMostCountMiss; }
  // Less is better.
  auto Rank() const {
    return std::tuple(!Usable(), !soundness.ok(), Usable() ? std::max(result.distance.p99, kGoodDistance) : 0,
                      std::max(std::abs(excess), kGoodCountMiss));
  }
};

// Whether a simpler surface is unlikely to do better: the count is met, and is not all spent on detail.
bool IsSettled(const Attempt& attempt, const RetopoOptions& options) {
  constexpr double kCrowded = 0.1;  // Irregular vertices for each quad.
  const Retopology& result = attempt.result;
  return attempt.Usable() && (attempt.excess <= kGoodCountMiss || options.preview) &&
         (result.distance.p99 <= kGoodDistance || result.quality.irregular < kCrowded * result.quality.quads);
}

// A part that was merged into a rebuilt surface may be nearest to no quad. It takes the quad nearest to it.
void ClaimQuadsForMissingParts(const RetopoSource& source, double reach, Retopology& result) {
  QuadMesh& mesh = result.mesh;
  for (const int part : source.part_of_region.empty() ? std::vector<int>{} : MissingParts(source, mesh)) {
    int face = 0;
    while (source.part_of_region[source.soup.Region(face)] != part) ++face;
    if (Length(source.soup.AreaVector(face)) == 0) continue;
    int nearest = kNone;
    double least = reach;
    for (int f = 0; f < mesh.faces.size(); ++f) {
      const double distance = Distance(Lerp(mesh.Corner(f, 0), mesh.Corner(f, 2), 0.5), source.soup.Corner(face, 0));
      if (distance < least) std::tie(least, nearest) = std::pair(distance, f);
    }
    if (nearest == kNone) continue;
    mesh.regions[nearest] = source.soup.Region(face);
    result.fused_parts.push_back(part);
  }
}

// Those too far away were given up on purpose.
std::vector<Segment> LostPoints(const SourceSurface& source, const TriangleMesh& surface, double far) {
  const TriangleTree tree(surface);
  return ParallelCollect<Segment>(source.visible_points().size(), [&](int i, std::vector<Segment>& lost) {
    const Vec3& point = source.visible_points()[i];
    const std::optional<SurfacePoint> foot = tree.ClosestWithin(point, 2.5 * far);
    if (foot && foot->distance > far / 2) lost.push_back({point, foot->position});
  });
}

class Retopologizer {
 public:
  Retopologizer(const RetopoSource& source, Progress& progress) : source_(source), progress_(progress) {
    if (!source.density.empty()) soup_tree_.emplace(source.soup);
  }

  // The best of the ladder's attempts, which may not be usable.
  absl::StatusOr<Attempt> Climb(const RetopoOptions& options) {
    std::optional<Attempt> best;
    for (const Rung& rung : kLadder) {
      VIX_ASSIGN_OR_RETURN(Attempt attempt, Try(options, rung));
      if (!best || attempt.Rank() < best->Rank()) {
        best = std::move(attempt);
      } else if (attempt.Usable()) {
        break;
      }
      if (IsSettled(*best, options)) break;
    }
    return *std::move(best);
  }

  // Where the count barely holds the shape, the distance varies by a tenth from one layout to the next. So a near miss
  // gets a few more, each for a slightly larger count.
  absl::Status Reroll(const RetopoOptions& options, Attempt& best) {
    constexpr double kClear = 0.95 * kGoodDistance;  // The percentile is sampled, and may read a little low.
    constexpr double kNearMiss = 1.2 * kGoodDistance;
    for (const double more : {0.015, 0.01, 0.02, 0.005}) {
      const double distance = best.result.distance.p99;
      if (options.preview || !best.Usable() || distance <= kClear || distance > kNearMiss) break;
      RetopoOptions nudged = options;
      nudged.quads += static_cast<int>(more * options.quads);
      if (nudged.quads == options.quads) continue;
      absl::StatusOr<Attempt> tried = Try(nudged, kLadder[best.result.simplification]);
      if (absl::IsCancelled(tried.status())) return tried.status();
      if (!tried.ok()) continue;
      Attempt& attempt = *tried;
      attempt.excess = static_cast<double>(attempt.result.quality.quads) / options.quads - 1;
      const bool meets_count = std::abs(attempt.excess) <= std::max(std::abs(best.excess), kGoodCountMiss);
      if (attempt.Usable() && meets_count && attempt.result.distance.p99 < distance) best = std::move(attempt);
    }
    return absl::OkStatus();
  }

  // Names only a count that has been seen to work.
  absl::Status CountTooSmall(RetopoOptions options, int fewest_made) {
    const int asked = options.quads;
    // A generated atlas has seams round every few faces, and the search would take many minutes to find nothing.
    if (!source_.seams.empty()) {
      return absl::OutOfRangeError(absl::StrFormat(
          "%d quads are too few for this shape and its seams, which took %d at the least.", asked, fewest_made));
    }
    options.draw_stages = false;
    for (double count = fewest_made; count < kMostQuads;) {
      options.quads = 50 * static_cast<int>(std::ceil(count / 50));
      VIX_ASSIGN_OR_RETURN(const Attempt attempt, Climb(options));
      if (attempt.Usable()) {
        return absl::OutOfRangeError(
            absl::StrFormat("%d quads are too few for this shape's pieces, handles and borders. Ask for at least %d.",
                            asked, options.quads));
      }
      count = std::max(1.25 * options.quads, static_cast<double>(attempt.result.quality.quads));
    }
    return absl::OutOfRangeError(
        absl::StrFormat("This shape has more pieces, handles and borders than even %d quads can hold.", kMostQuads));
  }

 private:
  const SourceSurface& MeasuredSource() {
    surveying_->Wait();
    return *measured_source_;
  }

  double DensityAt(const Vec3& point) const {
    const SurfacePoint nearest = soup_tree_->Closest(point);
    double sum = 0, weights = 0;
    for (int i = 0; i < 3; ++i) {
      const double weight = 1e-300 + Length(AreaVector(nearest.position, source_.soup.Corner(nearest.face, (i + 1) % 3),
                                                       source_.soup.Corner(nearest.face, (i + 2) % 3)));
      sum += weight * source_.density[source_.soup.faces[nearest.face][i]];
      weights += weight;
    }
    return sum / weights;
  }

  absl::StatusOr<Attempt> Try(const RetopoOptions& options, const Rung& rung) {
    VIX_RETURN_IF_ERROR(progress_.Begin("mend", 0));
    Welded welded = Weld(source_.soup);
    const double diagonal = welded.mesh.Bounds().Diagonal();
    if (!surveying_) surveying_.emplace([this, welded]() mutable { measured_source_.emplace(std::move(welded)); });
    VIX_ASSIGN_OR_RETURN(
        const ConditionedSurface surface,
        Condition(std::move(welded), {options.quads, rung.simplification, source_.part_of_region}, progress_));
    VIX_RETURN_IF_ERROR(progress_.Begin("measure", 0.2));
    const double quad_size = std::sqrt(surface.mesh.Area() / options.quads);
    const ProjectedGuides guides =
        options.guides.empty() ? ProjectedGuides{}
                               : ProjectGuides(options.guides, TriangleTree(surface.mesh), kGuideSpacing * quad_size);
    RemeshOptions remesh{.quads = options.quads,
                         .adaptivity = options.adaptivity,
                         .feature_angle = options.feature_angle,
                         .least_crease_span = rung.least_crease_span,
                         .far = kGoodDistance / 2 * diagonal,
                         .seams = source_.seams,
                         .guides = guides.samples,
                         .preview = options.preview,
                         .draw_stages = options.draw_stages};
    if (!surface.rebuilt.empty()) {
      const SourceSurface& source = MeasuredSource();
      remesh.nearest_source = [&source](const Vec3& point) { return source.tree().Closest(point).position; };
      remesh.lost = LostPoints(source, surface.mesh, remesh.far);
    }
    if (soup_tree_) remesh.density = [this](const Vec3& point) { return DensityAt(point); };
    VIX_ASSIGN_OR_RETURN(Remeshed remeshed, options.symmetry
                                                ? RemeshMirrored(surface, *options.symmetry, remesh, progress_)
                                                : Remesh(surface, remesh, progress_));

    VIX_RETURN_IF_ERROR(progress_.Begin("measure", 0.92));
    Retopology result{.mesh = std::move(remeshed.mesh),
                      .conditioning = surface.report,
                      .simplification = rung.simplification,
                      .fallbacks = std::move(remeshed.fallbacks),
                      .stages = std::move(remeshed.stages)};
    ClaimQuadsForMissingParts(source_, 2 * quad_size, result);
    Measure(options, guides, result);
    if (options.draw_stages) {
      result.stages.insert(result.stages.begin(), DrawMesh("conditioned", HalfEdgeMesh(surface.mesh)));
    }
    absl::Status soundness = CheckSound(source_, result, remeshed.unsound_regions);
    const double excess = static_cast<double>(result.quality.quads) / options.quads - 1;
    return Attempt{std::move(result), std::move(soundness), excess};
  }

  void Measure(const RetopoOptions& options, const ProjectedGuides& guides, Retopology& result) {
    const SourceSurface& source = MeasuredSource();
    result.quality = MeasureQuads(result.mesh);
    // A mirrored half need not be like the source at all, so only the half that was remeshed can be at fault.
    result.distance = MeasureDistance(source, result.mesh, result.mesh.faces.size() / (options.symmetry ? 2 : 1));
    result.guides = MeasureGuides(guides, result.mesh);
    std::ranges::stable_sort(result.fallbacks, std::greater(), &Fallback::triangles);
    if (!options.symmetry) return;
    const MirrorFrame frame(*options.symmetry);
    const std::vector<Vec3>& points = source.visible_points();
    const double sum =
        ParallelSum(points.size(), [&](int i) { return source.tree().Closest(frame.Reflect(points[i])).distance; });
    result.symmetry = {frame.exact(),
                       sum / (source.diagonal() * std::max<double>(1, static_cast<double>(points.size())))};
  }

  const RetopoSource& source_;
  Progress& progress_;
  std::optional<TriangleTree> soup_tree_;  // For the density.
  std::optional<SourceSurface> measured_source_;
  std::optional<BackgroundTask> surveying_;  // Makes `measured_source_`, which most meshes need only for the verdict.
};

}  // namespace

absl::StatusOr<Retopology> Retopologize(const RetopoSource& source, const RetopoOptions& options, Progress& progress) {
  Retopologizer retopologizer(source, progress);
  VIX_ASSIGN_OR_RETURN(Attempt best, retopologizer.Climb(options));
  if (best.excess > kMostCountMiss) return retopologizer.CountTooSmall(options, best.result.quality.quads);
  VIX_RETURN_IF_ERROR(best.soundness);
  VIX_RETURN_IF_ERROR(retopologizer.Reroll(options, best));
  best.result.warnings = Warnings(source, options, best.result);
  return std::move(best.result);
}

}  // namespace vix
