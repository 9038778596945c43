// A box to put in files, and checks of what comes out of them.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <string_view>

#include "kernel/scene/flatten.h"
#include "worker/formats/read_model.h"

namespace vix {

// From (1, 1, 1) to (3, 4, 5), in quads.
QuadMesh BoxQuads();
TriangleMesh BoxTriangles();
inline constexpr double kBoxVolume = 24, kBoxArea = 52;

// Negative if the mesh is inside out.
double SignedVolume(const TriangleMesh& mesh);

// The model, or a failure of the test and an empty one.
LoadedModel MustRead(const ModelFiles& files);
inline LoadedModel MustRead(std::string_view bytes) { return MustRead(ModelFiles{.bytes = bytes}); }
inline TriangleMesh SoupOf(std::string_view bytes) { return Flatten(MustRead(bytes).scene).soup; }

// Whether the file holds that box, facing outward, wherever it lies.
testing::AssertionResult HoldsTheBox(std::string_view bytes, double tolerance = 1e-6);

// The message for a file named "chair", or "accepted".
std::string RefusalOf(std::string_view bytes);

std::string Replaced(std::string_view text, std::string_view from, std::string_view to);

}  // namespace vix
