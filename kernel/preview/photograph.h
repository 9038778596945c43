// Draws a stage with its materials, lights and shadows. The same input gives the same pixels at any thread count.
#pragma once

#include <optional>
#include <vector>

#include "kernel/preview/camera.h"
#include "kernel/preview/picture.h"
#include "kernel/preview/shading.h"
#include "kernel/preview/stage.h"

namespace vix {

struct SurfaceOverride {
  bool hidden = false;
  std::optional<Vec3> colour;  // Linear. Plain paint on both sides, in place of the material.
};

struct Shot {
  Lighting lighting = Lighting::kDaylight;
  std::optional<Vec3> background;  // Linear. If unset, one that suits the lighting.
  bool shadows = true;
  // Only what lies at most this far in front of the camera's target and behind it is drawn, in the world's units.
  double in_front = kInfinity, behind = kInfinity;
  std::vector<SurfaceOverride> overrides;  // For the stage's first surfaces, or all, or none.
};

// Each pixel has four samples of coverage. A blended material covers as many of them as its alpha says.
Picture Photograph(const Stage& stage, const Camera& camera, const Shot& shot = {});

// Looks at `target` from the direction `back`, and shows `span` of the world's units across the shorter side. `up` need
// only be roughly up.
Camera CloseUp(const Vec3& target, const Vec3& back, const Vec3& up, double span, int width, int height);

}  // namespace vix
