// Numbers as binary formats store them, at any alignment.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <limits>
#include <string>

namespace vix {

static_assert(std::endian::native == std::endian::little);

template <typename T>
T Load(const char* bytes, std::endian order = std::endian::little) {
  std::array<char, sizeof(T)> copy{};
  std::memcpy(copy.data(), bytes, sizeof(T));
  if (order != std::endian::native) std::ranges::reverse(copy);
  return std::bit_cast<T>(copy);
}

template <typename T>
void Store(T value, std::string& bytes) {
  bytes.append(std::bit_cast<std::array<char, sizeof(T)>>(value).data(), sizeof(T));
}

enum class Scalar : uint8_t { kInt8, kUint8, kInt16, kUint16, kInt32, kUint32, kFloat, kDouble };

// Calls `visit` with a zero of the C++ type that `type` stands for.
template <typename Visitor>
auto VisitScalar(Scalar type, const Visitor& visit) {
  switch (type) {
    case Scalar::kInt8:
      return visit(int8_t{});
    case Scalar::kUint8:
      return visit(uint8_t{});
    case Scalar::kInt16:
      return visit(int16_t{});
    case Scalar::kUint16:
      return visit(uint16_t{});
    case Scalar::kInt32:
      return visit(int32_t{});
    case Scalar::kUint32:
      return visit(uint32_t{});
    case Scalar::kFloat:
      return visit(float{});
    case Scalar::kDouble:
      break;
  }
  return visit(double{});
}

inline bool IsInteger(Scalar type) { return type < Scalar::kFloat; }

inline int SizeOf(Scalar type) {
  return VisitScalar(type, [](auto zero) -> int { return sizeof(zero); });
}

// The value that stands for 1 when the type holds a fraction.
inline double FullScale(Scalar type) {
  return IsInteger(type) ? VisitScalar(type, []<typename T>(T) -> double { return std::numeric_limits<T>::max(); }) : 1;
}

inline double Load(Scalar type, const char* bytes, std::endian order = std::endian::little) {
  return VisitScalar(type, [&]<typename T>(T) -> double { return Load<T>(bytes, order); });
}

}  // namespace vix
