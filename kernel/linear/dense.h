// Dense symmetric or Hermitian positive definite matrices, stored by columns.
#pragma once

#include <cmath>
#include <complex>
#include <span>

namespace vix {

inline double Conjugate(double value) { return value; }
inline std::complex<double> Conjugate(const std::complex<double>& value) { return std::conj(value); }

// Subtracts from `target` each of `count` columns, `stride` apart, times factor(k). Four go at a time, so that the
// target is read and written a quarter as often.
template <typename Scalar, typename Factor>
void SubtractMultiples(std::span<Scalar> target, const Scalar* columns, size_t stride, size_t count, Factor factor) {
  Scalar* __restrict const out = target.data();
  size_t k = 0;
  for (; k + 4 <= count; k += 4) {
    const Scalar *a = columns + k * stride, *b = a + stride, *c = b + stride, *d = c + stride;
    const Scalar p = factor(k), q = factor(k + 1), r = factor(k + 2), s = factor(k + 3);
    for (size_t i = 0; i < target.size(); ++i) out[i] -= (p * a[i] + q * b[i]) + (r * c[i] + s * d[i]);
  }
  for (; k < count; ++k) {
    const Scalar *a = columns + k * stride, p = factor(k);
    for (size_t i = 0; i < target.size(); ++i) out[i] -= p * a[i];
  }
}

// The same, each times the conjugate of its own first entry: one column's share of L L'.
template <typename Scalar>
void SubtractColumns(std::span<Scalar> target, const Scalar* columns, size_t stride, size_t count) {
  SubtractMultiples(target, columns, stride, count, [&](size_t k) { return Conjugate(columns[k * stride]); });
}

// Makes a column, from its pivot down, one of a Cholesky factor, with the reciprocal in the pivot's place. Returns
// false if the pivot is not positive.
template <typename Scalar>
bool DivideByPivot(std::span<Scalar> column) {
  const double pivot = std::real(column[0]), reciprocal = 1 / std::sqrt(pivot);
  for (Scalar& value : column.subspan(1)) value *= reciprocal;
  column[0] = reciprocal;
  return pivot > 0 && std::isfinite(pivot);
}

// Replaces the first `width` columns of a matrix, from the diagonal down, by those of its Cholesky factor.
template <typename Scalar>
bool FactorizePanel(Scalar* panel, size_t height, size_t width) {
  bool definite = true;
  for (size_t j = 0; j < width; ++j) {
    const std::span column(panel + j * height + j, height - j);
    SubtractColumns(column, panel + j, height, j);
    definite = DivideByPivot(column) && definite;
  }
  return definite;
}

// Inverts a size-by-size matrix in place, on all cores. Returns false if it is not positive definite.
bool InvertPositiveDefinite(int size, std::span<double> matrix);

}  // namespace vix
