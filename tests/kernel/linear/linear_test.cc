#include <gmock/gmock.h>

#include <numeric>

#include "kernel/base/parallel.h"
#include "kernel/base/random.h"
#include "kernel/linear/cholesky.h"
#include "kernel/linear/dense.h"
#include "kernel/linear/rounding.h"

namespace vix {
namespace {

using ::testing::ElementsAre;

TEST(Cholesky, SolvesBlocksAndInvertsAlike) {
  constexpr size_t kSize = 70, kBlock = SparseCholesky::kBlock;
  Random random(1);
  std::vector<MatrixEntry> entries;
  for (int i = 0; i < kSize; ++i) {
    const int j = (i + 1 + random.Below(kSize - 1)) % static_cast<int>(kSize);
    entries.insert(entries.end(), {{i, i, 1.1}, {j, j, 1}, {i, j, -1}, {j, i, -1}});
  }
  std::vector<double> inverse(kSize * kSize), block(kSize * kBlock), product(block.size());
  for (const auto& [row, column, value] : entries) inverse[row * kSize + column] += value;
  ASSERT_TRUE(InvertPositiveDefinite(kSize, inverse));
  for (size_t k = 0; k < kBlock; ++k) block[9 * k * kBlock + k] = 1;
  SparseCholesky::Factorize(kSize, entries).value_or(SparseCholesky()).SolveBlock(block);
  for (size_t k = 0; k < kBlock; ++k) {
    for (const auto& [row, column, value] : entries) product[row * kBlock + k] += value * block[column * kBlock + k];
    for (size_t row = 0; row < kSize; ++row) {
      EXPECT_NEAR(product[row * kBlock + k], row == 9 * k ? 1 : 0, 1e-12);
      EXPECT_NEAR(block[row * kBlock + k], inverse[row * kSize + 9 * k], 1e-12);
    }
  }
}

// A grid's Laplacian with a random `turn()` along each edge. It is large enough to be cut into branches.
template <typename Scalar, typename Turn>
std::vector<Entry<Scalar>> GridMatrix(int side, const Turn& turn) {
  std::vector<Entry<Scalar>> entries;
  for (int i = 0; i < side * side; ++i) {
    entries.push_back({i, i, 4.01});
    for (const int j : {i % side == 0 ? -1 : i - 1, i - side}) {
      if (j < 0) continue;
      const Scalar value = turn();
      entries.insert(entries.end(), {{i, j, value}, {j, i, Conjugate(value)}});
    }
  }
  return entries;
}

template <typename Scalar>
std::vector<Scalar> Solved(const std::vector<Entry<Scalar>>& entries, std::vector<Scalar> values, int threads) {
  WithThreads(threads, [&] {
    Cholesky<Scalar>::Factorize(static_cast<int>(values.size()), entries).value_or(Cholesky<Scalar>()).Solve(values);
  });
  return values;
}

template <typename Scalar, typename Turn>
void ExpectSolvesAGrid(const Turn& turn) {
  constexpr int kSide = 90, kSize = kSide * kSide;
  const std::vector<Entry<Scalar>> entries = GridMatrix<Scalar>(kSide, turn);
  std::vector<Scalar> load(kSize);
  std::ranges::generate(load, turn);
  const std::vector<Scalar> solution = Solved(entries, load, 1);
  EXPECT_TRUE(Solved(entries, load, 3) == solution);
  for (const auto& [row, column, value] : entries) load[row] -= value * solution[column];
  for (const Scalar& rest : load) ASSERT_LT(std::abs(rest), 1e-11);
}

TEST(Cholesky, SolvesLargeRealAndComplexSystemsAlikeOnAnyNumberOfThreads) {
  Random random(2);
  ExpectSolvesAGrid<double>([&] { return random.Uniform(-1, 1); });
  ExpectSolvesAGrid<std::complex<double>>([&] { return std::polar(1.0, random.Uniform(0, 6)); });
}

TEST(Cholesky, ComplianceIsTheLoadTimesItsSolution) {
  constexpr int kSide = 60, kSize = kSide * kSide;
  const std::vector<MatrixEntry> entries = GridMatrix<double>(kSide, [] { return -1.0; });
  const std::vector<std::pair<int, double>> load{{3, 1}, {1900, -2}, {3599, 0.5}};
  std::vector<double> dense(kSize);
  for (const auto& [row, value] : load) dense[row] = value;
  const std::vector<double> solution = Solved(entries, dense, 1);
  EXPECT_NEAR(SparseCholesky::Factorize(kSize, entries).value_or(SparseCholesky()).Compliance(load),
              std::inner_product(dense.begin(), dense.end(), solution.begin(), 0.0), 1e-11);
}

TEST(Cholesky, RefusesAnIndefiniteMatrix) {
  const std::vector<MatrixEntry> entries{{0, 0, 1}, {1, 1, 1}, {1, 0, 2}};
  EXPECT_FALSE(SparseCholesky::Factorize(2, entries).has_value());
}

TEST(IntegerEliminator, KeepsEquationsWithoutAUnitCoefficient) {
  IntegerEliminator eliminator(3);
  eliminator.Require({{0, 6}, {1, 10}, {2, 15}});
  eliminator.Require({{1, 2}, {2, -4}});
  // The solutions are the multiples of (-35, 12, 6).
  std::vector<int64_t> solution;
  for (int i = 0; i < 3; ++i) {
    const Form form = eliminator.Reduce({{i, 1}});
    ASSERT_EQ(form.size(), 1);
    solution.push_back(form[0].coefficient);
  }
  EXPECT_THAT(solution, ::testing::AnyOf(ElementsAre(-35, 12, 6), ElementsAre(35, -12, -6)));
}

TEST(Rounding, CarriesOneChoiceIntoTheNextAndKeepsBounds) {
  // The two move together, so rounding each alone, to 0 and 1, would be far from the best.
  const std::vector<double> covariance{1, 0.99, 0.99, 1.01}, optimum{0.45, 0.55};
  EXPECT_THAT(Rounding(covariance, optimum, {}).Round(optimum), ElementsAre(0, 0));
  const std::vector<LowerBound> apart{{{{0, -1}, {1, 1}}, 1}};
  EXPECT_THAT(Rounding(covariance, optimum, apart).Round(optimum), ElementsAre(0, 1));
}

}  // namespace
}  // namespace vix
