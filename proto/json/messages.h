// The API's messages as scripts see them. These shapes are a promise: add keys, but change none. docs/cli.md lists
// them.
#pragma once

#include <map>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "vix/v1/service.pb.h"

namespace vix {

// Where each artefact was written, by its name.
using ArtefactPaths = std::map<std::string, std::vector<std::string>>;

nlohmann::ordered_json ToJson(const v1::Job& job, const ArtefactPaths& paths = {});
// What a list shows of a job.
nlohmann::ordered_json HeadingToJson(const v1::Job& job);

nlohmann::ordered_json ToJson(const v1::Error& error);
nlohmann::ordered_json ToJson(const v1::Log& log);
nlohmann::ordered_json ToJson(const v1::Batch& batch);
nlohmann::ordered_json ToJson(const v1::Worker& worker);
nlohmann::ordered_json ToJson(const v1::ListBatchesResponse& list);
nlohmann::ordered_json ToJson(const v1::ListWorkersResponse& list, const v1::Queue& queue);
nlohmann::ordered_json ToJson(const v1::Queue& queue);
nlohmann::ordered_json ToJson(const v1::Cache& cache);
nlohmann::ordered_json ToJson(const v1::Verification& verification);
nlohmann::ordered_json ToJson(const v1::Freed& freed);

// On one line if `indent` is negative. U+FFFD replaces what is not UTF-8, as a path may be.
std::string JsonText(const nlohmann::ordered_json& json, int indent = -1);

}  // namespace vix
