// What a user says of a character, over all that Vix would find. docs/rig.md gives the format.
#pragma once

#include <optional>
#include <vector>

#include "kernel/rig/find_roles.h"
#include "kernel/rig/sidecar.h"
#include "worker/jobs/job.h"

namespace vix::rig {

struct Corrections {
  RoleMap roles;
  std::vector<NameRule> rules;
  std::vector<std::optional<SurfaceLabel>> labels;  // For each surface, or empty.
  std::optional<std::vector<Chain>> chains;
  std::optional<Facing> facing;
};

// A failure names the file and the field.
absl::StatusOr<Corrections> ReadCorrections(const InputFile& file, const Scene& scene, const Character& character,
                                            std::vector<std::string>& warnings);

}  // namespace vix::rig
