#include "kernel/remesh/decimate.h"

#include <algorithm>
#include <map>
#include <optional>

#include "absl/strings/str_format.h"
#include "kernel/base/status_macros.h"
#include "kernel/condition/hard_surface.h"
#include "kernel/condition/reduce.h"
#include "kernel/mesh/adjacency.h"
#include "kernel/mesh/weld.h"
#include "kernel/remesh/thinning.h"
#include "kernel/remesh/verdict.h"

namespace vix {
namespace {

constexpr double kCountMiss = 0.01;
constexpr int kMostBackward = 2;  // As for quads.

struct Attempt {
  Decimation result;
  absl::Status soundness;
  bool too_many = false;

  bool Usable() const { return soundness.ok() && !too_many; }
  // Less is better.
  auto Rank() const {
    return std::tuple(!Usable(), too_many,
                      too_many ? static_cast<double>(result.mesh.faces.size()) : result.distance.p99);
  }
};

// A part that was merged into a rebuilt surface may have no face left. It takes the nearest, if that can be spared.
absl::Status ClaimFacesForMissingParts(const RetopoSource& source, double reach, Decimation& result) {
  TriangleMesh& mesh = result.mesh;
  std::map<int, int> faces_of_part;
  for (int face = 0; face < mesh.faces.size(); ++face) ++faces_of_part[source.PartOf(mesh.Region(face))];
  std::optional<TriangleTree> tree;
  for (int face = 0; face < source.soup.faces.size() && !source.part_of_region.empty(); ++face) {
    const int region = source.soup.Region(face), part = source.PartOf(region);
    if (faces_of_part[part] > 0 || Length(source.soup.AreaVector(face)) == 0) continue;
    if (!tree) tree.emplace(mesh);
    const std::optional<SurfacePoint> foot = tree->ClosestWithin(source.soup.Corner(face, 0), reach);
    if (!foot || faces_of_part[source.PartOf(mesh.Region(foot->face))] < 2) continue;
    --faces_of_part[source.PartOf(mesh.Region(foot->face))];
    ++faces_of_part[part];
    mesh.regions.resize(mesh.faces.size());
    mesh.regions[foot->face] = region;
    result.warnings.push_back(
        absl::StrFormat("At this count %s has no surface of its own, and only one nearby triangle keeps its name.",
                        source.PartName(part)));
  }
  for (const auto& [part, faces] : faces_of_part) {
    if (faces > 0) continue;
    return absl::FailedPreconditionError(
        absl::StrFormat("No triangles could be made for %s: it has no surface of its own.", source.PartName(part)));
  }
  return absl::OkStatus();
}

// Collapses and flips keep a manifold by construction. These are the faults that only the source can show.
absl::Status CheckAgainstSource(const SurfaceDistance& distance) {
  if (distance.new_open_edges == 0 && distance.backward <= kMostBackward) return absl::OkStatus();
  return absl::FailedPreconditionError(
      absl::StrFormat("No sound triangles were found: %s. Another count of triangles may succeed.",
                      distance.new_open_edges > 0 ? "they would have a hole that the source lacks"
                                                  : absl::StrFormat("%d would face backward", distance.backward)));
}

// Collapses in strict order run on one core. So all but the last of a great many are left to Reduce, which runs on all.
void ReduceRoughly(ConditionedSurface& surface, int triangles, double quad_size) {
  constexpr double kExactCollapses = 100'000, kLeastExactShare = 0.1, kWorthReducing = 1.5;
  TriangleMesh& mesh = surface.mesh;
  const double margin = std::max(kExactCollapses, kLeastExactShare * triangles);
  if (static_cast<double>(mesh.faces.size()) <= triangles + kWorthReducing * margin) return;
  std::vector<int> twins = Twins(mesh);
  const bool all_rebuilt = std::ranges::count(surface.rebuilt, true) == std::ssize(mesh.faces);
  const bool exact = !all_rebuilt && IsHardSurface(mesh, twins, quad_size);
  // Only its region follows a face, so the flag travels in that.
  mesh.regions.resize(mesh.faces.size());
  for (size_t f = 0; f < surface.rebuilt.size(); ++f) mesh.regions[f] = 2 * mesh.regions[f] + surface.rebuilt[f];
  Reduce(mesh, std::move(twins), {.faces = triangles + static_cast<int>(margin), .exact = exact});
  if (surface.rebuilt.empty()) return;
  surface.rebuilt.clear();
  for (int& region : mesh.regions) {
    surface.rebuilt.push_back(region % 2 == 1);
    region /= 2;
  }
}

class Ladder {
 public:
  Ladder(const RetopoSource& source, double feature_angle, Progress& progress)
      : source_(source), feature_angle_(feature_angle), progress_(progress) {
    if (!source.density.empty()) soup_tree_.emplace(source.soup);
  }

  // Simplifies the surface further for as long as that helps. The result may not be usable.
  absl::StatusOr<Attempt> Climb(int triangles) {
    VIX_ASSIGN_OR_RETURN(Attempt best, Try(triangles, 0));
    for (int simplification = 1; simplification <= kMaxSimplification; ++simplification) {
      if (best.Usable() && best.result.distance.p99 <= kGoodDistance) break;
      VIX_ASSIGN_OR_RETURN(Attempt attempt, Try(triangles, simplification));
      if (attempt.Rank() < best.Rank()) {
        best = std::move(attempt);
      } else if (best.Usable()) {
        break;
      }
    }
    return best;
  }

  // Names only a count that has been seen to work, or that leaves the source as it is.
  absl::Status CountTooSmall(int asked, size_t fewest_made) {
    const int all = static_cast<int>(measured_source_->tree().mesh().faces.size());
    int enough = all;
    for (auto count = static_cast<double>(fewest_made); count < all;) {
      const int triangles = 10 * static_cast<int>(std::ceil(count / 10));
      VIX_ASSIGN_OR_RETURN(const Attempt attempt, Climb(triangles));
      if (attempt.Usable()) {
        enough = std::min(triangles, all);
        break;
      }
      count = std::max(1.25 * triangles, static_cast<double>(attempt.result.mesh.faces.size()));
    }
    return absl::OutOfRangeError(absl::StrFormat(
        "%d triangles are too few for this shape's pieces, handles and borders. Ask for at least %d.", asked, enough));
  }

 private:
  double DensityAt(const Vec3& point) const {
    const std::array<int, 3>& face = source_.soup.faces[soup_tree_->Closest(point).face];
    return source_
        .density[std::ranges::min(face, {}, [&](int v) { return Distance(source_.soup.positions[v], point); })];
  }

  TriangleMesh Thin(const ConditionedSurface& surface, int triangles, double quad_size) const {
    HalfEdgeMesh mesh(surface.mesh);
    if (!source_.seams.empty()) MarkSeams(mesh, TriangleTree(surface.mesh), source_.seams, quad_size / 2);
    const std::vector<Curve> curves =
        TraceCurves(mesh, surface.rebuilt, {.quad_size = quad_size, .feature_angle = feature_angle_});
    ThinningOptions options{.triangles = triangles};
    if (soup_tree_) options.density = [this](const Vec3& point) { return DensityAt(point); };
    return ThinOut(std::move(mesh), curves, *measured_source_, options);
  }

  absl::StatusOr<Attempt> Try(int triangles, int simplification) {
    const int quads = (triangles + 1) / 2;
    VIX_ASSIGN_OR_RETURN(ConditionedSurface surface,
                         Condition(source_.soup, {quads, simplification, source_.part_of_region}, progress_));
    VIX_RETURN_IF_ERROR(progress_.Begin("measure", 0.2));
    if (!measured_source_) measured_source_.emplace(source_.soup);

    VIX_RETURN_IF_ERROR(progress_.Begin("decimate", 0.4));
    const double quad_size = std::sqrt(surface.mesh.Area() / quads);
    if (source_.seams.empty() && source_.density.empty()) ReduceRoughly(surface, triangles, quad_size);
    Attempt attempt{{.mesh = Thin(surface, triangles, quad_size), .conditioning = surface.report}};
    Decimation& result = attempt.result;
    attempt.too_many = static_cast<double>(result.mesh.faces.size()) > (1 + kCountMiss) * triangles;

    VIX_RETURN_IF_ERROR(progress_.Begin("measure", 0.92));
    attempt.soundness = ClaimFacesForMissingParts(source_, 2 * quad_size, result);
    result.distance = MeasureDistance(*measured_source_, result.mesh);
    attempt.soundness.Update(CheckAgainstSource(result.distance));
    if (simplification > 0) {
      result.warnings.push_back(
          absl::StrFormat("Small gaps and handles were given up to fit %d triangles.", triangles));
    }
    return attempt;
  }

  const RetopoSource& source_;
  const double feature_angle_;
  Progress& progress_;
  std::optional<TriangleTree> soup_tree_;  // For the density.
  std::optional<SourceSurface> measured_source_;
};

// Empty unless the source has no more triangles than asked.
std::optional<Decimation> AsItIs(const TriangleMesh& soup, int triangles) {
  constexpr size_t kMostPadding = 4;  // Welding a soup that is larger by more only to count it would double the time.
  if (soup.faces.size() > kMostPadding * triangles) return std::nullopt;
  Welded welded = Weld(soup);
  const size_t faces = welded.mesh.faces.size();
  if (faces > triangles || welded.mesh.Area() == 0) return std::nullopt;
  Decimation result{
      .mesh = std::move(welded.mesh),
      .conditioning = {.welded_vertices = welded.merged_vertices, .degenerate_faces = welded.dropped_faces}};
  result.warnings.push_back(
      absl::StrFormat("The source has %d triangles, no more than the %d asked for, so its surface is left as it is.",
                      faces, triangles));
  return result;
}

}  // namespace

absl::StatusOr<Decimation> Decimate(const RetopoSource& source, int triangles, double feature_angle,
                                    Progress& progress) {
  if (triangles < 1) return absl::InvalidArgumentError("The count of triangles must be at least 1.");
  if (std::optional<Decimation> same = AsItIs(source.soup, triangles)) return *std::move(same);

  Ladder ladder(source, feature_angle, progress);
  VIX_ASSIGN_OR_RETURN(Attempt best, ladder.Climb(triangles));
  Decimation& result = best.result;
  if (best.too_many) return ladder.CountTooSmall(triangles, result.mesh.faces.size());
  VIX_RETURN_IF_ERROR(best.soundness);
  if (static_cast<double>(result.mesh.faces.size()) + 1 < (1 - kCountMiss) * triangles) {
    result.warnings.push_back(
        absl::StrFormat("The result has %d triangles, not %d: no more were left once the source was cleaned.",
                        result.mesh.faces.size(), triangles));
  }
  if (result.distance.p99 > kGoodDistance) {
    result.warnings.push_back(
        absl::StrFormat("The result is far from the source in places: %.1f %% of the diagonal at the 99th percentile. "
                        "More triangles would follow it more closely.",
                        100 * result.distance.p99));
  }
  return std::move(result);
}

}  // namespace vix
