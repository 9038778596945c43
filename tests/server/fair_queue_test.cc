#include "server/queue/fair_queue.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <list>
#include <random>

namespace vix {
namespace {

class Turns : public testing::Test {
 protected:
  void Add(int count, const std::string& client, const std::string& batch = "", int priority = 0) {
    for (int i = 0; i < count; ++i) {
      Claim& claim = claims_.emplace_back(Claim{.client = client, .batch = batch, .priority = priority});
      queue_.Admit(claim);
      queue_.Wait(claim, {});
    }
  }

  Claim& Start() {
    const Claim* next = queue_.Next([](const Demand& /*demand*/) { return true; });
    Claim& claim = *std::ranges::find_if(claims_, [&](const Claim& each) { return &each == next; });
    queue_.Run(claim);
    return claim;
  }

  // The clients and batches of the next jobs on one worker.
  std::string Serve(int count) {
    std::string order;
    for (int i = 0; i < count; ++i) {
      Claim& claim = Start();
      order += claim.client + claim.batch;
      queue_.Dismiss(claim);
    }
    return order;
  }

  std::list<Claim> claims_;
  FairQueue queue_;
};

TEST_F(Turns, OneJobOvertakesAnotherClientsThousandsWhateverTheirPriority) {
  Add(10'000, "a", "", 100);
  Serve(5);
  Add(1, "b");
  EXPECT_EQ(Serve(2), "ba");
}

TEST_F(Turns, OneClientsBatchesTakeTurnsFromWhenTheyArrive) {
  Add(100, "a", "1");
  Serve(50);
  Add(100, "a", "2");
  EXPECT_EQ(Serve(5), "a2a1a2a1a2");
}

TEST_F(Turns, PriorityOrdersAClientsJobsAndBelowZeroYieldsToOthers) {
  Add(1, "a", "-", -1);
  Add(1, "a", "0");
  Add(1, "a", "+", 5);
  Add(4, "b");
  EXPECT_EQ(Serve(7), "a+ba0bbba-");
}

TEST_F(Turns, AJobThatLostItsWorkerKeepsItsPlace) {
  Add(3, "a");
  Claim& first = Start();
  queue_.Wait(first, {});
  EXPECT_EQ(&Start(), &first);
}

TEST_F(Turns, ClientsHoldEqualSharesOfTheWorkersHoweverLongTheirJobsRun) {
  for (const char* client : {"a", "b", "c"}) Add(600, client);
  std::vector<Claim*> running;
  std::mt19937 random(3);
  for (int step = 0; step < 500; ++step) {
    while (running.size() < 9) running.push_back(&Start());
    for (const char* client : {"a", "b", "c"}) ASSERT_EQ(std::ranges::count(running, client, &Claim::client), 3);
    // The jobs of "a" seldom end.
    const auto ending = running.begin() + static_cast<int>(random() % running.size());
    if ((*ending)->client == "a" && random() % 10 != 0) continue;
    queue_.Dismiss(**ending);
    running.erase(ending);
  }
  EXPECT_LT(queue_.waiting(), 1600);
}

}  // namespace
}  // namespace vix
