#include "kernel/base/portable_math.h"

#include <gtest/gtest.h>

#include "kernel/base/random.h"

namespace vix {
namespace {

TEST(PortableMath, AgreesWithTheCLibrary) {
  Random random(1);
  for (int i = 0; i < 10000; ++i) {
    const double x = random.Uniform(-20, 20), y = random.Uniform(-20, 20);
    ASSERT_NEAR(Sin(x), std::sin(x), 1e-14);
    ASSERT_NEAR(Cos(x), std::cos(x), 1e-14);
    ASSERT_NEAR(Atan2(y, x), std::atan2(y, x), 1e-14);
    ASSERT_NEAR(Acos(x / 20), std::acos(x / 20), 1e-14);
    ASSERT_NEAR(Exp(x) / std::exp(x), 1, 1e-14);
    ASSERT_NEAR(Log(std::exp(x)), x, 1e-14);
  }
}

}  // namespace
}  // namespace vix
