#include "kernel/preview/facet.h"

#include <algorithm>
#include <cmath>

namespace vix {
namespace {

using shading::Lanes;
using shading::LanesOf;
using shading::Unit;

Lanes Loaded(const LinearRgba& value) { return Lanes{value[0], value[1], value[2], value[3]}; }
Lanes Loaded(const std::array<float, 3>& value) { return Lanes{value[0], value[1], value[2], 0}; }

}  // namespace

Facet::Facet(const Stage& stage, int face, const StageSurface& surface, bool vertex_colours,
             std::span<const Vec3> points, const Camera& camera)
    : corners_(&stage.corners[face]), surface_(&surface), vertex_colours_(vertex_colours) {
  const auto [a, b, c] = stage.mesh.faces[face];
  const Vec3 first = points[b] - points[a], second = points[c] - points[a];
  const double area = first.x * second.y - first.y * second.x;
  const auto inverse = static_cast<float>(1 / area);
  origin_ = {points[a].x, points[a].y};
  per_x_ = LanesOf({first.y - second.y, second.y, -first.y}) * inverse;
  per_y_ = LanesOf({second.x - first.x, -second.x, first.x}) * inverse;
  // With y down, a face that is seen from the front turns clockwise.
  const double side = area < 0 ? 1 : -1;
  for (int i = 0; i < 3; ++i) {
    const auto [x, y, z] = (*corners_)[i].normal;
    const Vec3 normal = side * Vec3{x, y, z};
    normals_[i] = LanesOf({Dot(normal, camera.right), Dot(normal, camera.up), Dot(normal, camera.back)});
  }
  ChooseLevels({first.x, -first.y, first.z}, {second.x, -second.y, second.z});
}

void Facet::ChooseLevels(const Vec3& first_side, const Vec3& second_side) {
  const auto uv = [&](int i) { return Vec2{(*corners_)[i].uv[0], (*corners_)[i].uv[1]}; };
  const auto level_of = [&](const StageMap& map) -> const TextureLookup* {
    if (map.empty()) return nullptr;
    const double texels = Cross(map[0].InTexels(uv(1) - uv(0)), map[0].InTexels(uv(2) - uv(0)));
    const double per_pixel = std::abs(texels / Cross(first_side, second_side).z);
    return &map[per_pixel > 1 ? std::min<size_t>(std::ilogb(2 * per_pixel) / 2, map.size() - 1) : 0];
  };
  colour_map_ = level_of(surface_->colour_map);
  metallic_roughness_map_ = level_of(surface_->metallic_roughness_map);
  emission_map_ = level_of(surface_->emission_map);
  normal_map_ = level_of(surface_->normal_map);
  if (normal_map_ == nullptr) return;
  const Vec2 first = normal_map_->InTexels(uv(1) - uv(0)), second = normal_map_->InTexels(uv(2) - uv(0));
  // The back of a face has the reverse of its front's normal, bumps included.
  const double sign = Cross(first, second) * Cross(first_side, second_side).z < 0 ? -1 : 1;
  image_right_ = LanesOf(sign * Normalized(second.y * first_side - first.y * second_side));
  image_up_ = LanesOf(sign * Normalized(second.x * first_side - first.x * second_side));
}

Lanes Facet::WeightsAt(Vec2 point) const {
  const Vec2 offset = point - origin_;
  const Lanes free = Lanes{1, 0, 0, 0} + per_x_ * static_cast<float>(offset.x) + per_y_ * static_cast<float>(offset.y);
  const Lanes weights = free > 0 ? free : Lanes{};
  return weights / (weights[0] + weights[1] + weights[2]);
}

Vec2 Facet::UvAt(Lanes weights) const {
  const auto& [a, b, c] = *corners_;
  return {weights[0] * a.uv[0] + weights[1] * b.uv[0] + weights[2] * c.uv[0],
          weights[0] * a.uv[1] + weights[1] * b.uv[1] + weights[2] * c.uv[1]};
}

Lanes Facet::ColourAt(Lanes weights, Vec2 uv) const {
  const auto& [a, b, c] = *corners_;
  Lanes colour = Loaded(surface_->colour);
  if (vertex_colours_) {
    colour *= weights[0] * Loaded(a.colour) + weights[1] * Loaded(b.colour) + weights[2] * Loaded(c.colour);
  }
  return colour_map_ == nullptr ? colour : colour * Loaded(colour_map_->At(uv));
}

Lanes Facet::Bumped(Lanes normal, Vec2 uv) const {
  const Lanes bump = 2 * Loaded(normal_map_->At(uv)) - 1;
  const Lanes lean = (bump[0] * image_right_ + bump[1] * image_up_) * surface_->normal_strength;
  return Unit(lean + normal * (bump[2] - shading::Dot(lean, normal)));
}

float Facet::AlphaAt(Vec2 point) const {
  const Lanes weights = WeightsAt(point);
  return ColourAt(weights, UvAt(weights))[3];
}

shading::Spot Facet::At(Vec2 point) const {
  const Lanes weights = WeightsAt(point);
  const Vec2 uv = UvAt(weights);
  shading::Spot spot{.normal = Unit(weights[0] * normals_[0] + weights[1] * normals_[1] + weights[2] * normals_[2]),
                     .colour = ColourAt(weights, uv),
                     .emission = Loaded(surface_->emission),
                     .metallic = surface_->metallic,
                     .roughness = surface_->roughness};
  if (normal_map_ != nullptr) spot.normal = Bumped(spot.normal, uv);
  if (emission_map_ != nullptr) spot.emission *= Loaded(emission_map_->At(uv));
  if (metallic_roughness_map_ != nullptr) {
    const LinearRgba texel = metallic_roughness_map_->At(uv);
    spot.roughness *= texel[1];
    spot.metallic *= texel[2];
  }
  return spot;
}

}  // namespace vix
