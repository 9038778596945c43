#pragma once

#include <string>
#include <vector>

#include "kernel/scene/scene.h"

namespace vix {

struct LoadedModel {
  Scene scene;
  std::vector<std::string> warnings;  // What the file holds or names that is not in the scene.
};

}  // namespace vix
