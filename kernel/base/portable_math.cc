#include "kernel/base/portable_math.h"

#include <array>

namespace vix {
namespace {

template <int N, typename Term>
constexpr std::array<double, N> Series(Term term) {
  std::array<double, N> coefficients{};
  for (int i = 0; i < N; ++i) coefficients[i] = term(i);
  return coefficients;
}

constexpr double Factorial(int n) {
  double product = 1;
  for (int i = 2; i <= n; ++i) product *= i;
  return product;
}

template <size_t N>
double Horner(const std::array<double, N>& coefficients, double x) {
  double sum = 0;
  for (size_t i = N; i-- > 0;) sum = sum * x + coefficients[i];
  return sum;
}

constexpr auto kSin = Series<8>([](int i) { return 1 / Factorial(2 * i + 1); });
constexpr auto kCos = Series<9>([](int i) { return 1 / Factorial(2 * i); });
constexpr auto kExp = Series<14>([](int i) { return 1 / Factorial(i); });
constexpr auto kOddReciprocals = Series<12>([](int i) { return 1.0 / (2 * i + 1); });

// sin(x + quarter_turns * pi / 2), by Taylor's series about the nearest multiple of pi / 2.
double ShiftedSin(double x, int quarter_turns) {
  const double turns = std::floor(x * (2 / kPi) + 0.5);
  const double r = x - turns * (kPi / 2);
  const auto quadrant = (static_cast<long long>(turns) + quarter_turns) & 3;
  const double value = quadrant % 2 == 0 ? r * Horner(kSin, -r * r) : Horner(kCos, -r * r);
  return quadrant < 2 ? value : -value;
}

// For 0 <= t <= 1. Arguments past tan(pi / 12) are turned back by pi / 6, where the series is quick.
double Atan(double t) {
  using std::numbers::sqrt3;
  const bool turned = t > 2 - sqrt3;
  const double r = turned ? (t * sqrt3 - 1) / (t + sqrt3) : t;
  return (turned ? kPi / 6 : 0) + r * Horner(kOddReciprocals, -r * r);
}

}  // namespace

double Sin(double x) { return ShiftedSin(x, 0); }
double Cos(double x) { return ShiftedSin(x, 1); }

double Atan2(double y, double x) {
  const double ax = std::abs(x), ay = std::abs(y);
  if (ax == 0 && ay == 0) return 0;
  const double acute = ay <= ax ? Atan(ay / ax) : kPi / 2 - Atan(ax / ay);
  return std::copysign(x < 0 ? kPi - acute : acute, y);
}

double Acos(double x) {
  x = std::clamp(x, -1.0, 1.0);
  return Atan2(std::sqrt((1 - x) * (1 + x)), x);
}

double Exp(double x) {
  x = std::clamp(x, -750.0, 710.0);  // Past these, a double is zero or infinite.
  const double exponent = std::floor(x / std::numbers::ln2 + 0.5);
  return std::ldexp(Horner(kExp, x - exponent * std::numbers::ln2), static_cast<int>(exponent));
}

double Log(double x) {
  int exponent = 0;
  double mantissa = std::frexp(x, &exponent);
  if (mantissa < std::numbers::sqrt2 / 2) {
    mantissa *= 2;
    --exponent;
  }
  const double r = (mantissa - 1) / (mantissa + 1);
  return exponent * std::numbers::ln2 + 2 * r * Horner(kOddReciprocals, r * r);
}

double Pow(double base, double exponent) {
  if (base <= 0) return exponent == 0 ? 1 : 0;
  return Exp(exponent * Log(base));
}

}  // namespace vix
