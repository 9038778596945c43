// STL shares no vertices, so each triangle arrives with three of its own.
#pragma once

#include <string_view>

#include "absl/status/statusor.h"
#include "worker/formats/loaded_model.h"

namespace vix {

// Binary STL has no signature. True if the size is what the header implies, or else if the first records make sense,
// so that a file that is cut short is still called by its name.
bool LooksLikeBinaryStl(std::string_view bytes);

// For bytes that LooksLikeBinaryStl accepts.
absl::StatusOr<LoadedModel> ReadBinaryStl(std::string_view bytes);

// Each solid is a mesh.
absl::StatusOr<LoadedModel> ReadTextStl(std::string_view text);

}  // namespace vix
