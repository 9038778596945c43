// Short vectors for inner loops. Those of 32 bytes are for use inside RunWide (wide.h).
//
// Each lane is rounded as a lone number would be, and nothing is fused, so every host gives the same bytes.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

// Code for AVX2 passes wide vectors in another way than the rest, but RunWide inlines all such calls.
#pragma GCC diagnostic ignored "-Wpsabi"

namespace vix::lanes {

using Bytes = uint8_t __attribute__((vector_size(16)));
using Shorts = int16_t __attribute__((vector_size(32)));
using UnsignedShorts = uint16_t __attribute__((vector_size(32)));
using Ints = int32_t __attribute__((vector_size(32)));
using FourInts = int32_t __attribute__((vector_size(16)));
using Floats = float __attribute__((vector_size(32)));
using FourFloats = float __attribute__((vector_size(16)));
using Doubles = double __attribute__((vector_size(32)));

template <typename Vector>
inline constexpr int kCount = sizeof(Vector) / sizeof(Vector{}[0]);

template <typename Vector>
using ScalarOf = std::remove_cvref_t<decltype(Vector{}[0])>;

template <typename Vector>
[[gnu::always_inline]] inline Vector Every(double value) {
  return static_cast<ScalarOf<Vector>>(value) - Vector{};  // Unlike a sum, this keeps the sign of a zero.
}

template <typename Vector, typename Scalar>
[[gnu::always_inline]] inline Vector Load(const Scalar* first) {
  Vector vector;
  std::memcpy(&vector, first, sizeof vector);
  return vector;
}

template <typename Vector, typename Scalar>
[[gnu::always_inline]] inline void Store(const Vector& vector, Scalar* first) {
  std::memcpy(first, &vector, sizeof vector);
}

// As std::min and std::max, lane by lane.
template <typename Vector>
[[gnu::always_inline]] inline Vector Lesser(const Vector& a, const Vector& b) {
  return b < a ? b : a;
}
template <typename Vector>
[[gnu::always_inline]] inline Vector Greater(const Vector& a, const Vector& b) {
  return a < b ? b : a;
}

[[gnu::always_inline]] inline float Least(const Floats& all) {
  Floats a = Lesser(all, __builtin_shufflevector(all, all, 4, 5, 6, 7, 0, 1, 2, 3));
  a = Lesser(a, __builtin_shufflevector(a, a, 2, 3, 0, 1, 6, 7, 4, 5));
  return a[1] < a[0] ? a[1] : a[0];
}

inline double Total(FourFloats a) { return (double{a[0]} + a[1]) + (double{a[2]} + a[3]); }

inline FourFloats Root(FourFloats a) { return __builtin_ia32_sqrtps(a); }

[[gnu::always_inline]] inline Doubles Root(const Doubles& a) {
  using Half = double __attribute__((vector_size(16)));
  const Half low = __builtin_ia32_sqrtpd(Half{a[0], a[1]}), high = __builtin_ia32_sqrtpd(Half{a[2], a[3]});
  return __builtin_shufflevector(low, high, 0, 1, 2, 3);
}

// One bit for each lane of a comparison, with the first lane lowest.
[[gnu::always_inline]] inline unsigned Bits(const Shorts& mask) {
  return __builtin_ia32_pmovmskb128(
      __builtin_ia32_packsswb128(__builtin_shufflevector(mask, mask, 0, 1, 2, 3, 4, 5, 6, 7),
                                 __builtin_shufflevector(mask, mask, 8, 9, 10, 11, 12, 13, 14, 15)));
}

}  // namespace vix::lanes
