#include "server/slurm/policy.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "server/slurm/roster.h"

namespace vix::slurm {
namespace {

using enum Phase;
using std::chrono::seconds;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// Their ids count from 1.
std::vector<Recruit> Recruits(const std::vector<Phase>& phases) {
  std::vector<Recruit> recruits;
  for (const Phase phase : phases) recruits.push_back({std::to_string(recruits.size() + 1), phase});
  return recruits;
}

TEST(SlurmPolicy, AsksForAWorkerForEachTaskThatNoneIsComingFor) {
  EXPECT_EQ(Decide({0, 10}, {}).submit, 0);
  EXPECT_EQ(Decide({3, 10}, {}).submit, 3);
  EXPECT_EQ(Decide({5, 10}, Recruits({kPending, kStarting, kIdle})).submit, 2);
  EXPECT_EQ(Decide({5, 10}, Recruits({kBusy, kSpent})).submit, 5);
}

TEST(SlurmPolicy, CountsEveryPhaseAgainstTheLimit) {
  EXPECT_EQ(Decide({100'000, 6}, Recruits({kPending, kStarting, kIdle, kBusy, kSpent})).submit, 1);
}

TEST(SlurmPolicy, GivesUpTheNewestPendingWorkers) {
  const std::vector<Recruit> recruits = Recruits({kPending, kPending, kStarting, kPending, kBusy});
  EXPECT_THAT(Decide({4, 10}, recruits).surplus, IsEmpty());
  EXPECT_THAT(Decide({2, 10}, recruits).surplus, ElementsAre("4", "2"));
  EXPECT_THAT(Decide({0, 10}, recruits).surplus, ElementsAre("4", "2", "1"));
  EXPECT_THAT(Decide({99, 4}, recruits).surplus, ElementsAre("4")) << "The limit was lowered.";
}

TEST(SlurmPolicy, TriesOneWorkerAtATimeAfterFailures) {
  EXPECT_EQ(Decide({9, 10, true}, Recruits({kBusy})).submit, 1);
  EXPECT_EQ(Decide({9, 10, true}, Recruits({kStarting})).submit, 0);
}

// Carries out plans until there is nothing to do, and fails if one undoes another.
void Settle(const Demand& demand, std::vector<Recruit>& recruits) {
  const size_t most = std::max<size_t>(demand.most_workers, recruits.size());
  for (int round = 0; round < 10; ++round) {
    const Plan plan = Decide(demand, recruits);
    if (plan.submit == 0 && plan.surplus.empty()) return;
    ASSERT_TRUE(plan.surplus.empty() || (plan.submit == 0 && round == 0));
    for (const std::string& id : plan.surplus) {
      ASSERT_EQ(std::erase_if(recruits, [&](const Recruit& one) { return one.id == id && one.phase == kPending; }), 1);
    }
    for (int i = 0; i < plan.submit; ++i) recruits.push_back({"new", kPending});
    ASSERT_LE(recruits.size(), most);
  }
  FAIL() << "It never settles.";
}

TEST(SlurmPolicy, SettlesWhereEachTaskHasAWorkerOrTheLimitIsMet) {
  for (int seed = 0; seed < 2000; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const Demand demand = {static_cast<int64_t>(random() % 150), static_cast<int>(1 + random() % 100)};
    std::vector<Phase> phases(random() % 100);
    for (Phase& phase : phases) phase = static_cast<Phase>(random() % 5);
    std::vector<Recruit> recruits = Recruits(phases);
    ASSERT_NO_FATAL_FAILURE(Settle(demand, recruits));

    const auto count = [&](Phase phase) { return std::ranges::count(recruits, phase, &Recruit::phase); };
    const int64_t available = std::ssize(recruits) - count(kBusy) - count(kSpent);
    EXPECT_TRUE(available >= demand.waiting || std::ssize(recruits) >= demand.most_workers);
    if (count(kPending) == 0) continue;
    EXPECT_LE(available, demand.waiting);
    EXPECT_LE(std::ssize(recruits), demand.most_workers);
  }
}

TEST(SlurmBackoff, DoublesUpToFiveMinutesAndCountsABurstOnce) {
  Backoff backoff;
  Backoff::Time now;
  for (const int pause : {2, 4, 8, 16, 32, 64, 128, 256, 300, 300}) {
    ASSERT_TRUE(backoff.Allows(now));
    backoff.Fail(now);
    backoff.Fail(now + seconds(1));
    EXPECT_FALSE(backoff.Allows(now + seconds(pause - 1)));
    now += seconds(pause);
  }
  backoff.Fail(now);
  backoff.Succeed();
  EXPECT_TRUE(backoff.Allows(now));
  EXPECT_FALSE(backoff.is_failing());
}

v1::ListWorkersResponse Connected(const std::string& name, v1::WorkerState state, int jobs_done = 0) {
  v1::ListWorkersResponse list;
  v1::Worker& worker = *list.add_workers();
  worker.set_name(name);
  worker.set_state(state);
  worker.set_reason("It is of build 0.");
  worker.set_jobs_done(jobs_done);
  return list;
}

TEST(SlurmRoster, FollowsAWorkerFromTheQueueToItsEnd) {
  Roster roster;
  roster.Add("7");
  const auto phase = [&](const char* state) { return roster.Update({{"7", state}}).recruits.at(0).phase; };
  EXPECT_EQ(phase("PENDING"), kPending);
  roster.Observe(Connected("another", v1::WORKER_STATE_IDLE));
  EXPECT_EQ(phase("RUNNING"), kStarting);
  roster.Observe(Connected("slurm-7", v1::WORKER_STATE_BUSY, 1));
  EXPECT_TRUE(roster.Update({{"7", "RUNNING"}}).has_new_proof);
  roster.Observe(Connected("slurm-7", v1::WORKER_STATE_BUSY, 2));
  EXPECT_FALSE(roster.Update({{"7", "RUNNING"}}).has_new_proof);
  EXPECT_EQ(phase("RUNNING"), kBusy);
  roster.Observe(Connected("slurm-7", v1::WORKER_STATE_DRAINING));
  EXPECT_EQ(phase("RUNNING"), kSpent);
  roster.Observe({});
  EXPECT_EQ(phase("A_STATE_OF_THE_FUTURE"), kSpent);

  const Roster::News news = roster.Update({{"7", "COMPLETED"}});
  EXPECT_EQ(news.left.size(), 1);
  EXPECT_THAT(news.failed, IsEmpty());
  EXPECT_TRUE(roster.empty());
}

TEST(SlurmRoster, TellsEachFailureAndHindranceOnce) {
  Roster roster;
  for (const char* id : {"1", "2", "3", "4", "5", "6"}) roster.Add(id);
  roster.Observe(Connected("slurm-4", v1::WORKER_STATE_OTHER_BUILD));
  const std::vector<Allocation> listed = {{"1", "FAILED", {.exit_code = 127}},
                                          {"2", "FAILED", {}, "node", "JobLaunchFailure"},
                                          {"3", "COMPLETED"},
                                          {"4", "RUNNING"},
                                          {"5", "PREEMPTED"},
                                          {"6", "PENDING", {}, "", "PartitionTimeLimit"}};
  const Roster::News news = roster.Update(listed);
  std::vector<std::string> causes;
  for (const Roster::Failure& failure : news.failed) causes.push_back(failure.cause);
  EXPECT_THAT(causes, ElementsAre(HasSubstr("exit code 127"), HasSubstr("--slurm-logs"), HasSubstr("never reached"),
                                  HasSubstr("build 0")));
  EXPECT_EQ(news.blocked.size(), 1);

  const Roster::News again = roster.Update(listed);
  EXPECT_EQ(again.failed.size() + again.blocked.size() + again.left.size(), 0);
}

TEST(SlurmRoster, CountsTheLastServersWorkersAndDoesNotBlameThemForAnUpgrade) {
  Roster roster;
  const std::vector<Allocation> listed = {{"1", "FAILED"}, {"2", "RUNNING"}, {"3", "PENDING"}};
  EXPECT_EQ(roster.Update(listed).recruits.size(), 2);
  roster.Observe(Connected("slurm-2", v1::WORKER_STATE_OTHER_BUILD));
  EXPECT_THAT(roster.Update(listed).failed, IsEmpty());
}

}  // namespace
}  // namespace vix::slurm
