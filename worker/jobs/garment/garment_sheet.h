#pragma once

#include "kernel/garment/form.h"
#include "kernel/preview/picture.h"
#include "kernel/scene/scene.h"

namespace vix::garment {

// `body` is bare and `dressed` wears the outfit. Both are at rest. `motions` are the stock ones.
Picture DrawGarmentSheet(const Scene& body, const Scene& dressed, const Form& form, std::span<const Clip> motions);

}  // namespace vix::garment
