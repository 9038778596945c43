#include "tests/chaos/forgeries.h"

#include <algorithm>
#include <fstream>
#include <functional>

#include "proto/errors.h"
#include "tests/chaos/audit.h"

namespace vix::chaos {
namespace {

struct Forgery {
  std::string name;
  Complaints (*check)(const History&);
  // The submission is one that succeeded with no trouble.
  std::function<void(History&, Submission&)> forge;
};

Submission& Untroubled(History& history) {
  const auto found = std::ranges::find_if(history.submissions, [](const Submission& each) {
    return each.stored->state() == v1::JOB_STATE_SUCCEEDED && each.failed_downloads == 0 && !each.plan->cancel &&
           !each.batch_id.empty() && !each.sightings.front().job.has_outcome() && each.id.ends_with("-1");
  });
  if (found == history.submissions.end()) throw std::runtime_error("No job of a batch simply succeeded.");
  return *found;
}

// Fails the job in a run that had no fault to excuse it.
Forgery Failing(v1::ErrorCode code) {
  return {v1::ErrorCode_Name(code) + " without a cause", CheckFailures, [code](History& history, Submission& job) {
            job.sightings.back().job.mutable_outcome()->mutable_error()->CopyFrom(MakeError(code, "Forged."));
            job.superseded = true;
            job.lost_artefacts.clear();
            history = {.submissions = {job}};
          }};
}

void OverwriteSecondPage(const std::filesystem::path& database) {
  constexpr int kPageSize = 4096;
  std::fstream file(database, std::ios::in | std::ios::out | std::ios::binary);
  file.seekp(kPageSize) << std::string(kPageSize, 'x');
}

std::vector<Forgery> Forgeries(const std::filesystem::path& database) {
  using H = History;
  using S = Submission;
  return {
      {"a job that is gone", CheckNoneLost, [](H&, S& job) { job.stored.reset(); }},
      {"a job that never ends", CheckNoneLost, [](H&, S& job) { job.stored->set_state(v1::JOB_STATE_QUEUED); }},
      {"a job that nobody sent", CheckNoneLost, [](H& all, S&) { all.listed.insert("stray"); }},
      {"wrong bytes", CheckResults, [](H&, S& job) { job.downloads.begin()->second = DigestOf("wrong"); }},
      {"another setting's result", CheckResults,
       [](H&, S& job) { job.stored->mutable_outcome()->mutable_result()->set_report_json(R"({"quads":1})"); }},
      {"a second answer", CheckAnsweredOnce, [](H&, S& job) { job.stored->mutable_end_time()->set_seconds(1); }},
      {"a job that runs again", CheckAnsweredOnce, [](H&, S& job) { job.sightings.push_back(job.sightings.front()); }},
      {"a second announcement", CheckAnsweredOnce, [](H&, S& job) { job.sightings.back().announced = true; }},
      {"two logged endings", CheckAnsweredOnce, [](H& all, S& job) { all.logged_endings.insert({job.id, job.id}); }},
      {"a log that goes on after the end", CheckAnsweredOnce, [](H&, S& job) { job.log.MergeFrom(v1::Log(job.log)); }},
      {"a miscounted batch", CheckBatches, [](H& all, S& job) { all.batches[job.batch_id].counts.set_succeeded(0); }},
      {"repeated news", CheckBatches, [](H& all, S& job) { all.batches[job.batch_id].ended.push_back(job.id); }},
      Failing(v1::ERROR_CODE_INTERNAL),
      Failing(v1::ERROR_CODE_CANCELLED),
      Failing(v1::ERROR_CODE_BAD_INPUT),
      Failing(v1::ERROR_CODE_STORAGE_FULL),
      Failing(v1::ERROR_CODE_DATA_LOST),
      {"an artefact lost by itself", CheckFailures, [](H&, S& job) { job.lost_artefacts.push_back(DigestOf("")); }},
      {"an unclear refusal", CheckFailures,
       [](H& all, S&) { all.refusals.push_back({"Submit", absl::InternalError("Forged."), all.faults.full_disk[0]}); }},
      {"a blob that stays lost", CheckDatabase, [](H& all, S&) { all.second_verification.set_lost_blobs(1); }},
      {"a ruined page of the index", CheckDatabase,
       [database](H& all, S&) {
         OverwriteSecondPage(database);
         all.index_faults = IndexFaults(database);
       }},
  };
}

}  // namespace

ForgeryTrial TryForgeries(const History& sound, const std::filesystem::path& database) {
  ForgeryTrial trial;
  for (const Forgery& forgery : Forgeries(database)) {
    History forged = sound;
    forgery.forge(forged, Untroubled(forged));
    ++trial.tried;
    if (forgery.check(forged).empty()) trial.unnoticed.push_back("The checks did not notice " + forgery.name + ".");
  }
  return trial;
}

}  // namespace vix::chaos
