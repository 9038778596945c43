#include "tests/chaos/run.h"

#include <deque>
#include <iostream>
#include <list>
#include <thread>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "tests/chaos/audit.h"
#include "tests/chaos/client.h"
#include "tests/chaos/farm.h"
#include "tests/chaos/forgeries.h"

namespace vix::chaos {
namespace {

constexpr int kClients = 6;
constexpr int kJobsPerFault = 8;
// No fault starts among so many last jobs, which leave the clients too little to do.
constexpr int kCalmEnd = 24;
// Only a hang lets this long pass without a job finishing.
constexpr std::chrono::seconds kStall(90);
constexpr size_t kMostComplaints = 30;

// In rounds that hold each kind once, so that none is left to luck.
std::deque<Fault> PlanFaults(int jobs, Dice& dice) {
  std::deque<Fault> faults;
  std::vector<Fault> round;
  while (faults.size() < (jobs - kCalmEnd) / kJobsPerFault) {
    if (round.empty()) {
      for (int kind = 0; kind < kFaultKinds; ++kind) round.push_back(static_cast<Fault>(kind));
    }
    const auto next = round.begin() + dice.Below(std::ssize(round));
    faults.push_back(*next);
    round.erase(next);
  }
  return faults;
}

// Paced by finished jobs, so a slow machine meets as many faults as a fast one. Returns early if the farm stalls.
void StrikeUntilDone(int jobs, std::deque<Fault> faults, Farm& farm, Agenda& agenda) {
  int struck = 0;
  int finished = 0;
  for (Clock::time_point moved = Clock::now(); finished < jobs && Clock::now() < moved + kStall;) {
    farm.Tend();
    if (std::exchange(finished, agenda.finished()) != finished) moved = Clock::now();
    if (!faults.empty() && finished >= (struck + 1) * kJobsPerFault && farm.Strike(faults[0], agenda.BlobsInUse())) {
      faults.pop_front();
      ++struck;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

void Work(int jobs, const std::deque<Fault>& faults, Farm& farm, Agenda& agenda, History& history) {
  std::list<Client> clients;
  {
    std::vector<std::jthread> threads;
    const absl::Cleanup release_clients = [&] {
      agenda.Abandon();
      farm.Quiesce();
    };
    for (int i = 0; i < kClients; ++i) {
      threads.emplace_back(&Client::Run,
                           &clients.emplace_back(absl::StrCat("client-", i), farm.relayed_address(), agenda));
    }
    StrikeUntilDone(jobs, faults, farm, agenda);
  }
  for (const Client& client : clients) client.AddTo(history);
}

std::map<std::string, int> CountOutcomes(const History& history) {
  std::map<std::string, int> counts;
  for (const Submission& submission : history.submissions) {
    const v1::Job job = submission.stored.value_or(v1::Job());
    const bool failed = job.state() == v1::JOB_STATE_FAILED;
    ++counts[failed ? v1::ErrorCode_Name(job.outcome().error().code()) : v1::JobState_Name(job.state())];
    counts["Accepted"] += 1;
    counts["Answered from the cache"] += job.cached();
    counts["Started more than once"] += job.attempts() > 1;
    counts["Submitted again"] += submission.superseded;
    counts["Found an artefact lost"] += !submission.lost_artefacts.empty();
  }
  counts["Batches"] = static_cast<int>(history.batches.size());
  counts["Calls refused"] = static_cast<int>(history.refusals.size());
  return counts;
}

void PrintCounts(const std::string& title, const std::map<std::string, int>& counts) {
  std::cout << title << "\n";
  for (const auto& [name, count] : counts) std::cout << absl::StrFormat("  %-36s%6d\n", name, count);
}

}  // namespace

bool Run(const RunOptions& options, const std::filesystem::path& folder, const std::filesystem::path& disk) {
  Dice dice(options.seed);
  const std::vector<Group> plan = PlanJobs(options.jobs, dice);
  const std::deque<Fault> faults = PlanFaults(options.jobs, dice);
  Agenda agenda(plan);
  Farm farm(options.programs, folder, disk, dice);
  const std::filesystem::path database = farm.data() / "index.sqlite";

  History history;
  harness::Connect(farm.direct_address(), "auditor");
  Work(options.jobs, faults, farm, agenda, history);
  Audit(*harness::Connect(farm.direct_address(), "auditor"), history);
  farm.Close();
  history.faults = farm.record();
  history.logged_endings = LoggedEndings(farm.server_log());
  history.index_faults = IndexFaults(database);
  PrintCounts("Faults", history.faults.counts);
  PrintCounts(absl::StrCat("Outcomes of ", options.jobs, " jobs, with seed ", options.seed), CountOutcomes(history));

  Complaints complaints = CheckAll(history);
  if (complaints.empty()) {
    const ForgeryTrial trial = TryForgeries(history, database);
    std::cout << "The checks found nothing wrong, and rejected " << trial.tried - trial.unnoticed.size() << " of "
              << trial.tried << " forgeries.\n";
    complaints = trial.unnoticed;
  }
  for (size_t i = 0; i < std::min(complaints.size(), kMostComplaints); ++i) std::cout << complaints[i] << "\n";
  if (complaints.size() > kMostComplaints) std::cout << "And " << complaints.size() - kMostComplaints << " more.\n";
  return complaints.empty();
}

}  // namespace vix::chaos
