#pragma once

#include <span>

#include "kernel/preview/picture.h"
#include "worker/jobs/fit/steps.h"

namespace vix::fit {

// One fit as it stands in the scene that wears them all.
struct Worn {
  std::vector<int> nodes;
  std::optional<Clip> pose;
  std::vector<View> views;
};

// Three views to a row. What has a pose of its own is shown only in that pose.
Picture DrawFitSheet(const Scene& scene, std::span<const Worn> fits);

}  // namespace vix::fit
