// All that was done and seen in a run. The checks read nothing else.
#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "tests/chaos/plan.h"

namespace vix::chaos {

using Clock = std::chrono::steady_clock;

struct Period {
  Clock::time_point start = Clock::now();
  Clock::time_point end = Clock::time_point::max();
};

struct Sighting {
  v1::Job job;
  bool announced = false;  // It came as a batch's news, which tells of each ending once.
  // Of the downloads so far, those that may have had the server make the job again: it found the artefact lost, or its
  // answer did not arrive.
  int failed_downloads = 0;
  Clock::time_point time = Clock::now();
};

// One job on the server. A planned job takes more than one if it fails and is submitted again.
struct Submission {
  std::string id;
  const PlannedJob* plan = nullptr;
  std::string batch_id;
  Clock::time_point start = Clock::now();
  bool superseded = false;

  std::vector<Sighting> sightings;
  int failed_downloads = 0;
  std::map<std::string, Digest> downloads;  // Of the bytes that arrived, by the artefact's name.
  std::vector<Digest> lost_artefacts;       // Those that the server reported lost, or that arrived damaged.

  // As a server that was started after the last fault tells them.
  std::optional<v1::Job> stored;
  v1::Log log;
};

// An RPC that failed, other than for a lost connection or a lost artefact.
struct Refusal {
  std::string call;
  absl::Status status;
  Period period;
};

struct FaultRecord {
  std::map<std::string, int> counts;
  std::vector<Period> full_disk;
  std::map<std::string, Clock::time_point> harmed;  // When each of the server's blobs was first harmed, by SHA-256.
  std::vector<std::string> deaths;                  // Of programs that ended unasked.
};

struct StoredBatch {
  v1::Batch counts;
  std::vector<std::string> ended;  // The jobs in its news, from the start.
};

struct History {
  std::vector<Submission> submissions;
  std::vector<Refusal> refusals;
  FaultRecord faults;

  std::multiset<std::string> listed;
  std::multiset<std::string> logged_endings;  // In the log that all the servers wrote.
  std::map<std::string, StoredBatch> batches;
  v1::Queue queue;
  v1::Verification verification;
  v1::Verification second_verification;
  std::vector<std::string> index_faults;  // By SQLite itself, with the server stopped.
};

}  // namespace vix::chaos
