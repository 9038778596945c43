#include "kernel/bake/painter.h"

#include <algorithm>
#include <mutex>

#include "kernel/bake/brush.h"
#include "kernel/bake/occlusion.h"
#include "kernel/base/parallel.h"
#include "kernel/image/padding.h"

namespace vix::bake {
namespace {

constexpr int kBlock = 16;  // Texels are painted in squares, whose lines meet the same few faces.

// However fine the source, a sheet takes no more samples than this, or five for each texel.
constexpr double kMostSamples = 1 << 26;

template <typename MapsType>
auto ByteMaps(MapsType& maps) {
  return std::array{&maps.colour, &maps.normal, &maps.metallic_roughness, &maps.emission, &maps.occlusion};
}

Maps Blank(const MapOptions& options) {
  const auto raster = [&](bool wanted, const Rgba& neutral) {
    return wanted ? Raster::Filled(options.resolution, options.resolution, neutral) : Raster();
  };
  constexpr Rgba kWhite{255, 255, 255, 255};
  const int heights = options.displacement ? options.resolution : 0;
  return {.colour = raster(options.colour || options.alpha, kWhite),
          .normal = raster(options.normal, {128, 128, 255, 255}),
          .metallic_roughness = raster(options.metallic_roughness, {255, 255, 0, 255}),
          .emission = raster(options.emission, {0, 0, 0, 255}),
          .occlusion = raster(options.occlusion, kWhite),
          .displacement = RasterOf<float>::Filled(heights, heights)};
}

Rgba NormalBytes(const Vec3& normal, bool green_down) {
  // Flat lies halfway between two bytes. The nudge keeps rounding noise from choosing between them.
  const auto byte = [](double value) { return static_cast<uint8_t>(127.5 * value + 128.01); };
  return {byte(normal.x), byte(green_down ? -normal.y : normal.y), byte(normal.z), 255};
}

void Store(const Dab& dab, const MapOptions& options, int x, int y, Maps& maps) {
  using enum TransferCurve;
  const Look& look = dab.look;
  if (options.colour || options.alpha) {
    LinearRgba colour = options.colour ? look.colour : LinearRgba{1, 1, 1, look.colour[3]};
    if (!options.alpha) colour[3] = 1;
    maps.colour.At(x, y) = Quantised(colour, kSrgb);
  }
  if (options.normal) maps.normal.At(x, y) = NormalBytes(look.normal, options.green_down);
  if (options.metallic_roughness)
    maps.metallic_roughness.At(x, y) = Quantised({1, look.roughness, look.metallic, 1}, kLinear);
  if (options.emission) {
    const auto share = [&](int i) { return static_cast<float>(look.emission[i] / options.emission_scale); };
    maps.emission.At(x, y) = Quantised({share(0), share(1), share(2), 1}, kSrgb);
  }
  if (options.occlusion)
    maps.occlusion.At(x, y) = Quantised({look.occlusion, look.occlusion, look.occlusion, 1}, kLinear);
  if (options.displacement) maps.displacement.At(x, y) = dab.height;
}

// The texels where some map bends sharply. A steady slope needs no more samples, however steep.
CoverageMask Edges(const Maps& maps, const CoverageMask& covered) {
  constexpr int kSharp = 24;  // A second difference, in bytes.
  const int size = covered.width;
  CoverageMask edges = CoverageMask::Filled(size, size);
  for (const Raster* map : ByteMaps(maps)) {
    if (map->pixels.empty()) continue;
    const auto bends = [&](int texel, int step) {
      if (covered.pixels[texel - step] == 0 || covered.pixels[texel + step] == 0) return false;
      const Rgba &before = map->pixels[texel - step], &here = map->pixels[texel], &after = map->pixels[texel + step];
      int most = 0;
      for (int i = 0; i < 4; ++i) most = std::max(most, std::abs(before[i] + after[i] - 2 * here[i]));
      return most > kSharp;
    };
    ParallelFor(
        size - 2,
        [&](int row) {
          for (int texel = (row + 1) * size + 1; texel < (row + 2) * size - 1; ++texel) {
            if (covered.pixels[texel] != 0 && (bends(texel, 1) || bends(texel, size))) edges.pixels[texel] = 1;
          }
        },
        kBlock);
  }
  return edges;
}

// Calls paint(brush, x, y) at each marked texel, and adds up what the brushes saw.
template <typename PaintTexel>
void Sweep(const CoverageMask& marked, const Brush& clean, Maps& maps, const PaintTexel& paint) {
  std::mutex mutex;
  ParallelChunks(marked.height, kBlock, [&](int top, int bottom) {
    Brush brush = clean;
    for (int left = 0; left < marked.width; left += kBlock) {
      for (int y = top; y < bottom; ++y) {
        for (int x = left; x < std::min(left + kBlock, marked.width); ++x) {
          if (marked.At(x, y) != 0) paint(brush, x, y);
        }
      }
    }
    const std::scoped_lock lock(mutex);
    maps.missed_texels += brush.Misses();
    maps.shown_materials.insert(brush.ShownMaterials().begin(), brush.ShownMaterials().end());
  });
}

}  // namespace

Maps Paint(const Canvas& canvas, const Projector& projector, const SourceLook& source, const MapOptions& options) {
  Maps maps = Blank(options);
  maps.texels = canvas.owners.inside;
  maps.stacked_texels = canvas.owners.stacked;
  CoverageMask covered = CoverageMask::Filled(options.resolution, options.resolution);
  std::ranges::transform(canvas.owners.triangles.pixels, covered.pixels.begin(),
                         [](int owner) { return owner != kNone; });

  const Brush clean(canvas, projector, source);
  const double most_samples = kMostSamples / Square(options.resolution);
  CoverageMask single = covered;
  Sweep(covered, clean, maps, [&](Brush& brush, int x, int y) {
    constexpr double kFinestSampledOnce = 2;  // Details in a texel. Bilinear lookup has blurred as much already.
    Dab dab = brush.AtCentre(x, y);
    if (dab.details > kFinestSampledOnce) {
      dab = brush.Mean(x, y, std::min(dab.details, most_samples), dab.plain_face);
      single.At(x, y) = 0;
    }
    Store(dab, options, x, y, maps);
  });
  CoverageMask edges = Edges(maps, covered);
  for (size_t i = 0; i < edges.pixels.size(); ++i) edges.pixels[i] &= single.pixels[i];
  Sweep(edges, clean, maps,
        [&](Brush& brush, int x, int y) { Store(brush.Mean(x, y, 0, kNone), options, x, y, maps); });
  if (options.occlusion && options.trace_occlusion) TraceOcclusion(canvas, projector, source, maps.occlusion);

  const IslandPadding padding(covered);
  for (Raster* map : ByteMaps(maps)) {
    if (!map->pixels.empty()) padding.Fill(*map);
  }
  if (options.displacement) padding.Fill(maps.displacement);
  return maps;
}

}  // namespace vix::bake
