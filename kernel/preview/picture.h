#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace vix {

struct Picture {
  int width = 0, height = 0;
  std::vector<std::array<uint8_t, 3>> pixels;  // sRGB, row by row from the top.
};

}  // namespace vix
