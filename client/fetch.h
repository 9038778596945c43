#pragma once

#include <map>
#include <string>
#include <vector>

#include "client/connection.h"
#include "client/outputs.h"

namespace vix {

// Keeps `job` up to date until it has ended.
absl::Status Await(Connection& connection, v1::Job& job, Observer& observer);

// What WriteOutputs takes.
struct Fetched {
  std::vector<OutputFile> files;
  std::map<std::string, std::string> contents;
};

// Awaits `job`, and downloads and checks what `outputs` asks for; nothing if the job does not succeed. If the server
// finds an artefact damaged, it runs the job again, and this waits for that too.
absl::StatusOr<Fetched> Fetch(Connection& connection, v1::Job& job, const Outputs& outputs, Observer& observer);

}  // namespace vix
