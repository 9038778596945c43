#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "absl/strings/str_format.h"
#include "kernel/fit/item.h"
#include "kernel/fit/ring/ring.h"
#include "worker/jobs/fit/mount_json.h"
#include "worker/jobs/fit/steps.h"
#include "worker/jobs/report_numbers.h"
#include "worker/jobs/section.h"

namespace vix::fit {
namespace {

using Json = nlohmann::ordered_json;

constexpr double kLeastGap = 0.5, kMostGap = 1.5;  // In millimetres.
constexpr std::array kFingerNames = {"thumb", "index finger", "middle finger", "ring finger", "little finger"};
constexpr std::array kGapNames = {"left", "back", "right", "palm"};  // Looking along the finger, its back upward.

double Hundredths(double millimetres) { return 0 + std::round(millimetres * 100) / 100; }

void WarnOfLosses(const FittedRing& ring, const std::string& finger, std::vector<std::string>& warnings) {
  if (ring.width_kept < 0.95) {
    warnings.push_back(
        absl::StrFormat("The ring's band was narrowed to %.0f%% of its width, to fit the free part of the %s.",
                        100 * ring.width_kept, finger));
  }
  if (ring.cut_away > 0) {
    warnings.push_back(absl::StrFormat(
        "The %s touches its neighbour or the hand wherever a ring could sit, so the band is open there: %.1f%% of the "
        "ring's surface was cut away. Fit it in a pose that spreads the fingers to keep it whole.",
        finger, 100 * ring.cut_away));
  } else if (ring.thickness_kept < 0.95) {
    warnings.push_back(
        absl::StrFormat("The ring's band was thinned to %.0f%% of its thickness where it passes what is beside the %s.",
                        100 * ring.thickness_kept, finger));
  }
  if (ring.stone_kept < 1) {
    warnings.push_back(
        absl::StrFormat("The ring's stones were made %.0f%% of their size, to clear what is beside the %s.",
                        100 * ring.stone_kept, finger));
  }
  for (size_t side = 0; side < ring.gaps.size(); ++side) {
    const std::optional<double> gap = ring.gaps[side];
    if (!gap || (*gap >= kLeastGap && *gap <= kMostGap)) continue;
    warnings.push_back(absl::StrFormat(
        "The ring's gap on the %s side of the %s is %.2f mm, outside %g to %g mm: %s.", kGapNames[side], finger, *gap,
        kLeastGap, kMostGap, *gap < kLeastGap ? "there is no room for more" : "the finger is hollow or uneven there"));
  }
}

Json ReportOf(const Wearer& wearer, const FittedRing& ring) {
  Json gaps;
  for (size_t side = 0; side < ring.gaps.size(); ++side) {
    const std::optional<double> gap = ring.gaps[side];
    gaps[kGapNames[side]] = gap ? Json(Hundredths(*gap)) : Json();
  }
  return {{"mount", MountJson(wearer, ring.role, ring.placing)},
          {"place", Rounded(ring.place)},
          {"section_mm", {{"width", Hundredths(ring.section.x)}, {"depth", Hundredths(ring.section.y)}}},
          {"offset_from_bone_mm", {{"left", Hundredths(ring.offset.x)}, {"back", Hundredths(ring.offset.y)}}},
          {"gaps_mm", gaps},
          {"least_clearance_mm", Hundredths(ring.clearance)},
          {"stones", ring.heads},
          {"kept",
           {{"width", Rounded(ring.width_kept)},
            {"thickness", Rounded(ring.thickness_kept)},
            {"stone_size", Rounded(ring.stone_kept)},
            {"surface", Rounded(1 - ring.cut_away)}}}};
}

std::vector<View> ViewsOf(const FittedRing& ring) {
  const Transform& frame = ring.frame;
  const Vec3 left = Normalized(frame.x), back = Normalized(frame.y), along = Normalized(frame.z);
  const double reach = ring.reach * Length(frame.x);
  return {{"ring, from the back of the hand", frame.origin, Normalized(back + 0.45 * along + 0.3 * left), along,
           4 * reach, 3 * reach},
          {"ring, along the finger", frame.origin, along, back, 2.8 * reach, 0.5 * reach},
          {"ring, from the palm", frame.origin, Normalized(0.3 * left - back), along, 4 * reach, 3 * reach}};
}

}  // namespace

absl::StatusOr<Fitted> RingStep(const Inputs& inputs, v1::RingFinger finger, JobResult& result) {
  const size_t number = finger - v1::RING_FINGER_LEFT_THUMB, digit = number % rig::kFingers.size();
  const rig::Side side = rig::kSides[number / rig::kFingers.size()];
  const std::string name = absl::StrFormat("%s %s", side == rig::Side::kLeft ? "left" : "right", kFingerNames[digit]);

  absl::StatusOr<FittedRing> ring = FitRing(inputs.wearer, ItemOf(inputs.item), side, rig::kFingers[digit]);
  if (absl::IsInvalidArgument(ring.status())) {
    return absl::InvalidArgumentError(
        absl::StrFormat("%s is not a ring: %s.", inputs.item_file.name, ring.status().message()));
  }
  if (!ring.ok()) {
    return absl::Status(
        ring.status().code(),
        absl::StrFormat("%s can't wear a ring on the %s: %s. Choose another --finger, or correct its bones with --rig.",
                        inputs.body_file.name, name, ring.status().message()));
  }

  WarnOfLosses(*ring, name, result.warnings);
  AddSection(result, "ring", ReportOf(inputs.wearer, *ring).dump(-1, ' ', false, Json::error_handler_t::replace),
             absl::StrFormat("Ring on the %s, which is %.1f by %.1f mm there; least clearance %.2f mm.", name,
                             ring->section.x, ring->section.y, ring->clearance));
  Fitted fitted{.views = ViewsOf(*ring)};
  fitted.pieces.push_back(std::move(ring->mesh));
  return fitted;
}

}  // namespace vix::fit
