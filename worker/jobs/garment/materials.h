#pragma once

#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "kernel/garment/finish.h"
#include "kernel/scene/scene.h"

namespace vix::garment {

// A scene that holds nothing but the maps that all garments share.
absl::StatusOr<Scene> DrawStuffMaps();

// That scene with a material for each look, in their order.
Scene MaterialsFor(std::span<const Look> looks, const std::string& garment, const Finishing& finishing, Scene maps);

}  // namespace vix::garment
