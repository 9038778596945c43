#include "server/queue/fair_queue.h"

#include <algorithm>
#include <tuple>

namespace vix {

bool FairQueue::Sooner::operator()(const Claim* a, const Claim* b) const {
  return std::tuple(-a->priority, a->round, a->arrival) < std::tuple(-b->priority, b->round, b->arrival);
}

void FairQueue::Admit(Claim& claim) {
  Share& share = shares_[claim.client];
  Flow& flow = share.flows[{claim.batch, claim.priority}];
  ++flow.claims;
  claim.round = flow.last_round = std::max(flow.last_round + 1, share.round_of_priority[claim.priority]);
  claim.arrival = ++clock_;
}

void FairQueue::Dismiss(Claim& claim) {
  Share& share = shares_.at(claim.client);
  Withdraw(claim, share);
  const auto flow = share.flows.find({claim.batch, claim.priority});
  if (--flow->second.claims == 0) share.flows.erase(flow);
  if (share.flows.empty()) shares_.erase(claim.client);
}

void FairQueue::Wait(Claim& claim, const Demand& demand) {
  Share& share = shares_.at(claim.client);
  Withdraw(claim, share);
  auto& [kept_demand, line] = *share.waiting.try_emplace(demand).first;
  line.insert(&claim);
  claim.waits_for = &kept_demand;
  ++waiting_;
}

void FairQueue::Run(Claim& claim) {
  Share& share = shares_.at(claim.client);
  Withdraw(claim, share);
  int64_t& round = share.round_of_priority[claim.priority];
  round = std::max(round, claim.round);
  share.last_served = ++clock_;
  claim.runs = true;
  ++share.running;
  ++running_;
}

const Claim* FairQueue::Next(absl::FunctionRef<bool(const Demand&)> is_met) const {
  const Claim* next = nullptr;
  std::tuple<bool, int64_t, int64_t, int64_t> next_turn;
  for (const auto& [client, share] : shares_) {
    const Claim* own = nullptr;
    for (const auto& [demand, line] : share.waiting) {
      if (is_met(demand) && (own == nullptr || Sooner()(*line.begin(), own))) own = *line.begin();
    }
    if (own == nullptr) continue;
    const std::tuple turn(own->priority < 0, share.running, share.last_served, own->arrival);
    if (next != nullptr && next_turn < turn) continue;
    next = own;
    next_turn = turn;
  }
  return next;
}

int64_t FairQueue::CountLike(const Claim& claim) const {
  const auto share = shares_.find(claim.client);
  if (share == shares_.end()) return 0;
  const auto flow = share->second.flows.find({claim.batch, claim.priority});
  return flow == share->second.flows.end() ? 0 : flow->second.claims;
}

int64_t FairQueue::LargestMemoryDemand() const {
  int64_t largest = 0;
  for (const auto& [client, share] : shares_) {
    if (!share.waiting.empty()) largest = std::max(largest, share.waiting.rbegin()->first.memory_bytes);
  }
  return largest;
}

void FairQueue::Withdraw(Claim& claim, Share& share) {
  if (std::exchange(claim.runs, false)) {
    --share.running;
    --running_;
  }
  if (const Demand* demand = std::exchange(claim.waits_for, nullptr)) {
    const auto line = share.waiting.find(*demand);
    line->second.erase(&claim);
    if (line->second.empty()) share.waiting.erase(line);
    --waiting_;
  }
}

}  // namespace vix
