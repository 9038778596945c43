#pragma once

#include <string_view>

#include "absl/status/statusor.h"
#include "kernel/image/raster.h"
#include "worker/formats/image/image_header.h"

namespace vix {

// True for PNG, JPEG, WebP, TGA, BMP, GIF and PSD.
bool CanDecode(ImageType type);

// The pixels as the file holds them, rounded to 8 bits: gamma, colour profiles and orientation tags are ignored, as
// glTF says they must be.
//
// A failure's message is a sentence without its subject: "is a damaged PNG image: ...". Its code is kUnimplemented for
// another type, kResourceExhausted past the limits, and else kInvalidArgument.
absl::StatusOr<Raster> DecodeImage(std::string_view bytes);

}  // namespace vix
