#pragma once

#include "kernel/mesh/mesh.h"

namespace vix {

// Fills the holes of a connected, oriented manifold that are less than `size` across, and slits of any length that are
// much narrower than that. The outline of a small or narrow sheet is no hole. Returns how many were filled.
int CloseSmallHoles(TriangleMesh& mesh, double size);

}  // namespace vix
