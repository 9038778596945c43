// libjpeg's handler for faults must not return, so it leaves by longjmp, and a function that calls setjmp owns nothing.
// Only the accurate integer transform is used: its SIMD and plain forms give the same bits.
#include <algorithm>
#include <csetjmp>
#include <cstdio>
#include <cstdlib>

#include "worker/formats/image/decoders.h"
#include "worker/formats/image/encode_image.h"

// These need <cstdio> first.
#include <jerror.h>
#include <jpeglib.h>

namespace vix {
namespace {

struct FaultHandler : jpeg_error_mgr {
  std::jmp_buf exit{};
  std::array<char, JMSG_LENGTH_MAX> message{};

  FaultHandler() : jpeg_error_mgr() {
    jpeg_std_error(this);
    error_exit = Leave;
    // libjpeg only warns of lost data, and makes up grey in its place.
    emit_message = [](j_common_ptr codec, int /*level*/) {
      const int code = codec->err->msg_code;
      if (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE) Leave(codec);
    };
  }

  [[noreturn]] static void Leave(j_common_ptr codec) {
    auto& handler = *static_cast<FaultHandler*>(codec->err);
    handler.format_message(codec, handler.message.data());
    std::longjmp(handler.exit, 1);
  }
};

// Adobe's files, which are nearly all that hold CMYK, store each ink inverted.
void RgbaFromInks(bool inverted, Raster& raster) {
  const auto light = [&](uint8_t ink) { return inverted ? ink : 255 - ink; };
  for (Rgba& pixel : raster.pixels) {
    for (int i = 0; i < 3; ++i) pixel[i] = static_cast<uint8_t>((light(pixel[i]) * light(pixel[3]) + 127) / 255);
    pixel[3] = 255;
  }
}

// Gives the fault, or null.
const char* ReadRows(std::string_view bytes, FaultHandler& handler, jpeg_decompress_struct& codec, Raster& raster) {
  if (setjmp(handler.exit) != 0) return handler.msg_code == JWRN_JPEG_EOF ? kEndsEarly : handler.message.data();
  jpeg_create_decompress(&codec);
  jpeg_mem_src(&codec, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
  jpeg_read_header(&codec, TRUE);
  if (codec.image_width != raster.width || codec.image_height != raster.height) return kTwoSizes;
  codec.out_color_space = codec.num_components == 4 ? JCS_CMYK : JCS_EXT_RGBA;
  codec.dct_method = JDCT_ISLOW;
  jpeg_start_decompress(&codec);
  while (codec.output_scanline < codec.output_height) {
    JSAMPROW row = raster.At(0, static_cast<int>(codec.output_scanline)).data();
    jpeg_read_scanlines(&codec, &row, 1);
  }
  if (codec.out_color_space == JCS_CMYK) RgbaFromInks(codec.saw_Adobe_marker != 0, raster);
  return nullptr;
}

struct Output {
  unsigned char* bytes = nullptr;
  unsigned long size = 0;
};

bool WriteRows(const Raster& raster, int quality, FaultHandler& handler, jpeg_compress_struct& codec, Output& output) {
  if (setjmp(handler.exit) != 0) return false;
  jpeg_create_compress(&codec);
  jpeg_mem_dest(&codec, &output.bytes, &output.size);
  codec.image_width = raster.width;
  codec.image_height = raster.height;
  codec.input_components = 4;
  codec.in_color_space = JCS_EXT_RGBX;
  jpeg_set_defaults(&codec);
  jpeg_set_quality(&codec, quality, TRUE);
  codec.dct_method = JDCT_ISLOW;
  codec.comp_info[0].h_samp_factor = codec.comp_info[0].v_samp_factor = 1;
  jpeg_start_compress(&codec, TRUE);
  for (int y = 0; y < raster.height; ++y) {
    auto* row = const_cast<JSAMPROW>(raster.At(0, y).data());
    jpeg_write_scanlines(&codec, &row, 1);
  }
  jpeg_finish_compress(&codec);
  return true;
}

}  // namespace

absl::Status DecodeJpeg(std::string_view bytes, Raster& raster) {
  FaultHandler handler;
  jpeg_decompress_struct codec{.err = &handler};
  const char* const fault = ReadRows(bytes, handler, codec, raster);
  jpeg_destroy_decompress(&codec);
  return fault == nullptr ? absl::OkStatus() : absl::InvalidArgumentError(fault);
}

absl::StatusOr<std::string> EncodeJpeg(const Raster& raster, int quality) {
  FaultHandler handler;
  jpeg_compress_struct codec{.err = &handler};
  Output output;
  const bool written = WriteRows(raster, quality, handler, codec, output);
  jpeg_destroy_compress(&codec);
  std::string bytes(reinterpret_cast<const char*>(output.bytes), written ? output.size : 0);
  std::free(output.bytes);
  if (written) return bytes;
  return absl::InternalError(std::string("An image could not be encoded as JPEG: ") + handler.message.data() + ".");
}

}  // namespace vix
