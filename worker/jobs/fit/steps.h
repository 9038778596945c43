// The three fits. Each adds its section to the job's report, and its warnings. A failure's message is whole, and names
// the body's file or the item's.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kernel/fit/wearer.h"
#include "vix/v1/settings.pb.h"
#include "worker/jobs/job.h"

namespace vix::fit {

struct Inputs {
  const Wearer& wearer;
  const InputFile& body_file;
  const Scene& item;  // As it was read.
  const InputFile& item_file;
};

// One panel of the sheet, as CloseUp() takes it.
struct View {
  std::string title;
  Vec3 target, back, up;
  double span = 1;
  double in_front = kInfinity;  // What lies further than this before the target is cut away.
};

struct Fitted {
  // Worn meshes, as kernel/rig/wear.h has them, each named as its file is to be: "ring". Their materials are the
  // item's, and then those of `more_materials`.
  std::vector<Mesh> pieces;
  std::vector<Material> more_materials;
  std::optional<Clip> pose;  // From rest. The views show it.
  std::vector<View> views;
};

absl::StatusOr<Fitted> RingStep(const Inputs& inputs, v1::RingFinger finger, JobResult& result);

// `pendant_size` is in metres. The stages are "pendant", "index", "necklace" and "check".
absl::StatusOr<Fitted> NecklaceStep(const Inputs& inputs, std::optional<double> pendant_size, Progress& progress,
                                    JobResult& result);

absl::StatusOr<Fitted> WeaponStep(const Inputs& inputs, const v1::WeaponSettings& settings, JobResult& result);

}  // namespace vix::fit
