// Running a job in the test's own process, with its settings given as JSON.
#pragma once

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "kernel/scene/flatten.h"
#include "proto/settings/complete.h"
#include "proto/settings/json.h"
#include "tests/support/status_matchers.h"
#include "worker/formats/write_model.h"
#include "worker/jobs/job.h"

namespace vix {

template <typename Settings>
absl::StatusOr<JobResult> RunWith(absl::StatusOr<JobResult> (*job)(const Settings&, const JobInput&, Progress&),
                                  const std::string& source, const nlohmann::json& given,
                                  std::vector<std::string> formats = {"glb"},
                                  const std::map<std::string, std::string>& files = {}) {
  Settings settings;
  EXPECT_THAT(SettingsFromJson(given, settings), IsOk());
  EXPECT_THAT(CompleteSettings(settings), IsOk());
  Progress progress;
  JobInput input{.source = {"model", source}, .formats = std::move(formats)};
  for (const auto& [name, bytes] : files) {
    input.setting_files[name] = bytes;
    input.setting_models[name] = {};
  }
  return job(settings, input, progress);
}

inline std::string BytesOf(const JobResult& result, const std::string& format) {
  return std::ranges::find(result.artefacts, "vix-result." + format, &Artefact::name)->bytes;
}

// Of a job that writes a folder.
inline const std::string& FileOf(const JobResult& result, const std::string& name) {
  const auto found = std::ranges::find(result.artefacts, "vix-result/" + name, &Artefact::name);
  return result.artefacts.at(found - result.artefacts.begin()).bytes;
}

template <int N>
std::string ObjOf(const FaceMesh<N>& mesh) {
  const Legend legend{.parts = {{"thing", "thing"}}, .part_of_region = {0}, .material_of_region = {kNone}};
  return WriteModel(Unflatten(mesh, legend), "obj")->bytes;
}

}  // namespace vix
