#pragma once

#include <array>
#include <optional>

#include "kernel/scene/transform.h"

namespace vix::gltf {

// Any affine map is a turn followed by a scale, a turn and a move. A glTF node can hold only the last three.
struct Decomposition {
  std::optional<std::array<double, 4>> first_turn;  // Only if the map shears.
  TransformParts parts;
};

Decomposition Decompose(const Transform& transform);

// Whether a loader that takes the matrix apart in floats gets it back, as the Khronos validator demands.
bool IsSafeAsMatrix(const Transform& transform);

}  // namespace vix::gltf
