#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/asset_settings.h"
#include "client/outputs.h"
#include "vix/v1/service.pb.h"

namespace vix {

enum class Verb : uint8_t {
  kPrint,
  kSubmit,
  kSubmitMany,
  kJobs,
  kStatus,
  kWatch,
  kFetch,
  kCancel,
  kLogs,
  kDelete,
  kBatch,
  kBatchList,
  kBatchStatus,
  kBatchWatch,
  kBatchFetch,
  kBatchCancel,
  kBatchRetry,
  kBatchDelete,
  kWorkers,
  kDrainWorkers,
  kResumeWorkers,
  kQueue,
  kPause,
  kResume,
  kShutdown,
  kCacheStats,
  kCacheVerify,
  kCachePrune,
  kUi,
};

// What a command line asks for.
struct Invocation {
  Verb verb = Verb::kPrint;
  std::string text;  // For kPrint: the help, the version or the catalogue.

  std::string server;  // Each of these three is empty unless its flag was given.
  std::string token_file;
  std::string authority_file;
  bool json = false;
  std::vector<std::string> words;  // The inputs of `submit`, or the ids of `delete`.

  v1::JobRequest request;  // Its files are named by their paths, and have no digests yet.
  Outputs outputs;
  SettingsSources settings;  // Its `top` is set if kSubmitMany is of a folder.
  Roots roots;
  std::optional<int> priority;
  bool detach = false;

  std::filesystem::path output_folder;
  bool watch = false;

  std::string manifest;
  bool explain = false;

  std::string id;  // Of a job or a batch, or a worker's name.
  v1::JobState state = v1::JOB_STATE_UNSPECIFIED;
  int limit = 20;
  bool drain = false;
  v1::PruneCacheRequest prune;
};

// `arguments` lacks the program's name. Fails with kInvalidArgument, naming what is allowed.
absl::StatusOr<Invocation> ParseArguments(const std::vector<std::string>& arguments);

}  // namespace vix
