#pragma once

#include "kernel/uv/atlas.h"
#include "worker/jobs/job.h"

namespace vix {

// Adds the section "atlas", which docs/atlas.md describes, and warns of flipped triangles. The atlas has an island.
void ReportAtlas(const Scene& scene, const Atlas& atlas, const AtlasOptions& options, JobResult& result);

}  // namespace vix
