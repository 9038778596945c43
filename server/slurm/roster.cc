#include "server/slurm/roster.h"

#include <utility>

#include "absl/strings/str_cat.h"

namespace vix::slurm {
namespace {

bool AwaitsItsTurn(const std::string& reason) {
  return reason == "None" || reason == "Priority" || reason == "Resources";
}

}  // namespace

void Roster::Add(const std::string& id) { members_[WorkerName(id)] = {}; }

void Roster::Observe(const v1::ListWorkersResponse& connected) {
  for (auto& [name, member] : members_) member.state = v1::WORKER_STATE_UNSPECIFIED;
  for (const v1::Worker& worker : connected.workers()) {
    const auto found = members_.find(worker.name());
    if (found == members_.end()) continue;
    Member& member = found->second;
    member.state = worker.state();
    member.has_connected = true;
    if (worker.state() == v1::WORKER_STATE_OTHER_BUILD) member.refusal = worker.reason();
    if (worker.jobs_done() > 0 && !std::exchange(member.has_worked, true)) has_new_proof_ = true;
  }
}

Roster::News Roster::Update(const std::vector<Allocation>& listed) {
  News news = {.has_new_proof = std::exchange(has_new_proof_, false)};
  std::map<std::string, Member> remaining;
  for (const Allocation& job : listed) {
    const std::string name = WorkerName(job.id);
    const auto known = members_.find(name);
    if (known == members_.end() && job.HasEnded()) continue;
    Member member = known == members_.end() ? Member{.is_inherited = true} : known->second;

    if (std::string cause = FaultOf(job, member); !cause.empty() && !std::exchange(member.has_failed, true)) {
      news.failed.push_back({job, std::move(cause)});
    }
    if (job.HasEnded()) {
      if (!member.has_failed) news.left.push_back(job);
      continue;
    }
    if (job.state == "PENDING" && !AwaitsItsTurn(job.reason) &&
        std::exchange(member.pending_reason, job.reason) != job.reason) {
      news.blocked.push_back(job);
    }
    news.recruits.push_back({job.id, PhaseOf(job, member)});
    remaining.emplace(name, std::move(member));
  }
  members_ = std::move(remaining);
  return news;
}

Phase Roster::PhaseOf(const Allocation& job, const Member& member) {
  if (member.state == v1::WORKER_STATE_IDLE) return Phase::kIdle;
  if (member.state == v1::WORKER_STATE_BUSY) return Phase::kBusy;
  if (job.state == "PENDING") return Phase::kPending;
  const bool is_on_node = job.state == "RUNNING" || job.state == "CONFIGURING";
  return is_on_node && !member.has_connected ? Phase::kStarting : Phase::kSpent;
}

std::string Roster::FaultOf(const Allocation& job, const Member& member) {
  if (!member.refusal.empty() && !member.is_inherited) return member.refusal;
  if (job.state == "FAILED" && job.reason == "JobLaunchFailure") {
    return "Slurm could not start it. Can the node write to the folder of --slurm-logs?";
  }
  if (job.state == "FAILED") return absl::StrCat("It ended with ", job.ending.Describe(), ".");
  if (job.state == "BOOT_FAIL" || job.state == "DEADLINE" || job.state == "OUT_OF_MEMORY") {
    return absl::StrCat("Slurm ended it with ", job.state, ".");
  }
  if (job.state == "COMPLETED" && !member.has_connected && !member.is_inherited) return "It never reached the server.";
  return "";
}

}  // namespace vix::slurm
