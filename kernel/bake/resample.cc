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
Weights NearestWeights(const Corners& corners, Vec2 point) {
  const Weights weights = WeightsAt(corners, point);
  return bake::Least(weights) >= 0 ? weights : WeightsAt(corners, bake::ClosestOnOutline(corners, point));
}

double Turn(const Corners& corners) { return Cross(corners[1] - corners[0], corners[2] - corners[0]); }

// The mean of what the lookup shows over the texel round `centre`.
LinearRgba MeanOver(const MovedTriangle& triangle, const TextureLookup& lookup, Vec2 centre) {
  const Vec2 old = PointAt(triangle.before, WeightsAt(triangle.after, centre));
  const auto old_texels = [&](Vec2 step) {
    return Length(lookup.InTexels(PointAt(triangle.before, WeightsAt(triangle.after, centre + step)) - old));
  };
  // A lookup is itself a mean over more than one old texel.
  const double span = std::max(old_texels({1, 0}), old_texels({0, 1}));
  const int side = span < kMostSamples ? std::max(1, static_cast<int>(std::lround(span))) : kMostSamples;
  LinearRgba mean{};
  for (int i = 0; i < side * side; ++i) {
    const int column = i % side, row = i / side;
    const Vec2 point = centre + Vec2{column + 0.5, row + 0.5} / side - Vec2{0.5, 0.5};
    const LinearRgba value = lookup.At(PointAt(triangle.before, NearestWeights(triangle.after, point)));
    for (int channel = 0; channel < 4; ++channel) mean[channel] += value[channel] / static_cast<float>(side * side);
  }
  return mean;
}

bool Mirrors(const MovedTriangle& triangle) { return Turn(triangle.before) * Turn(triangle.after) < 0; }

// At each corner, the way that the old u runs in the new layout. Like a mesh's tangents, it is a mean round the vertex.
std::vector<Corners> FormerTangents(std::span<const MovedTriangle> triangles) {
  absl::flat_hash_map<std::tuple<double, double, double, double, bool>, Vec2> sums;
  const auto at = [&](const MovedTriangle& each, int i) -> Vec2& {
    return sums[{each.before[i].x, each.before[i].y, each.after[i].x, each.after[i].y, Mirrors(each)}];
  };
  for (const MovedTriangle& triangle : triangles) {
    if (Turn(triangle.before) == 0) continue;
    const Vec2 along =
        PointAt(triangle.after, WeightsAt(triangle.before, triangle.before[0] + Vec2{1, 0})) - triangle.after[0];
    for (int i = 0; i < 3; ++i) at(triangle, i) += along / Length(along);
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
    for (int x = 0; x < resolution; ++x) {
      const int owner = owners_.At(x, y);
      const TextureLookup* lookup = owner == kNone ? nullptr : lookup_of(triangles_[owner].material);
      if (lookup == nullptr) continue;
      const Vec2 centre{x + 0.5, y + 0.5};
      raster.At(x, y) = finish(MeanOver(triangles_[owner], *lookup, centre), owner, centre);
      covered.At(x, y) = 1;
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
