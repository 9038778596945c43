// Jobs as the API has them, and as the index does.
#pragma once

#include <string>

#include "storage/job_table.h"
#include "vix/v1/job.pb.h"

namespace vix {

// Gives `job` its outcome, and the state that follows from it.
void End(v1::Job& job, const v1::Outcome& outcome);
// The same, with a result from the cache.
void EndAsHit(v1::Job& job, const v1::Outcome& outcome);
JobEnding EndingOf(const v1::Outcome& outcome);

// A row knows only whether its job has ended, so every other job is called queued.
v1::Job ToJob(const JobRow& row);
// A job with no key is one that failed before its dependencies were known.
JobRow ToRow(const v1::Job& job);

// Equal for the jobs of one client, kind and label.
int64_t LineageOf(const v1::Job& job);

// Leaves what a list shows.
void Abridge(v1::Job& job);

}  // namespace vix
