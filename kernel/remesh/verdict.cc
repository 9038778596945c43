#include "kernel/remesh/verdict.h"

#include <set>

#include "absl/strings/str_format.h"

namespace vix {
namespace {

// A quad across a thin rim may face away from the nearest of the source without being folded.
constexpr int kMostBackward = 2;
constexpr double kGoodAsymmetry = 0.003;  // Of the diagonal, on average.
constexpr double kGoodGuideAngle = 15, kGoodGuideReach = 0.5;

absl::Status Unsound(const std::string& what, const std::string& cause) {
  return absl::FailedPreconditionError(
      absl::StrFormat("No sound quads were found for %s: %s. Another count of quads may succeed.", what, cause));
}

void WarnOfGuides(const RetopoOptions& options, const Retopology& result, std::vector<std::string>& warnings) {
  for (size_t g = 0; g < result.guides.size(); ++g) {
    const auto [reached, angle] = result.guides[g];
    const std::string& name = options.guides[g].name;
    if (reached == 0) {
      warnings.push_back(absl::StrFormat("The guide %s had no effect: it does not run along the surface.", name));
    } else if (angle > kGoodGuideAngle) {
      warnings.push_back(absl::StrFormat(
          "The guide %s had little effect: edges run %.0f degrees from it. Creases, borders, the mirror plane and "
          "other guides can overrule it, and it may be too weak or turn too tightly for the count.",
          name, angle));
    } else if (reached < kGoodGuideReach) {
      warnings.push_back(absl::StrFormat("Only %.0f %% of the guide %s runs along the surface.", 100 * reached, name));
    }
  }
}

}  // namespace

std::vector<int> MissingParts(const RetopoSource& source, const QuadMesh& mesh) {
  std::set<int> parts;
  for (int f = 0; f < source.soup.faces.size(); ++f) {
    if (f == 0 || source.soup.Region(f) != source.soup.Region(f - 1))
      parts.insert(source.PartOf(source.soup.Region(f)));
  }
  for (int f = 0; f < mesh.faces.size(); ++f) parts.erase(source.PartOf(mesh.Region(f)));
  return {parts.begin(), parts.end()};
}

absl::Status CheckSound(const RetopoSource& source, const Retopology& result, const std::vector<int>& unsound_regions) {
  if (const std::vector<int> missing = MissingParts(source, result.mesh); !missing.empty()) {
    return absl::FailedPreconditionError(
        absl::StrFormat("No quads could be made for %s: it has no surface of its own%s.", source.PartName(missing[0]),
                        result.symmetry ? " that has a mirror image on the half that is kept" : ""));
  }
  if (!unsound_regions.empty()) {
    return Unsound(source.PartName(source.PartOf(unsound_regions[0])),
                   absl::StrFormat("%d would be folded", unsound_regions.size()));
  }
  const std::string whole = source.part_names.size() > 1 ? "the meshes" : source.PartName(0);
  const QuadQuality& quality = result.quality;
  if (quality.inverted > 0) return Unsound(whole, absl::StrFormat("%d would be inverted", quality.inverted));
  if (quality.nonmanifold_edges + quality.nonmanifold_vertices + quality.misoriented_edges > 0) {
    return Unsound(whole, "they would not be a manifold");
  }
  if (result.distance.new_open_edges > 0) return Unsound(whole, "they would have a hole that the source lacks");
  if (result.distance.backward > kMostBackward) {
    return Unsound(whole, absl::StrFormat("%d would face backward", result.distance.backward));
  }
  return absl::OkStatus();
}

std::vector<std::string> Warnings(const RetopoSource& source, const RetopoOptions& options, const Retopology& result) {
  std::vector<std::string> warnings;
  if (options.preview) {
    warnings.emplace_back("This is a preview: sound, but only an approximation of the full result.");
  } else if (std::abs(result.quality.quads - options.quads) > kGoodCountMiss * options.quads) {
    warnings.push_back(absl::StrFormat("The result has %d quads, the nearest to %d that the shape allowed.",
                                       result.quality.quads, options.quads));
  }
  if (result.distance.p99 > kGoodDistance) {
    warnings.push_back(absl::StrFormat(
        "The result is far from the source in places: %.1f %% of the diagonal at the 99th percentile.%s",
        100 * result.distance.p99, result.symmetry ? "" : " More quads would follow it more closely."));
  }
  if (result.simplification > 0) {
    warnings.push_back(
        absl::StrFormat("Small gaps, handles and creases were given up to fit %d quads.", options.quads));
  }
  for (const int part : result.fused_parts) {
    warnings.push_back(absl::StrFormat(
        "At this count %s has no surface of its own, and only one nearby quad keeps its name.", source.PartName(part)));
  }
  if (result.symmetry && result.symmetry->asymmetry > kGoodAsymmetry) {
    warnings.push_back(absl::StrFormat(
        "The source is far from symmetric about that plane: its mirror image lies %.1f %% of the diagonal away on "
        "average. The result has one half of it twice.",
        100 * result.symmetry->asymmetry));
  }
  WarnOfGuides(options, result, warnings);
  return warnings;
}

}  // namespace vix
