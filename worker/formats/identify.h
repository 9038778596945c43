#pragma once

#include <cstdint>
#include <string_view>

#include "absl/status/statusor.h"

namespace vix {

enum class InputFormat : uint8_t { kGltf, kObj, kPly, kBinaryStl, kTextStl, kOther };

// Whether a file of the format is parsed as DecodedText. assimp decodes for itself.
inline bool MayBeText(InputFormat format) { return format != InputFormat::kBinaryStl && format != InputFormat::kOther; }

// What a clone has in place of each large file until `git lfs pull`.
inline bool IsLfsPointer(std::string_view bytes) { return bytes.starts_with("version https://git-lfs"); }

// Tells a model's format by its content. Fails for what is often mistaken for a model, and says what it is.
absl::StatusOr<InputFormat> Identify(std::string_view bytes);

}  // namespace vix
