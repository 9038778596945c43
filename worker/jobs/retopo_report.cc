#include "worker/jobs/retopo_report.h"

#include <array>
#include <ranges>

#include <nlohmann/json.hpp>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "kernel/base/portable_math.h"
#include "worker/formats/wording.h"
#include "worker/jobs/report_numbers.h"
#include "worker/jobs/section.h"

namespace vix {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kFallbacksListed = 10;

// One thing that conditioning counts: its key in the report, and its words in the summary.
struct Change {
  int ConditionReport::* count;
  const char *key, *verb, *one, *many;
};

constexpr auto kChanges = std::to_array<Change>({
    {&ConditionReport::welded_vertices, "welded_vertices", "welded", "vertex", "vertices"},
    {&ConditionReport::degenerate_faces, "degenerate_faces", "dropped", "degenerate face", "degenerate faces"},
    {&ConditionReport::duplicate_faces, "duplicate_faces", "dropped", "duplicate face", "duplicate faces"},
    {&ConditionReport::specks, "specks", "dropped", "speck", "specks"},
    {&ConditionReport::hidden_pieces, "hidden_pieces", "dropped", "hidden piece", "hidden pieces"},
    {&ConditionReport::flipped_faces, "flipped_faces", "flipped", "face", "faces"},
    {&ConditionReport::stitched_cracks, "stitched_cracks", "stitched", "crack", "cracks"},
    {&ConditionReport::closed_holes, "closed_holes", "closed", "hole", "holes"},
    {&ConditionReport::closed_handles, "closed_handles", "closed", "handle", "handles"},
    {&ConditionReport::nonmanifold_repairs, "nonmanifold_repairs", "repaired", "non-manifold place",
     "non-manifold places"},
    {&ConditionReport::rebuilt_pieces, "rebuilt_pieces", "rebuilt", "piece", "pieces"},
    {&ConditionReport::reduced_faces, "reduced_faces", "thinned out", "face", "faces"},
});
static_assert(sizeof(ConditionReport) == kChanges.size() * sizeof(int), "Each count needs a row in kChanges.");

Json Meshes(const RetopoSource& source, const QuadMesh& mesh) {
  std::vector<int> quads(source.part_names.size());
  for (int face = 0; face < mesh.faces.size(); ++face) ++quads[source.part_of_region[mesh.Region(face)]];
  Json meshes;
  for (int part = 0; part < quads.size(); ++part)
    meshes.push_back({{"name", source.part_names[part]}, {"quads", quads[part]}});
  return meshes;
}

Json Fallbacks(const std::vector<Fallback>& fallbacks) {
  Json largest = Json::array();
  for (const auto& [centre, radius, triangles] : fallbacks | std::views::take(kFallbacksListed)) {
    largest.push_back({{"centre", Significant(centre)}, {"radius", Significant(radius)}, {"triangles", triangles}});
  }
  return {{"count", fallbacks.size()}, {"largest", std::move(largest)}};
}

Json Guides(const std::vector<Guide>& guides, const std::vector<GuideEffect>& effects) {
  Json entries = Json::array();
  for (size_t i = 0; i < guides.size(); ++i) {
    entries.push_back({{"file", guides[i].name},
                       {"strength", guides[i].strength},
                       {"curves", guides[i].polylines.size()},
                       {"reached_percent", Rounded(100 * effects[i].reached)},
                       {"angle", effects[i].reached > 0 ? Json(Rounded(effects[i].angle)) : Json()}});
  }
  return entries;
}

Json Symmetry(const std::optional<SymmetryReport>& symmetry) {
  if (!symmetry) return nullptr;
  return {{"exact", symmetry->exact}, {"asymmetry_percent", Rounded(100 * symmetry->asymmetry)}};
}

Json Mask(const std::optional<MaskReading>& mask) {
  if (!mask) return nullptr;
  return {{"attribute", mask->attribute}, {"black", Significant(mask->black)}, {"white", Significant(mask->white)}};
}

Json DistancePercent(const SurfaceDistance& distance) {
  return {{"mean", Rounded(100 * distance.mean)},
          {"p99", Rounded(100 * distance.p99)},
          {"max", Rounded(100 * distance.max)}};
}

Json Conditioning(const ConditionReport& report) {
  Json counts;
  for (const Change& change : kChanges) counts[change.key] = report.*change.count;
  return counts;
}

std::string DistanceLine(const SurfaceDistance& distance) {
  return absl::StrFormat("Distance from the source: %.3f %% of its diagonal on average, %.2f %% at most.",
                         100 * distance.mean, 100 * distance.max);
}

// How far the worst corner is from a right angle, in degrees.
double WorstCorner(const QuadQuality& quality) { return Degrees(Acos(quality.jacobian_min)); }

std::string Changes(const ConditionReport& report) {
  std::vector<std::string> changes;
  for (const Change& change : kChanges) {
    const int count = report.*change.count;
    if (count > 0) changes.push_back(std::string(change.verb) + " " + Counted(count, change.one, change.many));
  }
  return changes.empty() ? "The source needed no repair." : "Before remeshing: " + absl::StrJoin(changes, ", ") + ".";
}

// A line for each way in which the remesher gave ground.
void AppendConcessions(const Retopology& retopology, std::string& summary) {
  if (retopology.simplification > 0) {
    absl::StrAppendFormat(&summary, "\nThe surface was simplified to fit the count: step %d of %d.",
                          retopology.simplification, kMaxSimplification);
  }
  if (!retopology.fallbacks.empty()) {
    const Vec3& centre = retopology.fallbacks.front().centre;
    absl::StrAppendFormat(&summary,
                          "\nQuads fell back to a less regular pattern in %s, most of all near (%.4g, %.4g, %.4g).",
                          Counted(std::ssize(retopology.fallbacks), "place", "places"), centre.x, centre.y, centre.z);
  }
}

// A line for each control that took hold. One that did not has a warning.
void AppendControls(const RetopoProblem& problem, const Retopology& retopology, std::string& summary) {
  if (!problem.source.seams.empty()) {
    absl::StrAppendFormat(&summary, "\nUV seams: %s of the source.",
                          Counted(std::ssize(problem.source.seams), "edge", "edges"));
  }
  if (problem.mask && !problem.source.density.empty()) {
    absl::StrAppendFormat(&summary, "\nDensity mask: %s, from black at %g to white at %g.", problem.mask->attribute,
                          problem.mask->black, problem.mask->white);
  }
  if (retopology.symmetry) {
    absl::StrAppendFormat(&summary, "\nSymmetry: %s. The source is %.3f %% of its diagonal from its mirror image.",
                          retopology.symmetry->exact ? "exact" : "rounded", 100 * retopology.symmetry->asymmetry);
  }
  for (size_t i = 0; i < retopology.guides.size(); ++i) {
    const auto [reached, angle] = retopology.guides[i];
    if (reached == 0) continue;
    absl::StrAppendFormat(&summary, "\nGuide %s: edges run %.1f° from it on average, along %.0f %% of its length.",
                          problem.options.guides[i].name, angle, 100 * reached);
  }
}

}  // namespace

std::string RetopoReport(const RetopoProblem& problem, const Retopology& retopology) {
  const RetopoSource& source = problem.source;
  const QuadQuality& quality = retopology.quality;
  const SurfaceDistance& distance = retopology.distance;
  Json report = {{"source_triangles", source.soup.faces.size()},
                 {"quads", quality.quads},
                 {"vertices", retopology.mesh.positions.size()},
                 {"pieces", quality.pieces},
                 {"irregular_vertices", quality.irregular},
                 {"angle_error", Rounded(quality.angle_error)},
                 {"worst_corner", Rounded(WorstCorner(quality))},
                 {"jacobian_min", Rounded(quality.jacobian_min)},
                 {"inverted_quads", quality.inverted},
                 {"backward_quads", distance.backward},
                 {"crossing_quads", quality.crossing},
                 {"nonmanifold_edges", quality.nonmanifold_edges},
                 {"open_edges", quality.open_edges},
                 {"new_open_edges", distance.new_open_edges},
                 {"distance_percent", DistancePercent(distance)},
                 {"meshes", Meshes(source, retopology.mesh)},
                 {"fallbacks", Fallbacks(retopology.fallbacks)},
                 {"simplification", retopology.simplification},
                 {"preview", problem.options.preview},
                 {"uv_seam_edges", source.seams.size()},
                 {"density_mask", Mask(problem.mask)},
                 {"symmetry", Symmetry(retopology.symmetry)},
                 {"guides", Guides(problem.options.guides, retopology.guides)}};
  report["conditioning"] = Conditioning(retopology.conditioning);
  return report.dump();
}

std::string RetopoSummary(const RetopoProblem& problem, const Retopology& retopology) {
  const RetopoSource& source = problem.source;
  const QuadQuality& quality = retopology.quality;
  std::string summary = absl::StrFormat(
      "%s%s from %s, with %s.\n"
      "Corners are %.1f° from square on average, and %.0f° at worst.\n"
      "%s\n%s",
      problem.options.preview ? "Preview: " : "", Counted(quality.quads, "quad", "quads"),
      Counted(std::ssize(source.soup.faces), "triangle", "triangles"),
      Counted(quality.irregular, "irregular vertex", "irregular vertices"), quality.angle_error, WorstCorner(quality),
      DistanceLine(retopology.distance), Changes(retopology.conditioning));
  AppendConcessions(retopology, summary);
  AppendControls(problem, retopology, summary);
  return summary;
}

std::string DecimationReport(const RetopoProblem& problem, const Decimation& decimation) {
  return Json{{"source_triangles", problem.source.soup.faces.size()},
              {"triangles", decimation.mesh.faces.size()},
              {"vertices", decimation.mesh.positions.size()},
              {"distance_percent", DistancePercent(decimation.distance)},
              {"conditioning", Conditioning(decimation.conditioning)}}
      .dump();
}

std::string DecimationSummary(const RetopoProblem& problem, const Decimation& decimation) {
  return absl::StrFormat("%s from %s.\n%s\n%s", Counted(std::ssize(decimation.mesh.faces), "triangle", "triangles"),
                         Grouped(std::ssize(problem.source.soup.faces)), DistanceLine(decimation.distance),
                         Changes(decimation.conditioning));
}

void ReportInheritance(const InheritanceReport& report, JobResult& result) {
  if (!report.hierarchy) return AddSection(result, "inherited");
  const Json json = {{"joints", report.joints},
                     {"morph_targets", report.morph_targets},
                     {"clips", report.clips},
                     {"most_influences", report.most_influences},
                     {"matched_vertices", report.matched_vertices},
                     {"inpainted_vertices", report.inpainted_vertices},
                     {"webbed_edges", report.webbed_edges}};
  AddSection(result, "inherited", json.dump(),
             absl::StrFormat("Carried over: %s, %s and %s.", Counted(report.joints, "joint", "joints"),
                             Counted(report.morph_targets, "morph target", "morph targets"),
                             Counted(report.clips, "clip", "clips")));
}

}  // namespace vix
