#include "kernel/preview/photograph.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "kernel/base/parallel.h"
#include "kernel/preview/facet.h"
#include "kernel/preview/scanline.h"
#include "kernel/preview/shadow_map.h"

namespace vix {
namespace {

using shading::Integers;
using shading::Lanes;

// A pixel's samples lie on a turned grid: one in each of four rows, at these places across it.
constexpr int kSamples = 4;
constexpr std::array<double, kSamples> kAcross = {0.375, 0.875, 0.125, 0.625};
constexpr int kBandHeight = 16;  // Pixels. A band's samples stay in the cache, and bands are drawn in parallel.

struct Sample {
  float depth;
  int face;
};

// The samples of one band, row by row. Each row has room at its end, so that four can be written from any column.
struct Band {
  int top, stride;
  std::vector<float> depths;
  std::vector<int> faces;
};

class Exposure {
 public:
  Exposure(const Stage& stage, const Camera& camera, const Shot& shot)
      : stage_(stage),
        camera_(camera),
        lights_(shading::LightsOf(shot.lighting)),
        background_(shot.background ? shading::LanesOf(*shot.background) : lights_.backdrop),
        nearest_(shot.in_front / camera.pixel_size),
        farthest_(-shot.behind / camera.pixel_size),
        overrides_(shot.overrides),
        bands_((camera.height + kBandHeight - 1) / kBandHeight) {
    overrides_.resize(stage.surfaces.size());
    for (const SurfaceOverride& change : overrides_) {
      const Lanes paint = shading::LanesOf(change.colour.value_or(Vec3()));
      paints_.push_back({.colour = {paint[0], paint[1], paint[2], 1}, .roughness = 0.7F, .double_sided = true});
    }
    points_.reserve(stage.mesh.positions.size());
    for (const Vec3& position : stage.mesh.positions) points_.push_back(camera.Project(position));
    const std::vector<int> casters = SortFaces();
    if (shot.shadows) shadows_.emplace(points_, stage.mesh.faces, casters, camera.width, camera.height, lights_.key);
  }

  Picture Develop() const {
    Picture picture = BlankPicture(camera_.width, camera_.height, shading::Encoded(background_));
    ParallelFor(bands_.size(), [&](int band) { DrawBand(band, picture); }, 1);
    return picture;
  }

 private:
  struct KnownAlpha {
    int face = kNone, y = 0;
    float alpha = 0;
  };

  // The last face that was shaded, since the next pixel is likely to show it too.
  struct Recent {
    int face = kNone;
    std::optional<Facet> facet;
  };

  const StageSurface& SurfaceOf(int face) const {
    const int surface = stage_.mesh.Region(face);
    return overrides_[surface].colour ? paints_[surface] : stage_.surfaces[surface];
  }

  Facet FacetOf(int face) const {
    return {stage_, face, SurfaceOf(face), !overrides_[stage_.mesh.Region(face)].colour, points_, camera_};
  }

  // Puts each face in the bands that it may show in, and returns those that cast shadows.
  std::vector<int> SortFaces() {
    std::vector<int> casters;
    casters.reserve(stage_.mesh.faces.size());
    for (int face = 0; face < stage_.mesh.faces.size(); ++face) {
      if (overrides_[stage_.mesh.Region(face)].hidden) continue;
      const auto [i, j, k] = stage_.mesh.faces[face];
      const Vec3 &a = points_[i], &b = points_[j], &c = points_[k];
      const Vec3 low = Min(Min(a, b), c), high = Max(Max(a, b), c);
      const double area = Cross(b - a, c - a).z;
      if (low.z > nearest_ || high.z < farthest_ || !std::isfinite(area)) continue;
      const StageSurface& surface = SurfaceOf(face);
      // The map knows no alpha, and a card would cast the shadow of its whole sheet.
      if (surface.alpha_mode == AlphaMode::kOpaque || IsSolid(face)) casters.push_back(face);
      if (high.x < 0 || low.x > camera_.width || (area >= 0 && !surface.double_sided)) continue;
      const int count = static_cast<int>(bands_.size()), end = CeilingWithin(high.y / kBandHeight, 0, count);
      for (int band = CeilingWithin(low.y / kBandHeight - 1, 0, count); band < end; ++band)
        bands_[band].push_back(face);
    }
    return casters;
  }

  // At its middle.
  bool IsSolid(int face) const {
    const StageSurface& surface = SurfaceOf(face);
    const auto& [a, b, c] = stage_.corners[face];
    const Vec2 uv = Vec2{a.uv[0] + b.uv[0] + c.uv[0], a.uv[1] + b.uv[1] + c.uv[1]} / 3;
    return surface.colour[3] * (surface.colour_map.empty() ? 1 : surface.colour_map[0].At(uv)[3]) > 0.9F;
  }

  // Calls `fill` as ScanTriangle does, with rows that count from the top of the band.
  template <typename Fill>
  void Scan(int face, const Band& band, const Fill& fill) const {
    std::array<Vec3, 3> corners;
    for (int i = 0; i < 3; ++i) {
      const Vec3& point = points_[stage_.mesh.faces[face][i]];
      corners[i] = {point.x, kSamples * (point.y - band.top) - 0.5, point.z};
    }
    const auto shift = [](unsigned row) { return kAcross[row % kSamples]; };
    ScanTriangle(corners.data(), &corners[1], &corners[2], 0, kSamples * kBandHeight, camera_.width, shift, fill);
  }

  // Four samples at a time: most spans are no longer, so the loop's branch is rarely mispredicted.
  void Cover(int face, Band& band) const {
    const auto nearest = static_cast<float>(nearest_);
    float* const depths = band.depths.data();
    int* const faces = band.faces.data();
    Scan(face, band, [=, stride = band.stride](int row, int begin, int end, double depth, double step) {
      Lanes own = static_cast<float>(depth) + static_cast<float>(step) * shading::kLaneSteps;
      int at = row * stride + begin;
      const int stop = row * stride + end;
      do {
        const auto old = shading::LoadFour<Lanes>(depths + at);
        const Integers wins = (own > old) & (own <= nearest) & (shading::kLaneNumbers < stop - at);
        shading::StoreFour(wins ? own : old, depths + at);
        shading::StoreFour(wins ? Integers{} + face : shading::LoadFour<Integers>(faces + at), faces + at);
        own += static_cast<float>(4 * step);
        at += 4;
      } while (at < stop);
    });
  }

  // `alphas` keeps each column's last lookup, by face and pixel row, since one serves all of a pixel's samples.
  void CoverWithHoles(int face, Band& band, std::span<KnownAlpha> alphas) const {
    const Facet facet = FacetOf(face);
    const StageSurface& surface = SurfaceOf(face);
    Scan(face, band, [&](int row, int begin, int end, double depth, double step) {
      const int y = band.top + row / kSamples;
      const double least = surface.alpha_mode == AlphaMode::kMask ? surface.alpha_cutoff : kAcross[row % kSamples];
      for (int x = begin, at = row * band.stride + begin; x < end; ++x, ++at, depth += step) {
        if (depth <= band.depths[at] || depth > nearest_) continue;
        if (alphas[x].face != face || alphas[x].y != y) alphas[x] = {face, y, facet.AlphaAt({x + 0.5, y + 0.5})};
        if (alphas[x].alpha < least) continue;
        band.depths[at] = static_cast<float>(depth);
        band.faces[at] = face;
      }
    });
  }

  // Whether one shading serves both: they lie on one smooth stretch of a surface.
  bool AreAlike(const Sample& a, const Sample& b) const {
    constexpr float kStep = 3, kCrease = 0.7F;
    if (a.face == b.face) return true;
    if (a.face == kNone || b.face == kNone || std::abs(a.depth - b.depth) > kStep) return false;
    const auto &one = stage_.corners[a.face][0].normal, &other = stage_.corners[b.face][0].normal;
    return stage_.mesh.Region(a.face) == stage_.mesh.Region(b.face) &&
           one[0] * other[0] + one[1] * other[1] + one[2] * other[2] > kCrease;
  }

  Lanes ColourOf(const Sample& sample, int x, int y, int place, Recent& recent) const {
    if (sample.face == kNone) return background_;
    if (recent.face != sample.face) {
      recent.face = sample.face;
      recent.facet.emplace(FacetOf(sample.face));
    }
    const shading::Spot spot = recent.facet->At({x + 0.5, y + 0.5});
    const Vec3 point{x + kAcross[place], y + (place + 0.5) / kSamples, sample.depth};
    return shading::Shade(lights_, spot, shadows_ ? shadows_->Lit(point, spot.normal) : 1);
  }

  Ink PixelOf(const std::array<Sample, kSamples>& samples, int x, int y, Recent& recent) const {
    if (std::ranges::all_of(samples, [&](const Sample& sample) { return sample.face == samples[0].face; })) {
      return shading::Encoded(ColourOf(samples[0], x, y, 0, recent));
    }
    std::array<Lanes, kSamples> colours;
    for (int i = 0; i < kSamples; ++i) {
      int alike = 0;
      while (alike < i && !AreAlike(samples[alike], samples[i])) ++alike;
      colours[i] = alike < i ? colours[alike] : ColourOf(samples[i], x, y, i, recent);
    }
    return shading::Encoded((colours[0] + colours[1] + colours[2] + colours[3]) * (1.0F / kSamples));
  }

  Band CoveredBand(int number) const {
    const int stride = camera_.width + 4;
    const auto floor = static_cast<float>(std::max<double>(farthest_, std::numeric_limits<float>::lowest()));
    const size_t count = static_cast<size_t>(stride) * kBandHeight * kSamples;
    Band band{number * kBandHeight, stride, std::vector<float>(count, floor), std::vector<int>(count, kNone)};
    for (const int face : bands_[number]) {
      if (SurfaceOf(face).alpha_mode == AlphaMode::kOpaque) Cover(face, band);
    }
    // These come last, when much of them is already hidden.
    std::vector<KnownAlpha> alphas(camera_.width);
    for (const int face : bands_[number]) {
      if (SurfaceOf(face).alpha_mode != AlphaMode::kOpaque) CoverWithHoles(face, band, alphas);
    }
    return band;
  }

  void DrawBand(int number, Picture& picture) const {
    if (bands_[number].empty()) return;
    const Band band = CoveredBand(number);
    const int stride = band.stride;
    Recent recent;
    for (int y = band.top; y < std::min(band.top + kBandHeight, camera_.height); ++y) {
      for (int x = 0, at = (y - band.top) * kSamples * stride; x < camera_.width; ++x, ++at) {
        const auto sample = [&](int i) { return Sample{band.depths[at + i * stride], band.faces[at + i * stride]}; };
        if ((sample(0).face & sample(1).face & sample(2).face & sample(3).face) == kNone) continue;
        picture.pixels[static_cast<size_t>(y) * camera_.width + x] =
            PixelOf({sample(0), sample(1), sample(2), sample(3)}, x, y, recent);
      }
    }
  }

  const Stage& stage_;
  const Camera& camera_;
  shading::Lights lights_;
  Lanes background_;
  double nearest_, farthest_;               // Depths, in pixels.
  std::vector<SurfaceOverride> overrides_;  // For each surface, as are the paints.
  std::vector<StageSurface> paints_;
  std::vector<Vec3> points_;
  std::vector<std::vector<int>> bands_;
  std::optional<ShadowMap> shadows_;
};

}  // namespace

Picture Photograph(const Stage& stage, const Camera& camera, const Shot& shot) {
  return Exposure(stage, camera, shot).Develop();
}

Camera CloseUp(const Vec3& target, const Vec3& back, const Vec3& up, double span, int width, int height) {
  Camera camera{.back = Normalized(back), .target = target, .width = width, .height = height};
  const Vec3 right = Cross(up, camera.back);
  camera.right = Length(right) > 1e-6 * Length(up) ? Normalized(right) : Perpendicular(camera.back);
  camera.up = Cross(camera.back, camera.right);
  if (span > 0) camera.pixel_size = span / std::min(width, height);
  return camera;
}

}  // namespace vix
