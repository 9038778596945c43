#include "server/access/expiry_alarm.h"

#include <gmock/gmock.h>

#include <vector>

namespace vix {
namespace {

TEST(ExpiryAlarm, RingsDailyFromThirtyDaysAheadAndAtTheExpiry) {
  using enum ExpiryAlarm::Ring;
  using std::chrono::hours;
  const ExpiryAlarm::Time expiry = ExpiryAlarm::Time() + std::chrono::days(1000);
  ExpiryAlarm alarm(expiry);
  std::vector<ExpiryAlarm::Ring> rings;
  for (const int hour : {-721, -720, -697, -696, -1, 0, 23, 24}) rings.push_back(alarm.Check(expiry + hours(hour)));
  EXPECT_THAT(rings, testing::ElementsAre(kSilent, kSoon, kSilent, kSoon, kSoon, kExpired, kSilent, kExpired));
}

}  // namespace
}  // namespace vix
