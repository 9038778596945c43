#include "worker/formats/gltf/glb.h"

#include "worker/formats/binary.h"
#include "worker/formats/faults.h"
#include "worker/formats/wording.h"

namespace vix {
namespace {

constexpr std::string_view kMagic = "glTF", kJsonChunk = "JSON", kBinaryChunk{"BIN\0", 4};
constexpr uint32_t kVersion = 2;
constexpr size_t kHeaderSize = 12, kChunkHeaderSize = 8;

size_t Padded(size_t size) { return (size + 3) / 4 * 4; }

size_t TotalSize(std::span<const std::string_view> pieces) {
  size_t size = 0;
  for (const std::string_view piece : pieces) size += piece.size();
  return size;
}

void AppendChunk(std::string_view type, std::span<const std::string_view> pieces, char padding, std::string& bytes) {
  const size_t size = TotalSize(pieces);
  Store(static_cast<uint32_t>(Padded(size)), bytes);
  bytes.append(type);
  for (const std::string_view piece : pieces) bytes.append(piece);
  bytes.append(Padded(size) - size, padding);
}

}  // namespace

absl::StatusOr<GltfChunks> SplitGlb(std::string_view bytes) {
  if (!bytes.starts_with(kMagic)) return GltfChunks{.json = bytes};
  if (bytes.size() < kHeaderSize) return Truncated("it ends in its header");
  if (const auto version = Load<uint32_t>(&bytes[4]); version != kVersion) {
    return absl::UnimplementedError("is a GLB of version " + std::to_string(version) + ". Export it as glTF 2.0.");
  }
  const auto length = Load<uint32_t>(&bytes[8]);
  if (length > bytes.size()) {
    return Truncated("its header promises " + Grouped(length) + " bytes and it has " + Grouped(std::ssize(bytes)));
  }

  if (bytes.size() < kHeaderSize + kChunkHeaderSize) return Truncated("it ends before its first chunk");
  if (bytes.substr(kHeaderSize + 4, 4) != kJsonChunk) return FaultAt("byte 12", "its first chunk is not JSON");

  // The stated length is not trusted to be enough, and whatever follows the two chunks is ignored.
  GltfChunks chunks;
  for (size_t at = kHeaderSize; at + kChunkHeaderSize <= bytes.size() && !chunks.binary;) {
    const auto size = Load<uint32_t>(&bytes[at]);
    const std::string_view type = bytes.substr(at + 4, 4), data = bytes.substr(at + kChunkHeaderSize, size);
    if (at != kHeaderSize && type != kBinaryChunk && at >= length) break;
    if (data.size() < size) return Truncated("the chunk at byte " + std::to_string(at) + " runs past its end");
    if (at == kHeaderSize) chunks.json = data;
    if (type == kBinaryChunk) chunks.binary = data;
    at += kChunkHeaderSize + size;
    // Some exporters pad a chunk and leave the padding out of its size.
    if (Padded(at) + kChunkHeaderSize <= bytes.size() && bytes.substr(Padded(at) + 4, 4) == kBinaryChunk)
      at = Padded(at);
  }
  return chunks;
}

absl::StatusOr<std::string> JoinGlb(std::string_view json, std::span<const std::string_view> binary) {
  const size_t length = kHeaderSize + kChunkHeaderSize + Padded(json.size()) +
                        (binary.empty() ? 0 : kChunkHeaderSize + Padded(TotalSize(binary)));
  if (length > std::numeric_limits<uint32_t>::max()) {
    return absl::ResourceExhaustedError("The result has " + Grouped(static_cast<int64_t>(length)) +
                                        " bytes, past the 4 GiB that a .glb can hold. Ask for --compress or .obj.");
  }
  std::string bytes(kMagic);
  bytes.reserve(length);
  Store(kVersion, bytes);
  Store(static_cast<uint32_t>(length), bytes);
  AppendChunk(kJsonChunk, {&json, 1}, ' ', bytes);
  if (!binary.empty()) AppendChunk(kBinaryChunk, binary, '\0', bytes);
  return bytes;
}

}  // namespace vix
