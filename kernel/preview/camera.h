#pragma once

#include <span>

#include "kernel/base/vec.h"

namespace vix {

// An orthographic view: lengths in a picture can be compared wherever they lie.
struct Camera {
  Vec3 right{1, 0, 0}, up{0, 1, 0}, back{0, 0, 1};  // Unit axes. It looks along -back.
  Vec3 target;                                      // What appears in the middle.
  double pixel_size = 1;                            // In the world's units.
  int width = 1, height = 1;

  // Pixels to the right of and below the top left corner, and toward the viewer.
  Vec3 Project(const Vec3& point) const {
    const Vec3 offset = (point - target) / pixel_size;
    return {0.5 * width + Dot(offset, right), 0.5 * height - Dot(offset, up), Dot(offset, back)};
  }
};

// In degrees, for a model with Y up. At (0, 0) it is seen from +Z, which is its front in glTF.
struct Viewpoint {
  double azimuth = 35;  // Toward +X.
  double elevation = 20;
};

// The camera that shows all the points as large as a small margin allows.
Camera Frame(std::span<const Vec3> points, const Viewpoint& viewpoint, int width, int height);

}  // namespace vix
