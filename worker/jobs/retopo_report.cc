#include "worker/jobs/retopo_report.h"

#include <array>
#include <cmath>

#include <nlohmann/json.hpp>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "kernel/base/portable_math.h"
#include "worker/formats/wording.h"

namespace vix {
namespace {

using Json = nlohmann::ordered_json;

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

// Digits past these are noise to a reader.
double Rounded(double value) { return std::round(value * 1e4) / 1e4; }

Json Meshes(const RetopoSource& source, const QuadMesh& mesh) {
  std::vector<int> quads(source.part_names.size());
  for (int face = 0; face < mesh.faces.size(); ++face) ++quads[source.part_of_region[mesh.Region(face)]];
  Json meshes;
  for (int part = 0; part < quads.size(); ++part)
    meshes.push_back({{"name", source.part_names[part]}, {"quads", quads[part]}});
  return meshes;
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

}  // namespace

std::string RetopoReport(const RetopoSource& source, const Retopology& retopology) {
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
                 {"nonmanifold_edges", quality.nonmanifold_edges},
                 {"open_edges", quality.open_edges},
                 {"new_open_edges", distance.new_open_edges},
                 {"distance_percent",
                  {{"mean", Rounded(100 * distance.mean)},
                   {"p99", Rounded(100 * distance.p99)},
                   {"max", Rounded(100 * distance.max)}}},
                 {"meshes", Meshes(source, retopology.mesh)}};
  for (const Change& change : kChanges) report["conditioning"][change.key] = retopology.conditioning.*change.count;
  return report.dump();
}

std::string RetopoSummary(const RetopoSource& source, const Retopology& retopology) {
  const QuadQuality& quality = retopology.quality;
  return absl::StrFormat(
      "%s from %s, with %s.\n"
      "Corners are %.1f° from square on average, and %.0f° at worst.\n"
      "Distance from the source: %.3f %% of its diagonal on average, %.2f %% at most.\n"
      "%s",
      Counted(quality.quads, "quad", "quads"), Counted(std::ssize(source.soup.faces), "triangle", "triangles"),
      Counted(quality.irregular, "irregular vertex", "irregular vertices"), quality.angle_error, WorstCorner(quality),
      100 * retopology.distance.mean, 100 * retopology.distance.max, Changes(retopology.conditioning));
}

}  // namespace vix
