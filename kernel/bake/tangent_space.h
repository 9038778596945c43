// MikkTSpace (Mikkelsen 2008, "Simulation of wrinkled surfaces revisited"), which glTF prescribes.
#pragma once

#include <array>
#include <vector>

#include "absl/functional/function_ref.h"
#include "kernel/bake/placed_surface.h"

namespace vix::bake {

struct TangentInput {
  Vec3 position, normal;
  Vec2 uv;  // A scene's, with v pointing down.
};

// A unit vector along u, and the sign that makes Cross(normal, tangent) point up the image.
using Tangent = std::array<float, 4>;

// One for each corner of each face, in the space of the inputs. Corners share a tangent where their place, normal and
// coordinates are the same, and edges link them through faces of one mesh whose coordinates turn the same way.
std::vector<Tangent> MikkTangents(const PlacedSurface& surface,
                                  absl::FunctionRef<TangentInput(int face, int k)> input_at);

}  // namespace vix::bake
