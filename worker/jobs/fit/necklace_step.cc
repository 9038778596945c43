#include <nlohmann/json.hpp>

#include "absl/strings/str_format.h"
#include "kernel/base/portable_math.h"
#include "kernel/base/status_macros.h"
#include "kernel/fit/item.h"
#include "kernel/fit/necklace/contact.h"
#include "kernel/fit/necklace/necklace.h"
#include "worker/jobs/fit/cord_material.h"
#include "worker/jobs/fit/mount_json.h"
#include "worker/jobs/fit/steps.h"
#include "worker/jobs/report_numbers.h"
#include "worker/jobs/section.h"

namespace vix::fit {
namespace {

using Json = nlohmann::ordered_json;

// One piece against the body, over whole triangles.
struct Check {
  necklace::Contact body;  // With the trunk, neck and head, and what they wear.
  int in_hair_or_arms = 0;
};

Check CheckPiece(const necklace::Bust& bust, const Mesh& piece) {
  const TriangleMesh soup = SoupOf(piece);
  const necklace::Contact trunk = necklace::MeasureContact(bust.support, soup, 20 * bust.trunk.millimetre);
  const necklace::Contact head = necklace::MeasureContact(bust.head, soup, trunk.clearance);
  return {{head.clearance, trunk.crossing_faces + head.crossing_faces},
          necklace::MeasureContact(bust.loose, soup, 0).crossing_faces};
}

double Millimetres(const Wearer& wearer, double length) { return std::round(1e5 * length / wearer.metre) / 100; }

std::string_view NameOf(necklace::TopSign sign) {
  constexpr std::array kNames = {"cord", "eye", "file", "shape"};
  return kNames[static_cast<int>(sign)];
}

void Warn(const Inputs& inputs, const std::string& piece, const Check& check, JobResult& result) {
  if (check.body.crossing_faces > 0) {
    result.warnings.push_back(absl::StrFormat("%d triangles of the %s cut into %s or what it wears. See sheet.png.",
                                              check.body.crossing_faces, piece, inputs.body_file.name));
  }
  if (check.in_hair_or_arms > 0) {
    result.warnings.push_back(absl::StrFormat("%d triangles of the %s pass through the hair or an arm of %s.",
                                              check.in_hair_or_arms, piece, inputs.body_file.name));
  }
}

void Report(const Inputs& inputs, const necklace::Pendant& item, const necklace::Necklace& fit, const Check& cord,
            const Check& pendant, JobResult& result) {
  constexpr double kMostTilt = 2;  // Millimetres between top and tip.
  const auto mm = [&](double length) { return Millimetres(inputs.wearer, length); };
  const double top = mm(fit.hanging.top_distance), tip = mm(fit.hanging.tip_distance);
  Warn(inputs, "cord", cord, result);
  Warn(inputs, "pendant", pendant, result);
  if (std::abs(top - tip) > kMostTilt) {
    result.warnings.push_back(absl::StrFormat(
        "The pendant does not lie parallel to the chest: its top is %.1f mm from it, and its tip %.1f mm.", top, tip));
  }
  if (item.top_by == necklace::TopSign::kShape) {
    result.warnings.push_back(
        absl::StrFormat("%s has no cord or eye, and does not stand upright along +Y, so it hangs by its narrower end.",
                        inputs.item_file.name));
  }
  const Json json = {{"cord",
                      {{"points", fit.line.points.size()},
                       {"length_mm", mm(fit.line.Length())},
                       {"diameter_mm", mm(2 * fit.cord_radius)},
                       {"clearance_mm", mm(cord.body.clearance)},
                       {"crossing_triangles", cord.body.crossing_faces},
                       {"replaced_triangles", SoupOf(item.own_cord).faces.size()}}},
                     {"pendant",
                      {{"mount", MountJson(inputs.wearer, fit.role, fit.placing)},
                       {"top_by", NameOf(item.top_by)},
                       {"length_mm", mm(fit.pendant_length)},
                       {"clearance_mm", mm(pendant.body.clearance)},
                       {"crossing_triangles", pendant.body.crossing_faces},
                       {"top_distance_mm", top},
                       {"tip_distance_mm", tip},
                       {"swing_degrees", Rounded(Degrees(fit.hanging.swing))}}}};
  AddSection(result, "necklace", json.dump(),
             absl::StrFormat("Necklace: a cord of %.0f mm, %.1f mm clear of the body, and a pendant of %.0f mm, swung "
                             "out by %.0f degrees.",
                             mm(fit.line.Length()), mm(cord.body.clearance), mm(fit.pendant_length),
                             Degrees(fit.hanging.swing)));
}

std::vector<View> ViewsOf(const necklace::Trunk& trunk, const necklace::Necklace& fit) {
  const Vec3 nape = fit.line.points[necklace::kCordPoints / 2];
  const Vec3 tip = fit.line.points[0] - fit.pendant_length * fit.hanging.placing.y, middle = Lerp(nape, tip, 0.5);
  const double span = 1.25 * Distance(nape, tip);
  return {{"necklace, front", middle, trunk.forward, trunk.up, span},
          {"necklace, side", middle, Normalized(trunk.side + 0.3 * trunk.forward + 0.2 * trunk.up), trunk.up, span},
          {"necklace, back", nape, Normalized(0.5 * trunk.up - trunk.forward - 0.5 * trunk.side), trunk.up, span}};
}

}  // namespace

absl::StatusOr<Fitted> NecklaceStep(const Inputs& inputs, std::optional<double> pendant_size, Progress& progress,
                                    JobResult& result) {
  constexpr double kMostCrossing = 0.25;  // Of the cord's triangles. With more, it is in the body and not on it.
  VIX_RETURN_IF_ERROR(progress.Begin("pendant", 0));
  const absl::StatusOr<necklace::Pendant> item = necklace::ReadPendant(ItemOf(inputs.item));
  VIX_RETURN_IF_ERROR(inputs.item_file.Blame(item.status()));

  VIX_RETURN_IF_ERROR(progress.Begin("index", 0));
  const absl::StatusOr<necklace::Bust> bust = necklace::IndexBust(inputs.wearer);
  VIX_RETURN_IF_ERROR(inputs.body_file.Blame(bust.status()));

  VIX_RETURN_IF_ERROR(progress.Begin("necklace", 0));
  if (pendant_size) *pendant_size *= inputs.wearer.metre;
  absl::StatusOr<necklace::Necklace> fit = necklace::FitNecklace(inputs.wearer, *bust, *item, pendant_size);
  VIX_RETURN_IF_ERROR(inputs.body_file.Blame(fit.status()));

  VIX_RETURN_IF_ERROR(progress.Begin("check", 0));
  const Check cord = CheckPiece(*bust, fit->cord), pendant = CheckPiece(*bust, fit->pendant);
  if (cord.body.crossing_faces > kMostCrossing * fit->cord.primitives[0].faces.Count()) {
    return inputs.body_file.Blame(absl::FailedPreconditionError(
        "No way round its neck was found that keeps a cord out of the body. Check its neck and head with --rig."));
  }
  Report(inputs, *item, *fit, cord, pendant, result);

  Fitted fitted{.views = ViewsOf(bust->trunk, *fit)};
  fit->cord.primitives[0].material = CordMaterial(inputs.item, *item, fitted.more_materials);
  fitted.pieces = {std::move(fit->cord), std::move(fit->pendant)};
  return fitted;
}

}  // namespace vix::fit
