// The sidecar as its file has it. docs/rig.schema.json describes every field.
#pragma once

#include <span>
#include <string>

#include "worker/jobs/rig/styles.h"
#include "worker/jobs/rig/survey.h"

namespace vix::rig {

// A bone that a runtime turns about its own length, by a share of another's roll.
struct TwistEntry {
  int node = kNone, source = kNone;
  double share = 0;
};

std::string SidecarJson(const Scene& scene, const Survey& survey, const SurfaceStyles& styles,
                        std::span<const TwistEntry> twists = {});

}  // namespace vix::rig
