#pragma once

#include <nlohmann/json_fwd.hpp>

#include "kernel/fit/wearer.h"

namespace vix::fit {

// Where a runtime puts an item: the role, its bone and node, and the translation, rotation and scale that take the
// item's own file to that bone's space. `placing` takes it to world space, on the wearer as it stands.
nlohmann::ordered_json MountJson(const Wearer& wearer, rig::Role role, const Transform& placing);

}  // namespace vix::fit
