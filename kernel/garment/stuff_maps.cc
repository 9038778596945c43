#include "kernel/garment/stuff_maps.h"

#include <algorithm>

#include "absl/functional/function_ref.h"
#include "kernel/base/easing.h"
#include "kernel/base/portable_math.h"
#include "kernel/base/random.h"
#include "kernel/garment/coordinates.h"

namespace vix::garment {
namespace {

constexpr int kFabricSize = 256, kDentSize = 128;
constexpr int kStitchTexels = 8;  // From one stitch to the next, which makes 12 mm.
constexpr double kStitchLine = kHemEdge + 0.68 * (kHemSeam - kHemEdge), kThread = 0.013;  // Along v.

// 1 at 0, and nothing from 1 away.
double Bump(double x) { return Ease(1 - std::abs(x)); }

// Gradient noise (Perlin 2002) that repeats over the unit square.
class TiledNoise {
 public:
  TiledNoise(int columns, int rows, uint64_t seed) : slopes_(RasterOf<Vec2>::Filled(columns, rows)) {
    Random random(seed);
    for (Vec2& slope : slopes_.pixels) slope = {random.Uniform(-1, 1), random.Uniform(-1, 1)};
  }

  double At(Vec2 uv) const {
    const Vec2 place{(uv.x - std::floor(uv.x)) * slopes_.width, (uv.y - std::floor(uv.y)) * slopes_.height};
    const int x = static_cast<int>(place.x), y = static_cast<int>(place.y);
    const Vec2 within{place.x - x, place.y - y};
    const auto fade = [](double t) { return t * t * t * (10 + t * (6 * t - 15)); };
    double sum = 0;
    for (const int down : {0, 1}) {
      for (const int across : {0, 1}) {
        const Vec2 offset{within.x - across, within.y - down};
        sum += fade(1 - std::abs(offset.x)) * fade(1 - std::abs(offset.y)) *
               Dot(slopes_.At((x + across) % slopes_.width, (y + down) % slopes_.height), offset);
      }
    }
    return sum;
  }

 private:
  RasterOf<Vec2> slopes_;
};

// `height` is in metres, and the square measures `extent` on the stuff.
Raster NormalsOf(int size, Vec2 extent, absl::FunctionRef<double(Vec2 uv)> height) {
  auto heights = RasterOf<double>::Filled(size, size);
  for (int y = 0; y < size; ++y) {
    for (int x = 0; x < size; ++x) heights.At(x, y) = height(Vec2{x + 0.5, y + 0.5} / size);
  }
  const auto at = [&](int x, int y) { return heights.At((x + size) % size, (y + size) % size); };
  Raster map = Raster::Filled(size, size, {0, 0, 0, 255});
  for (int y = 0; y < size; ++y) {
    for (int x = 0; x < size; ++x) {
      const Vec3 normal = Normalized(
          Vec3{(at(x - 1, y) - at(x + 1, y)) / extent.x, (at(x, y + 1) - at(x, y - 1)) / extent.y, 2.0 / size});
      for (const int axis : {0, 1, 2})
        map.At(x, y)[axis] = static_cast<uint8_t>(std::lround(127.5 * (1 + normal[axis])));
    }
  }
  return map;
}

}  // namespace

Raster StitchColours() {
  Raster map = Raster::Filled(kFabricSize, kFabricSize);
  for (int y = 0; y < kFabricSize; ++y) {
    const double off = (y + 0.5) / kFabricSize - kStitchLine, line = std::min(1.0, 2 * Bump(off / (1.4 * kThread)));
    for (int x = 0; x < kFabricSize; ++x) {
      const auto grey = static_cast<uint8_t>(255 - line * (x % kStitchTexels < 5 ? 115 : 15));
      map.At(x, y) = {grey, grey, grey, 255};
    }
  }
  return map;
}

Raster FoldNormals() {
  const TiledNoise sway(2, 5, 1), broad(4, 3, 2), narrow(9, 5, 3), gathering(3, 4, 4);
  return NormalsOf(kFabricSize, {kMapRepeat, kClothLength / (kClothBottom - kClothTop)}, [&](Vec2 uv) {
    // The hem's rows are far closer on the cloth than the others, so its heights are drawn that much larger.
    const double seam = -0.008 * Bump((uv.y - kStitchLine) / (2.5 * kThread));
    const double cloth = Bump(std::max({0.0, (kClothTop - uv.y) / 0.07, (uv.y - kClothBottom) / (1 - kClothBottom)}));
    const Vec2 swayed{uv.x + 0.11 * sway.At(uv), uv.y};
    return seam + cloth * (0.026 * broad.At(swayed) + 0.015 * (0.7 + gathering.At(uv)) * narrow.At(swayed));
  });
}

Raster DentNormals() {
  const TiledNoise broad(7, 9, 5), fine(23, 29, 6);
  return NormalsOf(kDentSize, {kMapRepeat, kMapRepeat},
                   [&](Vec2 uv) { return 0.0022 * broad.At(uv) + 0.0005 * fine.At(uv); });
}

}  // namespace vix::garment
