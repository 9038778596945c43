#include "kernel/linear/dense.h"

#include <algorithm>
#include <vector>

#include "kernel/base/parallel.h"
#include "kernel/base/wide.h"

namespace vix {
namespace {

// This many columns stay in the cache while all the others are brought up to date with them.
constexpr int kPanel = 32;

bool Factorize(size_t size, double* matrix) {
  bool definite = true;
  for (size_t first = 0; first < size && definite; first += kPanel) {
    const size_t end = std::min(first + kPanel, size);
    const double* const panel = matrix + first * size;
    RunWide([&] {
      for (size_t j = first; j < end; ++j) {
        const std::span column(matrix + j * size + j, size - j);
        SubtractColumns(column, panel + j, size, j - first);
        definite = DivideByPivot(column) && definite;
      }
    });
    const auto update = [&](int later) {
      const size_t j = end + later;
      RunWide([&] { SubtractColumns(std::span(matrix + j * size + j, size - j), panel + j, size, end - first); });
    };
    ParallelFor(size - end, update, kPanel);
  }
  return definite;
}

// Columns `begin` to `end` of the inverse of the factor `lower`, written as rows of `upper`.
void InvertColumns(size_t size, const double* lower, size_t begin, size_t end, double* upper) {
  std::vector<double> columns((end - begin) * size);
  for (size_t j = begin; j < end; ++j) columns[(j - begin) * size + j] = 1;
  for (size_t first = begin; first < size; first += kPanel) {
    const size_t last = std::min(first + kPanel, size);
    for (size_t j = begin; j < end; ++j) {
      double* const x = &columns[(j - begin) * size];
      for (size_t k = first; k < last; ++k) {
        const double pivot = upper[k * size + j] = x[k] * lower[k * size + k];
        for (size_t i = k + 1; i < last; ++i) x[i] -= pivot * lower[k * size + i];
        x[k] = pivot;
      }
      SubtractMultiples(std::span(x + last, size - last), lower + first * size + last, size, last - first,
                        [&](size_t k) { return x[first + k]; });
    }
  }
}

// Columns `begin` to `end` of U U', down to the diagonal.
void MultiplyColumns(size_t size, const double* upper, size_t begin, size_t end, double* product) {
  std::fill(product + begin * size, product + end * size, 0);
  for (size_t first = begin; first < size; first += kPanel) {
    for (size_t j = begin; j < end; ++j) {
      SubtractMultiples(std::span(product + j * size, j + 1), upper + first * size, size,
                        std::min<size_t>(kPanel, size - first),
                        [&](size_t k) { return -upper[(first + k) * size + j]; });
    }
  }
}

}  // namespace

bool InvertPositiveDefinite(int size, std::span<double> matrix) {
  const size_t n = size;
  if (!Factorize(n, matrix.data())) return false;
  std::vector<double> upper(matrix.size());
  ParallelChunks(size, kPanel, [&](int begin, int end) {
    RunWide([&] { InvertColumns(n, matrix.data(), begin, end, upper.data()); });
  });
  ParallelChunks(size, kPanel, [&](int begin, int end) {
    RunWide([&] { MultiplyColumns(n, upper.data(), begin, end, matrix.data()); });
  });
  ParallelChunks(size, kPanel, [&](int begin, int end) {
    for (size_t row = begin; row < n; ++row) {
      for (size_t column = begin; column < std::min<size_t>(end, row); ++column) {
        matrix[column * n + row] = matrix[row * n + column];
      }
    }
  });
  return true;
}

}  // namespace vix
