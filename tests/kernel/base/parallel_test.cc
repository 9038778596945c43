#include "kernel/base/parallel.h"

#include <gmock/gmock.h>

#include "kernel/base/background.h"
#include "kernel/base/collect.h"

namespace vix {
namespace {

TEST(ParallelCollect, KeepsTheOrderOfALoop) {
  const auto add = [](int i, std::vector<int>& items) { items.insert(items.end(), i % 3, i); };
  std::vector<int> expected;
  for (int i = 0; i < 1000; ++i) add(i, expected);
  for (const int threads : {1, 3}) {
    WithThreads(threads, [&] { EXPECT_EQ(ParallelCollect<int>(1000, add, 7), expected); });
  }
  EXPECT_THAT(ParallelCollect<int>(0, add), testing::IsEmpty());
}

TEST(BackgroundTask, RunsOnceWhetherOrNotItIsWaitedFor) {
  for (const int threads : {1, 3}) {
    int waited = 0, left = 0;
    WithThreads(threads, [&] {
      BackgroundTask first([&] { ++waited; });
      const BackgroundTask second([&] { ++left; });
      first.Wait();
      EXPECT_EQ(waited, 1);
    });
    EXPECT_EQ(waited, 1);
    EXPECT_EQ(left, 1);
  }
}

}  // namespace
}  // namespace vix
