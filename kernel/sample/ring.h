#pragma once

#include "kernel/scene/scene.h"

namespace vix {

// A gold band with a ruby between two diamonds, each in a setting, in metres. The hole is 18 mm across and about the
// z axis, and the ruby is toward +y. The first primitive is the band, the second the settings, the third the ruby.
Scene MakeSampleRing();

}  // namespace vix
