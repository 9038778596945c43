#include "worker/jobs/retopo_problem.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "kernel/base/status_macros.h"
#include "kernel/scene/uv_seams.h"
#include "proto/settings/plane.h"
#include "vix/v1/settings.pb.h"
#include "worker/formats/read_curves.h"

namespace vix {
namespace {

absl::Status RefuseQuadControls(const v1::RemeshSettings& settings) {
  for (const auto& [given, flag] : {std::pair(settings.keep_uv_seams(), "--keep-uv-seams"),
                                    {settings.has_density_mask(), "--density-mask"},
                                    {settings.has_symmetry(), "--symmetry"},
                                    {settings.guide_size() > 0, "--guide"},
                                    {settings.preview(), "--preview"},
                                    {settings.dump_stages(), "--dump-stages"}}) {
    if (given && settings.has_triangles()) {
      return absl::InvalidArgumentError(absl::StrFormat("%s is for quads, and can't go with --triangles.", flag));
    }
  }
  return absl::OkStatus();
}

void AddSeams(const Scene& scene, RetopoProblem& problem) {
  UvSeams seams = FindUvSeams(scene);
  if (seams.edges.empty()) {
    problem.warnings.push_back(std::string("--keep-uv-seams placed no edge: the source has no ") +
                               (seams.has_coordinates ? "seams in its " : "") + "texture coordinates.");
  }
  problem.has_coordinates = seams.has_coordinates;
  problem.source.seams = std::move(seams.edges);
}

absl::Status AddMask(const Scene& scene, const v1::RemeshSettings& settings, RetopoProblem& problem) {
  VIX_ASSIGN_OR_RETURN(DensityMask mask, ReadDensityMask(scene, settings.density_mask(), settings.density_ratio()));
  problem.source.density = std::move(mask.density);
  problem.mask = std::move(mask.reading);
  std::ranges::move(mask.warnings, std::back_inserter(problem.warnings));
  return absl::OkStatus();
}

// A plane that misses the model is a slip, such as --symmetry x on a model that is not centred.
absl::Status CheckPlaneMeets(const Plane& plane, const TriangleMesh& soup) {
  constexpr double kTouching = 1e-3;  // Of the diagonal: half of a model may end just short of the plane.
  const Box box = soup.Bounds();
  const Vec3 centre = box.Centre();
  double reach = kTouching * box.Diagonal() * Length(plane.normal);
  for (int axis = 0; axis < 3; ++axis) reach += std::abs(plane.normal[axis]) * (box.high[axis] - centre[axis]);
  const double centred_offset = 0 - Dot(plane.normal, centre);  // Negation would print as -0.
  if (std::abs(plane.offset - centred_offset) <= reach) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrFormat(
      "The plane of symmetry misses the model. To mirror about its centre, use --symmetry %g,%g,%g,%.9g.",
      plane.normal.x, plane.normal.y, plane.normal.z, centred_offset));
}

// Users know a mesh by either name, and files often have neither.
std::vector<std::string> PartNames(const Legend& legend) {
  std::vector<std::string> names;
  for (const auto& [node, mesh] : legend.parts) {
    std::string name = node.empty() ? mesh : node;
    if (!node.empty() && !mesh.empty() && node != mesh) name += " (" + mesh + ")";
    names.push_back(name.empty() ? "mesh " + std::to_string(names.size() + 1) : name);
  }
  return names;
}

}  // namespace

absl::StatusOr<RetopoOptions> ReadRetopoOptions(const v1::RemeshSettings& settings, const JobInput& input) {
  VIX_RETURN_IF_ERROR(RefuseQuadControls(settings));
  RetopoOptions options{.quads = settings.quads(),
                        .adaptivity = settings.adaptivity(),
                        .feature_angle = settings.feature_angle(),
                        .preview = settings.preview(),
                        .draw_stages = settings.dump_stages()};
  if (const auto plane = ParsePlane(settings.symmetry())) {
    const auto [a, b, c, d] = *plane;
    options.symmetry = {.normal = {a, b, c}, .offset = d};
  }
  for (const v1::Guide& guide : settings.guide()) {
    const std::string& name = guide.file().name();
    VIX_ASSIGN_OR_RETURN(std::vector<Polyline> curves, ReadCurves(name, input.setting_files.at(name)));
    options.guides.push_back({.name = name, .polylines = std::move(curves), .strength = guide.strength()});
  }
  return options;
}

absl::StatusOr<RetopoProblem> PoseProblem(const v1::RemeshSettings& settings, RetopoOptions options,
                                          const Asset& source) {
  if (Instances(source.scene).empty()) return absl::InvalidArgumentError("It has no faces to remesh.");
  RetopoProblem problem{.options = std::move(options)};
  for (Guide& guide : problem.options.guides) {
    for (Polyline& polyline : guide.polylines) {
      for (Vec3& point : polyline) point = source.placement.Point(point);
    }
  }
  if (settings.has_density_mask()) VIX_RETURN_IF_ERROR(AddMask(source.scene, settings, problem));
  if (settings.keep_uv_seams()) AddSeams(source.scene, problem);

  FlatScene flat = Flatten(source.scene);
  if (const std::optional<Plane>& plane = problem.options.symmetry) {
    VIX_RETURN_IF_ERROR(CheckPlaneMeets(*plane, flat.soup));
  }
  problem.source.soup = std::move(flat.soup);
  problem.source.part_of_region = flat.legend.part_of_region;
  problem.source.part_names = PartNames(flat.legend);
  problem.legend = std::move(flat.legend);
  return problem;
}

}  // namespace vix
