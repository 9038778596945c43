#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/asset_settings.h"
#include "client/outputs.h"
#include "vix/v1/job.pb.h"

namespace vix {

enum class Verb : uint8_t {
  kPrint,
  kSubmit,
  kSubmitFolder,
  kJobs,
  kStatus,
  kWatch,
  kFetch,
  kCancel,
  kWorkers,
  kShutdown
};

// What a command line asks for.
struct Invocation {
  Verb verb = Verb::kPrint;
  std::string text;  // For kPrint: the help, the version or the catalogue.

  std::string server;  // Empty unless --server was given.
  bool json = false;

  v1::JobRequest request;  // Its files are named by their paths, and have no digests yet.
  Outputs outputs;
  SettingsSources settings;  // Its `top` is the folder of kSubmitFolder.
  Roots roots;
  bool detach = false;

  std::filesystem::path output_folder;
  bool watch = false;

  std::string id;
  int limit = 20;
  bool drain = false;
};

// `arguments` lacks the program's name. Fails with kInvalidArgument, naming what is allowed.
absl::StatusOr<Invocation> ParseArguments(const std::vector<std::string>& arguments);

}  // namespace vix
