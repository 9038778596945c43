#pragma once

#include <array>
#include <optional>
#include <string>

namespace vix {

// A, B, C and D of the plane Ax + By + Cz + D = 0, from "A,B,C,D", or from "x" for x = 0 and likewise "y" and "z".
// They are scaled so that the largest of A, B and C is 1 or -1. Nothing if the text names no plane.
std::optional<std::array<double, 4>> ParsePlane(const std::string& text);

}  // namespace vix
