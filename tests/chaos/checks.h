// The farm's promises, each as a function that lists the ways in which a history breaks it.
#pragma once

#include <string>
#include <vector>

#include "tests/chaos/history.h"

namespace vix::chaos {

using Complaints = std::vector<std::string>;

// Every accepted job has ended and is still there, and there is no other.
Complaints CheckNoneLost(const History& history);
// Every result, and every byte downloaded, is what the oracle says.
Complaints CheckResults(const History& history);
// A job that has been seen to end stays as it was, unless a download found its artefact lost. Its log agrees.
Complaints CheckAnsweredOnce(const History& history);
// A batch's counts and news are those of its jobs.
Complaints CheckBatches(const History& history);
// Each failure is clear, has a fault that explains it, and is cured by submitting again. No program died by itself.
Complaints CheckFailures(const History& history);
Complaints CheckDatabase(const History& history);

Complaints CheckAll(const History& history);

}  // namespace vix::chaos
