// An image's header, and the code around each decoder.
#include "tests/fuzz/fuzzing.h"
#include "worker/formats/image/decode_image.h"

namespace vix {

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const ImageHeader header = ReadImageHeader(BytesOf(data, size));
  Require(header.width >= 0 && header.height >= 0 && !MimeType(header.type).empty(), "a header makes sense");
  // Large images only slow the search, and what stb does inside is not ours to mend.
  const bool wrapped =
      header.type == ImageType::kPng || header.type == ImageType::kJpeg || header.type == ImageType::kWebp;
  if (!wrapped || header.width > 256 || header.height > 256) return 0;
  const absl::StatusOr<Raster> raster = DecodeImage(BytesOf(data, size));
  Require(!raster.ok() || raster->pixels.size() == header.width * header.height, "the header gives the size");
  return 0;
}

}  // namespace vix
