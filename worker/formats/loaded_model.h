#pragma once

#include <string>
#include <vector>

#include "kernel/scene/scene.h"

namespace vix {

struct LoadedModel {
  Scene scene;
  std::vector<std::string> warnings;  // What the file holds or names that is not in the scene.
};

inline constexpr const char* kLinesLeftOut = "The model's lines and points are left out: only faces are read.";

}  // namespace vix
