// Reads what the server holds once the faults are over.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tests/chaos/history.h"

namespace vix::chaos {

// Adds each job as it is stored, its log, the batches and the server's own verification to `history`.
void Audit(Channel& server, History& history);

// The job of each "job ended" in a server's log of JSON lines.
std::multiset<std::string> LoggedEndings(const std::filesystem::path& log);

// What SQLite finds wrong with a database that no server has open.
std::vector<std::string> IndexFaults(const std::filesystem::path& database);

}  // namespace vix::chaos
