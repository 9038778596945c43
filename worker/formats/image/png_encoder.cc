// libpng writes one row after another. Here bands of rows are filtered and deflated side by side, and each becomes a
// chunk of the one stream.
#include <zlib.h>

#include <algorithm>
#include <atomic>
#include <memory>
#include <span>

#include "kernel/base/lanes.h"
#include "kernel/base/parallel.h"
#include "kernel/base/wide.h"
#include "worker/formats/image/encode_image.h"

namespace vix {
namespace {

constexpr size_t kBandBytes = 1 << 18;
constexpr int kLanes = lanes::kCount<lanes::Shorts>;

enum ColourType : uint8_t { kGrey = 0, kRgb = 2, kGreyAlpha = 4, kRgba = 6 };

struct PngRows {
  int width, height, bits;
  ColourType colour_type;
  int pixel_bytes;
  absl::FunctionRef<void(int y, uint8_t* bytes)> read;

  size_t RowBytes() const { return static_cast<size_t>(width) * pixel_bytes; }
};

struct Band {
  std::string chunk;
  uLong checksum = 0;  // Of what it inflates to.
  size_t inflated = 0;
};

std::string BigEndian(uint32_t number) {
  return {static_cast<char>(number >> 24), static_cast<char>(number >> 16), static_cast<char>(number >> 8),
          static_cast<char>(number)};
}

std::string Chunk(std::string_view type, std::string_view data) {
  std::string chunk = BigEndian(data.size()).append(type).append(data);
  return chunk += BigEndian(crc32_z(0, reinterpret_cast<const Bytef*>(chunk.data()) + 4, chunk.size() - 4));
}

// Each row has a pixel of zeros before it. It and the output have a vector's room to spare.
void FilterByPaeth(const uint8_t* row, const uint8_t* above, size_t count, int pixel, uint8_t* out) {
  using Bytes = uint8_t __attribute__((vector_size(kLanes)));
  using lanes::Shorts;
  const auto load = [](const uint8_t* first) { return __builtin_convertvector(lanes::Load<Bytes>(first), Shorts); };
  const auto magnitude = [](const Shorts& a) { return lanes::Greater(a, -a); };
  for (size_t i = 0; i < count; i += kLanes) {
    const Shorts left = load(row + i - pixel), up = load(above + i), corner = load(above + i - pixel);
    const Shorts to_left = magnitude(up - corner), to_up = magnitude(left - corner);
    const Shorts to_corner = magnitude(left + up - 2 * corner);
    const Shorts guess = to_left > lanes::Lesser(to_up, to_corner) ? (to_up > to_corner ? corner : up) : left;
    lanes::Store(__builtin_convertvector(load(row + i) - guess, Bytes), out + i);
  }
}

std::vector<uint8_t> Filtered(const PngRows& rows, int top, int bottom) {
  constexpr uint8_t kPaeth = 4;
  const size_t count = rows.RowBytes(), size = (bottom - top) * (1 + count);
  std::vector<uint8_t> filtered(size + kLanes), row(rows.pixel_bytes + count + kLanes), above = row;
  if (top > 0) rows.read(top - 1, &above[rows.pixel_bytes]);
  for (int y = top; y < bottom; ++y, row.swap(above)) {
    uint8_t* const out = &filtered[(y - top) * (1 + count)];
    rows.read(y, &row[rows.pixel_bytes]);
    out[0] = kPaeth;
    RunWide([&] { FilterByPaeth(&row[rows.pixel_bytes], &above[rows.pixel_bytes], count, rows.pixel_bytes, out + 1); });
  }
  filtered.resize(size);
  return filtered;
}

// Blocks that end on a byte's border, and that more may follow.
std::string Deflated(std::span<uint8_t> bytes) {
  constexpr int kWithoutHeader = -15, kMemoryLevel = 8, kFlushBytes = 16;
  z_stream stream{};
  // Once filtered, a texture has runs and few longer repeats, and searching for those is most of deflate's time.
  if (deflateInit2(&stream, 1, Z_DEFLATED, kWithoutHeader, kMemoryLevel, Z_RLE) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&deflateEnd)> end(&stream, deflateEnd);
  std::string deflated(deflateBound(&stream, bytes.size()) + kFlushBytes, 0);
  stream.next_in = bytes.data();
  stream.avail_in = bytes.size();
  stream.next_out = reinterpret_cast<Bytef*>(deflated.data());
  stream.avail_out = deflated.size();
  deflate(&stream, Z_SYNC_FLUSH);
  deflated.resize(stream.total_out);
  return deflated;
}

absl::StatusOr<std::string> Encode(const PngRows& rows) {
  using namespace std::string_literals;
  if (rows.width < 1 || rows.height < 1) return absl::InternalError("An image with no pixels can't be a PNG.");
  const int band_rows = static_cast<int>(1 + kBandBytes / rows.RowBytes());
  std::vector<Band> bands((rows.height + band_rows - 1) / band_rows);
  ParallelChunks(rows.height, band_rows, [&](int top, int bottom) {
    std::vector<uint8_t> filtered = Filtered(rows, top, bottom);
    const std::string zlib_header = top == 0 ? "\x78\x01" : "";
    bands[top / band_rows] = {Chunk("IDAT", zlib_header + Deflated(filtered)),
                              adler32_z(1, filtered.data(), filtered.size()), filtered.size()};
  });
  const std::string format{static_cast<char>(rows.bits), static_cast<char>(rows.colour_type), 0, 0, 0};
  std::string png = "\x89PNG\r\n\x1A\n" + Chunk("IHDR", BigEndian(rows.width) + BigEndian(rows.height) + format);
  uLong checksum = 1;
  for (const Band& band : bands) {
    png += band.chunk;
    checksum = adler32_combine(checksum, band.checksum, static_cast<z_off_t>(band.inflated));
  }
  const std::string empty_last_block = "\x03\x00"s;
  png += Chunk("IDAT", empty_last_block + BigEndian(checksum)) + Chunk("IEND", "");
  return png;
}

template <int... kChannels, typename Image>
absl::StatusOr<std::string> EncodeChannels(const Image& image, ColourType colour_type) {
  const auto read = [&](int y, uint8_t* bytes) {
    for (const auto pixel : std::span(image.pixels).subspan(static_cast<size_t>(y) * image.width, image.width)) {
      ((*bytes++ = pixel[kChannels]), ...);
    }
  };
  return Encode({image.width, image.height, 8, colour_type, sizeof...(kChannels), read});
}

}  // namespace

absl::StatusOr<std::string> EncodePng(const Raster& raster) {
  std::atomic<bool> grey = true, opaque = true;
  ParallelChunks(static_cast<int>(raster.pixels.size()), kBandBytes, [&](int begin, int end) {
    const auto all = [&](auto holds) {
      return std::ranges::all_of(&raster.pixels[begin], raster.pixels.data() + end, holds);
    };
    if (grey && !all([](const Rgba& p) { return p[0] == p[1] && p[1] == p[2]; })) grey = false;
    if (opaque && !all([](const Rgba& p) { return p[3] == 0xFF; })) opaque = false;
  });
  if (grey) return opaque ? EncodeChannels<0>(raster, kGrey) : EncodeChannels<0, 3>(raster, kGreyAlpha);
  return opaque ? EncodeChannels<0, 1, 2>(raster, kRgb) : EncodeChannels<0, 1, 2, 3>(raster, kRgba);
}

absl::StatusOr<std::string> EncodePng(const Grey16Raster& raster) {
  const auto read = [&](int y, uint8_t* bytes) {
    for (int x = 0; x < raster.width; ++x) {
      *bytes++ = raster.At(x, y) >> 8;
      *bytes++ = raster.At(x, y) & 0xFF;
    }
  };
  return Encode({raster.width, raster.height, 16, kGrey, 2, read});
}

absl::StatusOr<std::string> EncodePng(const Picture& picture) { return EncodeChannels<0, 1, 2>(picture, kRgb); }

}  // namespace vix
