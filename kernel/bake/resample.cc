#include "kernel/bake/resample.h"

#include <algorithm>

#include "absl/container/flat_hash_map.h"
#include "kernel/bake/texel_owners.h"
#include "kernel/base/parallel.h"

namespace vix {
namespace {

using bake::Weights;
using bake::WeightsAt;
using Corners = bake::FlatTriangle;

constexpr int kMostSamples = 6;  // Along each side of a texel.

Vec2 PointAt(const Corners& corners, const Weights& weights) {
  return weights[0] * corners[0] + weights[1] * corners[1] + weights[2] * corners[2];
}

// The weights of the triangle's point that is nearest to `point`.
inline Weights NearestWeights(const Corners& corners, Vec2 point) {
  const Weights weights = WeightsAt(corners, point);
  return bake::Least(weights) >= 0 ? weights : WeightsAt(corners, bake::ClosestOnOutline(corners, point));
}

double Turn(const Corners& corners) { return Cross(corners[1] - corners[0], corners[2] - corners[0]); }

// Takes the mean of what a lookup shows over the texels of one triangle.
class TexelMeans {
 public:
  TexelMeans(const MovedTriangle& triangle, const TextureLookup& lookup) : triangle_(&triangle), lookup_(&lookup) {
    const auto old_texels = [&](Vec2 step) {
      const Vec2 old = PointAt(triangle.before, WeightsAt(triangle.after, triangle.after[0] + step));
      return Length(lookup.InTexels(old - triangle.before[0]));
    };
    // A lookup is itself a mean over more than one old texel.
    const double span = std::max(old_texels({1, 0}), old_texels({0, 1}));
    side_ = span < kMostSamples ? std::max(1, static_cast<int>(std::lround(span))) : kMostSamples;
  }

  LinearRgba Around(Vec2 centre) const {
    if (side_ == 1) return At(centre);
    LinearRgba mean{};
    const float share = 1 / static_cast<float>(side_ * side_);
    for (int row = 0; row < side_; ++row) {
      for (int column = 0; column < side_; ++column) {
        const LinearRgba value = At(centre + Vec2{column + 0.5, row + 0.5} / side_ - Vec2{0.5, 0.5});
        for (int channel = 0; channel < 4; ++channel) mean[channel] += share * value[channel];
      }
    }
    return mean;
  }

 private:
  LinearRgba At(Vec2 point) const {
    return lookup_->At(PointAt(triangle_->before, NearestWeights(triangle_->after, point)));
  }

  const MovedTriangle* triangle_;
  const TextureLookup* lookup_;
  int side_;
};

bool Mirrors(const MovedTriangle& triangle) { return Turn(triangle.before) * Turn(triangle.after) < 0; }

// The way that the old u runs on the surface: along the new u, and square to that on the side of the new v. Where an
// island is sheared or stretched, that is not the angle between them in the layout.
Vec2 FormerTangent(const MovedTriangle& triangle) {
  const auto on_surface = [&](const Corners& corners, Vec2 step) {
    const Weights weights = WeightsAt(corners, corners[0] + step);
    return weights[1] * (triangle.positions[1] - triangle.positions[0]) +
           weights[2] * (triangle.positions[2] - triangle.positions[0]);
  };
  const Vec3 old_u = Normalized(on_surface(triangle.before, {1, 0})),
             u = Normalized(on_surface(triangle.after, {1, 0}));
  const Vec3 v = on_surface(triangle.after, {0, 1});
  return {Dot(old_u, u), Dot(old_u, Normalized(v - Dot(v, u) * u))};
}

// The same at each corner. Like a mesh's tangents, it is a mean round the vertex.
std::vector<Corners> FormerTangents(std::span<const MovedTriangle> triangles) {
  absl::flat_hash_map<std::tuple<double, double, double, double, bool>, Vec2> sums;
  const auto at = [&](const MovedTriangle& each, int i) -> Vec2& {
    return sums[{each.before[i].x, each.before[i].y, each.after[i].x, each.after[i].y, Mirrors(each)}];
  };
  for (const MovedTriangle& triangle : triangles) {
    if (Turn(triangle.before) == 0) continue;
    const Vec2 along = FormerTangent(triangle);
    for (int i = 0; i < 3; ++i) at(triangle, i) += along;
  }
  std::vector<Corners> tangents;
  tangents.reserve(triangles.size());
  for (const MovedTriangle& triangle : triangles) {
    Corners& corners = tangents.emplace_back();
    for (int i = 0; i < 3; ++i) {
      const Vec2 sum = at(triangle, i);
      corners[i] = sum == Vec2() ? Vec2{1, 0} : sum / Length(sum);
    }
  }
  return tangents;
}

}  // namespace

Resampler::Resampler(std::vector<MovedTriangle> triangles, int resolution) : triangles_(std::move(triangles)) {
  std::vector<Corners> outlines;
  for (MovedTriangle& triangle : triangles_) {
    for (Vec2& corner : triangle.after) corner = resolution * corner;
    // Faces of one flat colour often share a point, or a line, of a palette. They need a texel too.
    if (Turn(triangle.after) == 0) {
      triangle.after = {triangle.after[0], triangle.after[0] + Vec2{0.1, 0}, triangle.after[0] + Vec2{0, 0.1}};
      triangle.before.fill(triangle.before[0]);
    }
    outlines.push_back(triangle.after);
  }
  owners_ = bake::FindOwners(outlines, resolution).triangles;
}

template <typename Finish>
Raster Resampler::DrawWith(LookupOfMaterial lookup_of, const Finish& finish) const {
  const int resolution = owners_.width;
  auto raster = Raster::Filled(resolution, resolution, {255, 255, 255, 255});
  auto covered = CoverageMask::Filled(resolution, resolution);
  const auto draw_row = [&](int y) {
    std::vector<LinearRgba> values(resolution);
    for (int x = 0, end = 0; x < resolution; x = end) {
      const int owner = owners_.At(x, y);
      while (end < resolution && owners_.At(end, y) == owner) ++end;
      const TextureLookup* lookup = owner == kNone ? nullptr : lookup_of(triangles_[owner].material);
      if (lookup == nullptr) continue;
      const TexelMeans means(triangles_[owner], *lookup);
      for (int i = x; i < end; ++i) values[i] = means.Around({i + 0.5, y + 0.5});
      for (int i = x; i < end; ++i) raster.At(i, y) = finish(values[i], owner, Vec2{i + 0.5, y + 0.5});
      std::fill_n(&covered.At(x, y), end - x, 1);
    }
  };
  ParallelFor(resolution, draw_row, 8);
  IslandPadding(covered).Fill(raster);
  return raster;
}

Raster Resampler::Draw(LookupOfMaterial lookup, TransferCurve curve) const {
  return DrawWith(lookup, [&](const LinearRgba& value, int, Vec2) { return Quantised(value, curve); });
}

Raster Resampler::DrawNormals(LookupOfMaterial lookup, absl::FunctionRef<bool(int)> green_down) const {
  const std::vector<Corners> tangents = FormerTangents(triangles_);
  return DrawWith(lookup, [&](LinearRgba value, int owner, Vec2 centre) {
    const Vec2 down = PointAt(tangents[owner], NearestWeights(triangles_[owner].after, centre));
    // This works with y up the image, and v points down.
    const double green = green_down(triangles_[owner].material) ? -1 : 1;
    const Vec2 tangent = down == Vec2() ? Vec2{1, 0} : Vec2{down.x, -down.y} / Length(down);
    const Vec2 bitangent = (Mirrors(triangles_[owner]) ? -1 : 1) * Vec2{-tangent.y, tangent.x};
    const Vec2 turned = (value[0] - 0.5) * tangent + green * (value[1] - 0.5) * bitangent;
    value[0] = static_cast<float>(turned.x + 0.5);
    value[1] = static_cast<float>(green * turned.y + 0.5);
    return Quantised(value, TransferCurve::kLinear);
  });
}

}  // namespace vix
