// Reading a texture as a viewer does, and writing the values back.
//
//   const TextureLookup lookup(raster, TransferCurve::kSrgb, scene.samplers[texture.sampler], use.transform);
//   moved.At(x, y) = Quantised(lookup.At(old_uv), TransferCurve::kSrgb);
//
// Average several lookups before Quantised(), to antialias in linear light.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "kernel/base/vec.h"
#include "kernel/image/raster.h"
#include "kernel/scene/material.h"

namespace vix {

// How a map's bytes stand for its red, green and blue: sRGB in base colour and emission. Alpha is always linear.
enum class TransferCurve : uint8_t { kLinear, kSrgb };

// From 0 to 1, in linear light. Alpha is not multiplied in.
using LinearRgba = std::array<float, 4>;

LinearRgba Dequantised(const Rgba& pixel, TransferCurve curve);

// The nearest bytes. Values are clamped, and Quantised(Dequantised(pixel)) is the pixel.
Rgba Quantised(const LinearRgba& value, TransferCurve curve);

// A UvTransform as a matrix, from a mesh's coordinates to the image's. With none it changes nothing.
class UvMatrix {
 public:
  explicit UvMatrix(const std::optional<UvTransform>& transform = std::nullopt);

  Vec2 Direction(Vec2 step) const { return step.x * u_ + step.y * v_; }
  Vec2 Point(Vec2 uv) const { return Direction(uv) + offset_; }

 private:
  Vec2 u_{1, 0}, v_{0, 1}, offset_;
};

// Bilinear, unless the sampler magnifies by the nearest texel. The raster must have a pixel, and outlive the lookup.
class TextureLookup {
 public:
  TextureLookup(const Raster& raster, TransferCurve curve, const Sampler& sampler = {},
                const std::optional<UvTransform>& transform = std::nullopt);

  // `uv` is a scene's: (0, 0) is the top left corner of the image. It may be any pair of numbers.
  LinearRgba At(Vec2 uv) const;

  // How many texels a step in the mesh's coordinates goes across and down.
  Vec2 InTexels(Vec2 step) const {
    const Vec2 turned = matrix_.Direction(step);
    return {turned.x * raster_->width, turned.y * raster_->height};
  }

 private:
  const Raster* raster_;
  const float* decoded_;  // For each byte.
  WrapMode wrap_u_, wrap_v_;
  bool nearest_;
  UvMatrix matrix_;
};

}  // namespace vix
