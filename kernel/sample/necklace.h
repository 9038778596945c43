// A generated necklace for tests and pictures.
#pragma once

#include <cstdint>

#include "kernel/scene/scene.h"

namespace vix {

enum class SampleCord : uint8_t { kChain, kLeather, kAbsent };

// A cut stone, shaped like a drop, in a gold setting with a bail. It faces +Z and hangs down Y, in metres, from a loop
// that lies in its plane. A chain has the setting's material.
Scene MakeSampleNecklace(SampleCord cord = SampleCord::kChain);

}  // namespace vix
