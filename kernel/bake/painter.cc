#include "kernel/bake/painter.h"

#include <algorithm>
#include <bit>
#include <map>
#include <mutex>

#include "absl/container/flat_hash_map.h"
#include "kernel/bake/brush.h"
#include "kernel/bake/occlusion.h"
#include "kernel/base/lanes.h"
#include "kernel/base/parallel.h"
#include "kernel/base/wide.h"
#include "kernel/image/padding.h"

namespace vix::bake {
namespace {

// Texels are painted in squares, whose lines meet the same few faces.
constexpr int kTile = 128, kStrip = 8, kTilesOfTask = 2;
constexpr size_t kMostTexels = 1024;  // In one call of a brush.

// However fine the source, a sheet takes no more samples than this, or five for each texel.
constexpr double kMostSamples = 1 << 26;

template <typename MapsType>
auto ByteMaps(MapsType& maps) {
  return std::array{&maps.colour, &maps.normal, &maps.metallic_roughness, &maps.emission, &maps.occlusion};
}

// Fresh memory is slow to touch, so the maps are made side by side.
Maps Blank(const MapOptions& options) {
  constexpr Rgba kWhite{255, 255, 255, 255};
  constexpr std::array<Rgba, 5> kNeutral{{kWhite, {128, 128, 255, 255}, {255, 255, 0, 255}, {0, 0, 0, 255}, kWhite}};
  const std::array wanted{options.colour || options.alpha, options.normal, options.metallic_roughness, options.emission,
                          options.occlusion};
  const int size = options.resolution, heights = options.displacement ? size : 0;
  Maps maps{.displacement = RasterOf<float>::Filled(heights, heights)};
  const auto fill = [&](int i) {
    if (wanted[i]) *ByteMaps(maps)[i] = Raster::Filled(size, size, kNeutral[i]);
  };
  ParallelFor(wanted.size(), fill, 1);
  return maps;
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

// Marks the texels of a row where the map bends sharply. A steady slope needs no more samples, however steep.
void MarkBends(const Raster& map, const CoverageMask& covered, int y, CoverageMask& edges) {
  using lanes::Bytes;
  using lanes::Shorts;
  constexpr int kSharp = 24;  // A second difference, in bytes.
  constexpr int kTexels = sizeof(Bytes) / sizeof(Rgba);
  const int size = map.width;
  const auto load = [&](int texel) { return __builtin_convertvector(lanes::Load<Bytes>(&map.pixels[texel]), Shorts); };
  for (int x = 1; x < size - 1; x += kTexels) {
    const int first = y * size + std::min(x, size - kTexels);
    for (const int step : {1, size}) {
      const Shorts bend = load(first - step) + load(first + step) - 2 * load(first);
      for (unsigned sharp = lanes::Bits((bend > kSharp) | (bend < -kSharp)); sharp != 0; sharp &= sharp - 1) {
        const int texel = first + std::countr_zero(sharp) / 4;
        if (texel == (y + 1) * size - 1) break;
        edges.pixels[texel] |= covered.pixels[texel - step] & covered.pixels[texel + step];
      }
    }
  }
}

// Those of the `single` texels where some map bends sharply.
CoverageMask Edges(const Maps& maps, const CoverageMask& covered, const CoverageMask& single) {
  const int size = covered.width;
  CoverageMask edges = CoverageMask::Filled(size, size);
  const auto mark_row = [&](int row) {
    for (const Raster* map : ByteMaps(maps)) {
      if (!map->pixels.empty()) RunWide([&] { MarkBends(*map, covered, row + 1, edges); });
    }
    const uint8_t* const once = &single.At(0, row + 1);
    std::transform(once, once + size, &edges.At(0, row + 1), &edges.At(0, row + 1), std::bit_and());
  };
  if (size > 4) ParallelFor(size - 2, mark_row, kTile);
  return edges;
}

// The marked texels of a square, sorted by their owners.
class TexelGroups {
 public:
  explicit TexelGroups(const Canvas& canvas) : canvas_(canvas) {}

  // They are read to and fro in strips, so that those which follow each other are close.
  std::span<const std::vector<Texel>> In(const CoverageMask& marked, int left, int top) {
    group_of_owner_.clear();
    const int right = std::min(left + kTile, marked.width), bottom = std::min(top + kTile, marked.height);
    for (int strip = top; strip < bottom; strip += kStrip) {
      for (int i = 0; i < right - left; ++i) {
        const int x = strip / kStrip % 2 == 0 ? left + i : right - 1 - i;
        for (int y = strip; y < std::min(strip + kStrip, bottom); ++y) {
          if (marked.At(x, y) != 0) GroupOf(canvas_.owners.triangles.At(x, y)).push_back({x, y});
        }
      }
    }
    last_owner_ = kNone;
    return std::span(groups_).first(group_of_owner_.size());
  }

 private:
  std::vector<Texel>& GroupOf(int owner) {
    if (owner == last_owner_) return *last_group_;
    const auto [entry, is_new] = group_of_owner_.try_emplace(owner, group_of_owner_.size());
    if (entry->second == groups_.size()) groups_.emplace_back();
    last_owner_ = owner;
    last_group_ = &groups_[entry->second];
    if (is_new) last_group_->clear();
    return *last_group_;
  }

  const Canvas& canvas_;
  absl::flat_hash_map<int, size_t> group_of_owner_;
  std::vector<std::vector<Texel>> groups_;
  int last_owner_ = kNone;
  std::vector<Texel>* last_group_ = nullptr;
};

// Calls paint(brush, texels) for the marked texels, a few of one owner at a time, and adds up what the brushes saw.
void Sweep(const Canvas& canvas, const CoverageMask& marked, const Brush& clean, Maps& maps,
           absl::FunctionRef<void(Brush&, std::span<const Texel>)> paint) {
  std::mutex mutex;
  const int across = (marked.width + kTile - 1) / kTile;
  ParallelChunks(across * across, kTilesOfTask, [&](int begin, int end) {
    Brush brush = clean;
    TexelGroups groups(canvas);
    for (int tile = begin; tile < end; ++tile) {
      for (const std::span<const Texel> group : groups.In(marked, tile % across * kTile, tile / across * kTile)) {
        for (size_t first = 0; first < group.size(); first += kMostTexels) {
          paint(brush, group.subspan(first, std::min(kMostTexels, group.size() - first)));
        }
      }
    }
    const std::scoped_lock lock(mutex);
    maps.missed_texels += brush.Misses();
    maps.shown_materials.insert(brush.ShownMaterials().begin(), brush.ShownMaterials().end());
  });
}

void Store(std::span<const Dab> dabs, const MapOptions& options, std::span<const Texel> texels, Maps& maps) {
  for (size_t i = 0; i < dabs.size(); ++i) Store(dabs[i], options, texels[i].x, texels[i].y, maps);
}

// Samples each texel at its centre, and all over where the source is finer. Those lose their mark in `single`.
void PaintFirst(Brush& brush, std::span<const Texel> texels, const MapOptions& options, CoverageMask& single,
                Maps& maps) {
  constexpr double kFinestSampledOnce = 2;  // Details in a texel. Bilinear lookup has blurred as much already.
  struct Fine {
    std::vector<Texel> texels;
    std::vector<int> faces;
  };
  std::map<int, Fine> by_samples;
  const std::span<const Dab> dabs = brush.AtCentres(texels);
  for (size_t i = 0; i < texels.size(); ++i) {
    if (dabs[i].details > kFinestSampledOnce) {
      Fine& fine = by_samples[SampleCount(std::min(dabs[i].details, kMostSamples / Square(options.resolution)))];
      fine.texels.push_back(texels[i]);
      fine.faces.push_back(dabs[i].plain_face);
      single.At(texels[i].x, texels[i].y) = 0;
    } else {
      Store(dabs[i], options, texels[i].x, texels[i].y, maps);
    }
  }
  for (const auto& [samples, fine] : by_samples) {
    Store(brush.Means(fine.texels, samples, fine.faces), options, fine.texels, maps);
  }
}

}  // namespace

Maps Paint(const Canvas& canvas, const Projector& projector, const SourceLook& source, const MapOptions& options) {
  Maps maps = Blank(options);
  maps.texels = canvas.owners.inside;
  maps.stacked_texels = canvas.owners.stacked;
  CoverageMask covered = CoverageMask::Filled(options.resolution, options.resolution);
  ParallelChunks(static_cast<int>(covered.pixels.size()), 1 << 16, [&](int begin, int end) {
    const int* const owners = canvas.owners.triangles.pixels.data();
    std::transform(owners + begin, owners + end, &covered.pixels[begin], [](int owner) { return owner != kNone; });
  });

  const Brush clean(canvas, projector, source);
  CoverageMask single = covered;
  Sweep(canvas, covered, clean, maps,
        [&](Brush& brush, std::span<const Texel> texels) { PaintFirst(brush, texels, options, single, maps); });
  Sweep(canvas, Edges(maps, covered, single), clean, maps,
        [&](Brush& brush, std::span<const Texel> texels) { Store(brush.Means(texels, 0), options, texels, maps); });
  if (options.occlusion && options.trace_occlusion) TraceOcclusion(canvas, projector, source, maps.occlusion);

  const IslandPadding padding(covered);
  for (Raster* map : ByteMaps(maps)) {
    if (!map->pixels.empty()) padding.Fill(*map);
  }
  if (options.displacement) padding.Fill(maps.displacement);
  return maps;
}

}  // namespace vix::bake
