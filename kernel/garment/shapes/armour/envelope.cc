#include "kernel/garment/shapes/armour/envelope.h"

#include <algorithm>
#include <cmath>

namespace vix::garment::armour {
namespace {

constexpr int kRounds = 6;
constexpr double kBelow = 0.05;                              // The weight of a sample under the sheet.
constexpr double kStiffAlong = 0.005, kStiffRound = 0.0015;  // Of the weight of one knot's samples.
constexpr double kTaut = 0.01;  // Of the stiffness. It levels a sheet whose samples lie in one line.

struct Basis {
  int first = 0;
  std::array<double, 4> shares{};
};

Basis BasisAt(const Knots& knots, double at) {
  double place = (at - knots.from) / (knots.to - knots.from);
  if (knots.periodic) place -= std::floor(place);
  place *= knots.spans;
  const int first = std::clamp(static_cast<int>(std::floor(place)), 0, knots.spans - 1);
  const double t = place - first, s = 1 - t;
  return {first, {s * s * s / 6, (4 - 3 * t * t * (1 + s)) / 6, (4 - 3 * s * s * (1 + t)) / 6, t * t * t / 6}};
}

// By Cholesky's method, in a fixed order of sums. It reads the lower triangle.
std::vector<double> Solve(std::vector<double> matrix, std::vector<double> values) {
  const size_t n = values.size();
  for (size_t i = 0; i < n; ++i) {
    for (size_t j = 0; j <= i; ++j) {
      double sum = matrix[i * n + j];
      for (size_t k = 0; k < j; ++k) sum -= matrix[i * n + k] * matrix[j * n + k];
      matrix[i * n + j] = i == j ? std::sqrt(std::max(sum, 1e-12)) : sum / matrix[j * n + j];
    }
    for (size_t k = 0; k < i; ++k) values[i] -= matrix[i * n + k] * values[k];
    values[i] /= matrix[i * n + i];
  }
  for (size_t i = n; i-- > 0;) {
    for (size_t k = i + 1; k < n; ++k) values[i] -= matrix[k * n + i] * values[k];
    values[i] /= matrix[i * n + i];
  }
  return values;
}

template <typename Terms>
void AddSquare(const Terms& terms, double weight, size_t n, std::vector<double>& matrix) {
  for (const auto& a : terms) {
    for (const auto& b : terms) matrix[a.index * n + b.index] += weight * a.share * b.share;
  }
}

}  // namespace

Envelope::Envelope(const Knots& x, const Knots& y, std::span<const Vec3> samples, double slack) : x_(x), y_(y) {
  const size_t n = static_cast<size_t>(x.size()) * y.size();
  std::vector<double> matrix = Stiffness(static_cast<double>(samples.size()) / (x.spans * y.spans)), pull(n);
  std::vector<double> weights(samples.size());
  for (int round = 0; round < kRounds; ++round) {
    for (size_t i = 0; i < samples.size(); ++i) {
      const Vec3& sample = samples[i];
      const double change = (round > 0 && sample.z > At(sample.x, sample.y) ? 1 : kBelow) - weights[i];
      if (std::abs(change) < kBelow / 2) continue;
      weights[i] += change;
      const std::array<Term, 16> terms = TermsAt(sample.x, sample.y);
      AddSquare(terms, change, n, matrix);
      for (const Term& term : terms) pull[term.index] += change * term.share * sample.z;
    }
    heights_ = Solve(matrix, pull);
  }
  // What still stands through raises the knots that reach it, and so leaves the rest of the sheet low.
  std::vector<double> raises(n);
  for (const Vec3& sample : samples) {
    const double excess = sample.z - slack - At(sample.x, sample.y);
    if (excess <= 0) continue;
    for (const Term& term : TermsAt(sample.x, sample.y)) raises[term.index] = std::max(raises[term.index], excess);
  }
  for (size_t i = 0; i < n; ++i) heights_[i] += raises[i];
}

std::array<Envelope::Term, 16> Envelope::TermsAt(double x, double y) const {
  const Basis in_x = BasisAt(x_, x), in_y = BasisAt(y_, y);
  std::array<Term, 16> terms;
  for (int i = 0; i < 16; ++i) {
    terms[i] = {(in_y.first + i / 4) % y_.size() * x_.size() + (in_x.first + i % 4) % x_.size(),
                in_x.shares[i % 4] * in_y.shares[i / 4]};
  }
  return terms;
}

std::vector<double> Envelope::Stiffness(double weight) const {
  const int columns = x_.size(), rows = y_.size(), n = columns * rows;
  std::vector<double> matrix(static_cast<size_t>(n) * n);
  const auto add = [&](int a, int b, int c, double stiffness) {
    AddSquare(std::array<Term, 3>{{{a, 1}, {b, -2}, {c, 1}}}, weight * stiffness, n, matrix);
    AddSquare(std::array<Term, 2>{{{a, 1}, {c, -1}}}, weight * stiffness * kTaut, n, matrix);
  };
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      const auto at = [&](int right, int up) { return (row + up) * columns + (column + right) % columns; };
      if (x_.periodic || column + 2 < columns) add(at(0, 0), at(1, 0), at(2, 0), kStiffRound);
      if (row + 2 < rows) add(at(0, 0), at(0, 1), at(0, 2), kStiffAlong);
    }
  }
  return matrix;
}

double Envelope::At(double x, double y) const {
  double height = 0;
  for (const Term& term : TermsAt(x, y)) height += term.share * heights_[term.index];
  return height;
}

}  // namespace vix::garment::armour
