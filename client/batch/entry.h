// One element of a manifest's "jobs", and the jobs that it stands for.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "client/batch/plan.h"
#include "client/loose_json.h"

namespace vix {

// The members of an entry, or of the defaults, with their shapes checked. Each is null if it was not given.
struct ManifestEntry {
  std::string file;  // What messages call it: "jobs.json, job 2".
  int line = 0;
  const LooseJson* kind = nullptr;
  const LooseJson* input = nullptr;
  const LooseJson* output = nullptr;
  const LooseJson* settings = nullptr;
  const LooseJson* matrix = nullptr;
  std::optional<int> priority;

  std::string PlaceOf(const LooseJson& value) const { return file + ", line " + std::to_string(value.line); }
};

// What the command line adds to each job of a manifest.
struct ManifestOptions {
  SettingsSources settings;
  Roots roots;
  v1::RunSettings run;          // It wins over the manifest.
  std::optional<int> priority;  // It wins over the defaults, and not over a job's own.
};

// Adds the entry's jobs: one, or one for each combination of its matrix, with the last key changing fastest. Paths are
// relative to `folder`. It stops at the first job with a mistake.
void ExpandEntry(const ManifestEntry& entry, const ManifestEntry& defaults, const std::filesystem::path& folder,
                 const ManifestOptions& options, Spellings& spellings, std::vector<PlannedJob>& jobs,
                 Mistakes& mistakes);

}  // namespace vix
