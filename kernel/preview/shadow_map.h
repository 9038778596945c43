#pragma once

#include <array>
#include <span>
#include <vector>

#include "kernel/preview/shading.h"
#include "kernel/scene/transform.h"

namespace vix {

// Depths as a far light sees them (Williams 1978). Points are in a picture's space, as Camera::Project gives it.
class ShadowMap {
 public:
  // Covers the part of the faces that a picture of that size shows, so a close-up has shadows as sharp as itself.
  // `light` is in the camera's axes.
  ShadowMap(std::span<const Vec3> points, std::span<const std::array<int, 3>> faces, std::span<const int> casters,
            int width, int height, shading::Lanes light);

  // The share of the light that reaches a point whose normal, in the camera's axes, is given.
  float Lit(const Vec3& point, shading::Lanes normal) const;

 private:
  Transform to_map_;
  double texel_ = 1;  // In the picture's pixels.
  int columns_ = 0, rows_ = 0;
  std::vector<float> depths_;
};

}  // namespace vix
