#pragma once

#include <span>

#include "kernel/garment/panel.h"
#include "kernel/scene/scene.h"

namespace vix::garment {

// A scene that holds nothing but a material for each look, in their order, and its maps.
Scene MaterialsFor(std::span<const Look> looks, const std::string& garment);

}  // namespace vix::garment
