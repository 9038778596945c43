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

void AppendChunk(std::string_view type, std::string_view data, char padding, std::string& bytes) {
  Store(static_cast<uint32_t>(Padded(data.size())), bytes);
  bytes.append(type).append(data).append(Padded(data.size()) - data.size(), padding);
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

  GltfChunks chunks;
  for (size_t at = kHeaderSize; at + kChunkHeaderSize <= length;) {
    const auto size = Load<uint32_t>(&bytes[at]);
    const std::string_view type = bytes.substr(at + 4, 4), data = bytes.substr(at + kChunkHeaderSize, size);
    if (data.size() < size) return Truncated("the chunk at byte " + std::to_string(at) + " runs past its end");
    if (type == kJsonChunk && at == kHeaderSize) chunks.json = data;
    if (type == kBinaryChunk && !chunks.binary) chunks.binary = data;
    at += kChunkHeaderSize + size;
  }
  if (chunks.json.empty()) return FaultAt("byte 12", "its first chunk is not JSON");
  return chunks;
}

absl::StatusOr<std::string> JoinGlb(std::string_view json, std::string_view binary) {
  const size_t length = kHeaderSize + 2 * kChunkHeaderSize + Padded(json.size()) + Padded(binary.size());
  if (length > std::numeric_limits<uint32_t>::max()) {
    return absl::ResourceExhaustedError("The result is past the 4 GiB that a .glb can hold. Ask for .obj.");
  }
  std::string bytes(kMagic);
  bytes.reserve(length);
  Store(kVersion, bytes);
  Store(static_cast<uint32_t>(length), bytes);
  AppendChunk(kJsonChunk, json, ' ', bytes);
  AppendChunk(kBinaryChunk, binary, '\0', bytes);
  return bytes;
}

}  // namespace vix
