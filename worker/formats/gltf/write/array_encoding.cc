#include "worker/formats/gltf/write/array_encoding.h"

#include <meshoptimizer.h>

#include <cmath>
#include <functional>
#include <memory>

namespace vix::gltf {
namespace {

template <typename Stored, typename Value, typename Convert>
std::string EncodeAs(std::span<const Value> values, const ArrayFormat& format, const Convert& convert) {
  const size_t width = format.width, stride = Stride(format), count = values.size() / width;
  std::string bytes(count * stride, '\0');
  char* const out = bytes.data();
  for (size_t element = 0; element < count; ++element) {
    for (size_t i = 0; i < width; ++i) {
      const auto stored = static_cast<Stored>(convert(values[element * width + i]));
      std::memcpy(out + element * stride + i * sizeof(Stored), &stored, sizeof(Stored));
    }
  }
  return bytes;
}

std::vector<uint32_t> Widened(std::span<const std::string_view> pieces, Scalar type) {
  std::vector<uint32_t> indices;
  const size_t size = SizeOf(type);
  for (const std::string_view piece : pieces) {
    const size_t first = indices.size();
    indices.resize(first + piece.size() / size);
    for (size_t i = first; i < indices.size(); ++i) {
      const char* const at = &piece[(i - first) * size];
      indices[i] = size == 2 ? Load<uint16_t>(at) : Load<uint32_t>(at);
    }
  }
  return indices;
}

// Room for the worst case is many times what is used, so it is left untouched until it is.
template <typename Pack>
std::string PackWithin(size_t bound, const Pack& pack) {
  const auto room = std::make_unique_for_overwrite<unsigned char[]>(bound);
  return {reinterpret_cast<const char*>(room.get()), pack(room.get())};
}

PackedView PackIndices(std::span<const std::string_view> pieces, const ArrayFormat& format) {
  // The extension names version 1, and the library's default is 0.
  [[maybe_unused]] static const bool kVersionChosen = (meshopt_encodeIndexVersion(1), true);
  const std::vector<uint32_t> indices = Widened(pieces, format.component.type);
  const size_t count = indices.size(), vertices = size_t{1} + std::ranges::max(indices);
  const bool triangles = format.use == Use::kTriangles;
  const size_t bound = (triangles ? meshopt_encodeIndexBufferBound : meshopt_encodeIndexSequenceBound)(count, vertices);
  const auto pack = [&](unsigned char* out) {
    return triangles ? meshopt_encodeIndexBuffer(out, bound, indices.data(), count)
                     : meshopt_encodeIndexSequence(out, bound, indices.data(), count);
  };
  return {PackWithin(bound, pack), triangles ? "TRIANGLES" : "INDICES", count, static_cast<size_t>(Stride(format))};
}

}  // namespace

int Stride(const ArrayFormat& format) {
  const int size = format.width * SizeOf(format.component.type);
  return format.use == Use::kVertices ? (size + 3) / 4 * 4 : size;
}

std::vector<float> Rounded(std::span<const float> values, ArrayFormat& format) {
  std::vector<float> rounded(values.begin(), values.end());
  std::ranges::replace_if(rounded, [](float value) { return !std::isfinite(value); }, 0.0F);
  if (!format.grid) return rounded;
  constexpr double kMantissaLimit = 1 << 23;
  const double step = std::ldexp(1.0, *format.grid), per_step = 1 / step;
  for (float& value : rounded) {
    // Ties go to the even side, so mirror images round alike. Adding 0 leaves no negative zero.
    const double steps = std::rint(value * per_step) + 0.0;
    if (std::abs(steps) >= kMantissaLimit) {
      format.grid.reset();
    } else {
      value = static_cast<float>(steps * step);
    }
  }
  return rounded;
}

std::string Encode(std::span<const float> values, const ArrayFormat& format) {
  if (format.grid) {
    const double per_step = std::ldexp(1.0, -*format.grid);
    const uint32_t exponent = static_cast<uint32_t>(*format.grid) << 24;
    return EncodeAs<uint32_t>(values, format,
                              [&](float value) { return exponent | (static_cast<int>(value * per_step) & 0xFFFFFF); });
  }
  if (!IsInteger(format.component.type)) return EncodeAs<float>(values, format, std::identity());
  const double scale = format.component.normalised ? FullScale(format.component.type) : 1;
  return VisitScalar(format.component.type, [&]<typename Stored>(Stored) {
    return EncodeAs<Stored>(values, format,
                            [&](float value) { return static_cast<int64_t>(std::rint(value * scale)); });
  });
}

std::string Encode(std::span<const int> values, const ArrayFormat& format) {
  return VisitScalar(format.component.type,
                     [&]<typename Stored>(Stored) { return EncodeAs<Stored>(values, format, std::identity()); });
}

PackedView PackView(std::span<const std::string_view> pieces, const ArrayFormat& format) {
  if (format.use == Use::kTriangles || format.use == Use::kIndices || format.use == Use::kSparseIndices) {
    return PackIndices(pieces, format);
  }
  // The codec takes whole words only. It needs no word to be an element.
  const size_t stride = Stride(format) % 4 == 0 ? Stride(format) : 4;
  std::string joined;
  std::string_view plain = pieces.front();
  if (pieces.size() > 1 || plain.size() % stride != 0) {
    for (const std::string_view piece : pieces) joined += piece;
    joined.resize((joined.size() + stride - 1) / stride * stride);
    plain = joined;
  }
  const size_t count = plain.size() / stride, bound = meshopt_encodeVertexBufferBound(count, stride);
  const auto pack = [&](unsigned char* out) {
    return meshopt_encodeVertexBuffer(out, bound, plain.data(), count, stride);
  };
  return {PackWithin(bound, pack), "ATTRIBUTES", count, stride};
}

}  // namespace vix::gltf
