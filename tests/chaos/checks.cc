#include "tests/chaos/checks.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "proto/files.h"

namespace vix::chaos {
namespace {

using absl::StrCat;
using harness::HasEnded;

// What the clients saw of the job, and then what the last server holds.
std::vector<Sighting> AllSightings(const Submission& submission) {
  std::vector<Sighting> sightings = submission.sightings;
  if (submission.stored) sightings.push_back({*submission.stored, false, submission.failed_downloads});
  return sightings;
}

std::string Describe(const v1::Job& job) {
  return StrCat(v1::JobState_Name(job.state()), " at ", job.end_time().ShortDebugString(), " ",
                job.outcome().error().ShortDebugString());
}

bool SameAnswer(const v1::Job& a, const v1::Job& b) {
  return Describe(a) == Describe(b) && a.outcome().SerializeAsString() == b.outcome().SerializeAsString();
}

bool IsRight(const v1::Result& result, const Recipe& recipe) {
  std::map<std::string, Digest> artefacts;
  for (const v1::Artefact& artefact : result.artefacts()) artefacts[artefact.name()] = FromProto(artefact.digest());
  return !artefacts.empty() && artefacts == recipe.artefacts &&
         result.report_json() == StrCat("{\"quads\":", recipe.quads, "}");
}

bool DiskWasFull(const FaultRecord& faults, Period period) {
  return std::ranges::any_of(faults.full_disk,
                             [&](Period full) { return full.start <= period.end && period.start <= full.end; });
}

bool WasHarmed(const FaultRecord& faults, const Recipe& recipe, Clock::time_point before) {
  const auto harmed = [&](const Digest& blob) {
    const auto found = faults.harmed.find(blob.sha256);
    return found != faults.harmed.end() && found->second <= before;
  };
  return std::ranges::any_of(recipe.inputs, harmed) ||
         std::ranges::any_of(recipe.artefacts, [&](const auto& artefact) { return harmed(artefact.second); });
}

bool IsExplained(const Sighting& sighting, const Submission& submission, const FaultRecord& faults) {
  const v1::Error& error = sighting.job.outcome().error();
  if (error.message().empty()) return false;
  switch (error.code()) {
    case v1::ERROR_CODE_CANCELLED:
      return submission.plan->cancel;
    case v1::ERROR_CODE_BAD_INPUT:
      return submission.plan->recipe.artefacts.empty() && !error.retryable();
    case v1::ERROR_CODE_STORAGE_FULL:
      return error.retryable() && DiskWasFull(faults, {submission.start, sighting.time});
    case v1::ERROR_CODE_DATA_LOST:
      return error.retryable() && WasHarmed(faults, submission.plan->recipe, sighting.time);
    default:
      return false;
  }
}

void CheckAnswers(const Submission& submission, Complaints& complaints) {
  const Sighting* answer = nullptr;
  int announcements = 0;
  const std::vector<Sighting> sightings = AllSightings(submission);
  for (const Sighting& sighting : sightings) {
    announcements += sighting.announced;
    if (answer != nullptr && !SameAnswer(answer->job, sighting.job)) {
      const bool remade =
          answer->job.state() == v1::JOB_STATE_SUCCEEDED && sighting.failed_downloads > answer->failed_downloads;
      if (!remade) {
        complaints.push_back(StrCat(submission.id, " was ", Describe(answer->job), ", then ", Describe(sighting.job)));
      }
    }
    answer = HasEnded(sighting.job) ? &sighting : nullptr;
  }
  // The clients stop reading news before they download, so no remake is among them.
  if (announcements > 1) complaints.push_back(StrCat(submission.id, " was announced ", announcements, " times."));
}

// A remake starts the count of attempts afresh.
bool LogAgrees(const Submission& submission) {
  const auto& entries = submission.log.entries();
  const int64_t starts =
      std::ranges::count_if(entries, [](const v1::Log::Entry& entry) { return entry.text().starts_with("Started"); });
  const auto time_of = [](const v1::Log::Entry& entry) {
    return std::pair(entry.time().seconds(), entry.time().nanos());
  };
  return !entries.empty() && std::ranges::is_sorted(entries, {}, time_of) &&
         (submission.failed_downloads > 0 || starts == submission.stored->attempts());
}

}  // namespace

Complaints CheckNoneLost(const History& history) {
  Complaints complaints;
  for (const Submission& submission : history.submissions) {
    if (!submission.stored || history.listed.count(submission.id) != 1) {
      complaints.push_back(StrCat(submission.id, " was accepted, and is gone or not listed once."));
    } else if (!HasEnded(*submission.stored)) {
      complaints.push_back(StrCat(submission.id, " never ended. ", submission.stored->waiting()));
    }
  }
  if (history.listed.size() != history.submissions.size()) {
    complaints.push_back(StrCat(history.listed.size(), " jobs are listed, of ", history.submissions.size(), "."));
  }
  if (history.queue.queued() + history.queue.running() != 0) {
    complaints.push_back("The queue is not empty: " + history.queue.ShortDebugString());
  }
  return complaints;
}

Complaints CheckResults(const History& history) {
  Complaints complaints;
  for (const Submission& submission : history.submissions) {
    const Recipe& recipe = submission.plan->recipe;
    for (const Sighting& sighting : AllSightings(submission)) {
      const v1::Result& result = sighting.job.outcome().result();
      if (sighting.job.state() != v1::JOB_STATE_SUCCEEDED || IsRight(result, recipe)) continue;
      complaints.push_back(StrCat(submission.id, " has a wrong result: ", result.ShortDebugString()));
      break;
    }
    if (submission.sightings.back().job.state() == v1::JOB_STATE_SUCCEEDED &&
        submission.downloads != recipe.artefacts) {
      complaints.push_back(StrCat(submission.id, " gave the wrong bytes."));
    }
  }
  return complaints;
}

Complaints CheckAnsweredOnce(const History& history) {
  Complaints complaints;
  if (history.logged_endings.empty()) complaints.emplace_back("The servers logged the end of no job.");
  for (const Submission& submission : history.submissions) {
    CheckAnswers(submission, complaints);
    if (submission.stored && !LogAgrees(submission)) {
      complaints.push_back(StrCat(submission.id, " disagrees with its log: ", submission.log.ShortDebugString()));
    }
    if (const size_t endings = history.logged_endings.count(submission.id); endings > 1 + submission.failed_downloads) {
      complaints.push_back(StrCat("The servers logged the end of ", submission.id, " ", endings, " times."));
    }
  }
  return complaints;
}

Complaints CheckBatches(const History& history) {
  std::map<std::string, std::map<v1::JobState, int64_t>> states;
  std::map<std::string, std::vector<std::string>> members;
  for (const Submission& submission : history.submissions) {
    if (submission.stored) ++states[submission.batch_id][submission.stored->state()];
    members[submission.batch_id].push_back(submission.id);
  }
  Complaints complaints;
  for (const auto& [id, batch] : history.batches) {
    const v1::Batch& counts = batch.counts;
    if (counts.queued() != 0 || counts.running() != 0 || counts.succeeded() != states[id][v1::JOB_STATE_SUCCEEDED] ||
        counts.failed() != states[id][v1::JOB_STATE_FAILED] ||
        counts.cancelled() != states[id][v1::JOB_STATE_CANCELLED]) {
      complaints.push_back(StrCat(id, " miscounts its jobs: ", counts.ShortDebugString()));
    }
    if (!std::ranges::is_permutation(batch.ended, members[id])) {
      complaints.push_back(StrCat(id, " does not tell of each of its jobs once."));
    }
  }
  return complaints;
}

Complaints CheckFailures(const History& history) {
  Complaints complaints = history.faults.deaths;
  for (const Refusal& refusal : history.refusals) {
    if (absl::IsResourceExhausted(refusal.status) && DiskWasFull(history.faults, refusal.period)) continue;
    complaints.push_back(StrCat(refusal.call, " failed: ", refusal.status.ToString()));
  }
  for (const Submission& submission : history.submissions) {
    for (const Sighting& sighting : submission.sightings) {
      if (!sighting.job.outcome().has_error() || IsExplained(sighting, submission, history.faults)) continue;
      complaints.push_back(StrCat("No fault explains that ", submission.id, " was ", Describe(sighting.job)));
      break;
    }
    for (const Digest& artefact : submission.lost_artefacts) {
      if (history.faults.harmed.contains(artefact.sha256)) continue;
      complaints.push_back(StrCat(submission.id, " lost ", artefact.sha256, ", which nothing had harmed."));
    }
    if (submission.sightings.back().job.outcome().error().retryable() && !submission.superseded) {
      complaints.push_back(StrCat(submission.id, " failed, and could not be submitted again."));
    }
  }
  return complaints;
}

Complaints CheckDatabase(const History& history) {
  Complaints complaints;
  for (const std::string& fault : history.index_faults) complaints.push_back("SQLite finds: " + fault);
  for (const std::string& fault : history.verification.index_faults())
    complaints.push_back("The server finds: " + fault);
  if (history.verification.lost_blobs() > std::ssize(history.faults.harmed)) {
    complaints.push_back("More blobs are lost than were harmed: " + history.verification.ShortDebugString());
  }
  if (history.second_verification.lost_blobs() != 0) complaints.push_back("Verifying left lost blobs in the index.");
  return complaints;
}

Complaints CheckAll(const History& history) {
  Complaints all;
  for (const auto check :
       {CheckNoneLost, CheckResults, CheckAnsweredOnce, CheckBatches, CheckFailures, CheckDatabase}) {
    std::ranges::move(check(history), std::back_inserter(all));
  }
  return all;
}

}  // namespace vix::chaos
