// What an import holds and what it added, for programs and for people. docs/import.md describes the fields.
#pragma once

#include <optional>

#include "kernel/lod/lods.h"
#include "kernel/lod/meshlet_hierarchy.h"
#include "kernel/lod/vertex_cache.h"
#include "worker/jobs/model_io.h"

namespace vix {

// Those that were not asked for, or that no output could hold, are unset.
struct ImportSteps {
  std::optional<LodReport> lods;
  std::optional<MeshletReport> meshlets;
  std::optional<CacheMisses> vertex_cache;
};

// Adds to the report, the summary and the warnings.
void ReportImport(const Asset& asset, const ImportSteps& steps, JobResult& result);

}  // namespace vix
