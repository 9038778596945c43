#pragma once

#include <vector>

#include "kernel/garment/trial/covers.h"
#include "kernel/spatial/triangle_tree.h"

namespace vix::garment::trial {

// For each of the character's faces, whether it is of clothes, hair or an accessory that the garments take the place
// of. Each piece goes or stays whole, but for what stands in for skin, which stays. `skin` is of the form's.
std::vector<bool> ReplacedFaces(const Form& form, const Covering& covering, const TriangleTree& skin);

}  // namespace vix::garment::trial
