// What JSON and messages call the values of the API.
#pragma once

#include <string>
#include <vector>

#include "vix/v1/service.pb.h"

namespace vix {

// Each is "unknown" for a value that this build lacks, which a newer server may send.
std::string KindName(const v1::Job& job);
std::string StateName(const v1::Job& job);
std::string StateName(const v1::Worker& worker);
std::string CodeName(const v1::Error& error);
// "ok", or the name of its error's code.
std::string CodeName(const v1::Outcome& outcome);

// That of a job which stands as the batch does: "succeeded" only once every job that was meant for it has.
std::string StateName(const v1::Batch& batch);

// The jobs that were meant for the batch and that the server lacks: not yet sent, never sent, or deleted.
int64_t AbsentFrom(const v1::Batch& batch);

// The client's warnings, and then the job's.
std::vector<std::string> WarningsOf(const v1::Job& job);

}  // namespace vix
