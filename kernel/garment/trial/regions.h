// The skin in named regions, for games that swap garments and hide what each covers.
#pragma once

#include <string>
#include <vector>

#include "kernel/garment/form.h"

namespace vix::garment {

struct BodyRegions {
  std::vector<std::string> names;  // Of those that have faces: "chest", "upper_arm_l".
  std::vector<int> of_face;        // For each of the character's faces. kNone if it is not of the form's skin.
};

// The cuts lie a little inside where necklines, cuffs and hems usually do, so that a garment hides whole regions.
BodyRegions RegionsOf(const Form& form);

}  // namespace vix::garment
