#include "kernel/image/sampling.h"

#include <algorithm>
#include <cmath>

#include "kernel/base/lanes.h"
#include "kernel/scene/srgb.h"

namespace vix {
namespace {

constexpr int kNearestFilter = 9728;  // OpenGL's number.
constexpr float kByteStep = 1.0F / 255;

struct CurveTables {
  // So many that none holds two thresholds, even at the dark end, where sRGB rises by 12.92 * 255 for each unit.
  static constexpr int kCells = 4096;

  std::array<float, 256> linear{}, srgb{};
  std::array<float, 256> next_byte_from{};  // The least value that rounds to a higher sRGB byte.
  std::array<uint8_t, kCells + 1> first_byte_in_cell{};

  CurveTables() {
    for (int byte = 0; byte < 256; ++byte) {
      linear[byte] = static_cast<float>(byte / 255.0);
      srgb[byte] = static_cast<float>(LinearFromSrgb(byte / 255.0));
      next_byte_from[byte] = static_cast<float>(LinearFromSrgb((byte + 0.5) / 255));
    }
    for (int cell = 0, byte = 0; cell <= kCells; ++cell) {
      while (next_byte_from[byte] <= static_cast<float>(cell) / kCells) ++byte;
      first_byte_in_cell[cell] = byte;
    }
  }
};

const CurveTables& Tables() {
  static const CurveTables tables;
  return tables;
}

const float* DecodedBytes(TransferCurve curve) {
  return (curve == TransferCurve::kSrgb ? Tables().srgb : Tables().linear).data();
}

// What is not a number becomes 0.
float Clamped(float value) { return value > 0 ? std::min(value, 1.0F) : 0; }

uint8_t LinearByte(float value) { return (static_cast<int>(510 * Clamped(value)) + 1) / 2; }

int Wrapped(int64_t texel, int64_t size, WrapMode mode) {
  if (texel >= 0 && texel < size) return static_cast<int>(texel);
  if (mode == WrapMode::kClamp) return static_cast<int>(texel < 0 ? 0 : size - 1);
  const int64_t period = mode == WrapMode::kMirror ? 2 * size : size;
  const int64_t phase = (texel % period + period) % period;
  return static_cast<int>(phase < size ? phase : period - 1 - phase);
}

// The two texels on either side of a coordinate.
struct Straddle {
  int first, second;
  float share;  // Of the second.
};

[[gnu::noinline]] Straddle StraddleAnywhere(double coordinate, int size, WrapMode mode, bool nearest) {
  constexpr double kFarthest = 1e15;  // Past this a double has no fraction left.
  double place = coordinate * size - (nearest ? 0 : 0.5);
  if (!(std::abs(place) < kFarthest)) place = 0;
  auto below = static_cast<int64_t>(place);
  if (static_cast<double>(below) > place) --below;
  return {Wrapped(below, size, mode), Wrapped(below + 1, size, mode),
          nearest ? 0 : static_cast<float>(place - static_cast<double>(below))};
}

inline Straddle StraddleOf(double coordinate, int size, WrapMode mode, bool nearest) {
  const double place = coordinate * size - 0.5;
  if (nearest || !(place >= 0 && place < size - 1)) return StraddleAnywhere(coordinate, size, mode, nearest);
  const int below = static_cast<int>(place);
  return {below, below + 1, static_cast<float>(place - below)};
}

}  // namespace

LinearRgba Dequantised(const Rgba& pixel, TransferCurve curve) {
  const float* const decoded = DecodedBytes(curve);
  return {decoded[pixel[0]], decoded[pixel[1]], decoded[pixel[2]], Tables().linear[pixel[3]]};
}

Rgba Quantised(const LinearRgba& value, TransferCurve curve) {
  if (curve == TransferCurve::kLinear) {
    return {LinearByte(value[0]), LinearByte(value[1]), LinearByte(value[2]), LinearByte(value[3])};
  }
  const CurveTables& tables = Tables();
  const auto encoded = [&](float linear) -> uint8_t {
    linear = Clamped(linear);
    const uint8_t byte = tables.first_byte_in_cell[static_cast<int>(linear * CurveTables::kCells)];
    return byte + static_cast<int>(linear >= tables.next_byte_from[byte]);
  };
  return {encoded(value[0]), encoded(value[1]), encoded(value[2]), LinearByte(value[3])};
}

UvMatrix::UvMatrix(const std::optional<UvTransform>& transform) {
  if (!transform) return;
  // The turn is counter-clockwise as the image is seen, with v pointing down.
  const double cosine = Cos(transform->rotation), sine = Sin(transform->rotation);
  u_ = transform->scale.x * Vec2{cosine, -sine};
  v_ = transform->scale.y * Vec2{sine, cosine};
  offset_ = transform->offset;
}

TextureLookup::TextureLookup(const Raster& raster, TransferCurve curve, const Sampler& sampler,
                             const std::optional<UvTransform>& transform)
    : raster_(&raster),
      decoded_(DecodedBytes(curve)),
      wrap_u_(sampler.wrap_u),
      wrap_v_(sampler.wrap_v),
      nearest_(sampler.magnify == kNearestFilter),
      matrix_(transform) {}

[[gnu::flatten]] LinearRgba TextureLookup::At(Vec2 uv) const {
  const Vec2 place = matrix_.Point(uv);
  const Straddle across = StraddleOf(place.x, raster_->width, wrap_u_, nearest_);
  const Straddle down = StraddleOf(place.y, raster_->height, wrap_v_, nearest_);
  const auto texel = [&](int x, int y) {
    const Rgba& pixel = raster_->At(x, y);
    return lanes::FourFloats{decoded_[pixel[0]], decoded_[pixel[1]], decoded_[pixel[2]],
                             kByteStep * static_cast<float>(pixel[3])};
  };
  const auto row = [&](int y) {
    const lanes::FourFloats left = texel(across.first, y);
    return left + across.share * (texel(across.second, y) - left);
  };
  const lanes::FourFloats top = row(down.first), value = top + down.share * (row(down.second) - top);
  return {value[0], value[1], value[2], value[3]};
}

}  // namespace vix
