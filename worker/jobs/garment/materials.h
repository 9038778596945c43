#pragma once

#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "kernel/garment/finish.h"
#include "kernel/scene/scene.h"

namespace vix::garment {

// A scene that holds nothing but a material for each look, in their order, and its maps.
absl::StatusOr<Scene> MaterialsFor(std::span<const Look> looks, const std::string& garment, const Finishing& finishing);

}  // namespace vix::garment
