#include "worker/formats/gltf/gltf_buffers.h"

#include <meshoptimizer.h>

#include <charconv>

#include "absl/strings/escaping.h"
#include "worker/formats/faults.h"
#include "worker/formats/wording.h"

namespace vix {
namespace {

constexpr std::string_view kMeshopt = "EXT_meshopt_compression";

// A '%' that starts no escape stands for itself, since many exporters escape nothing.
std::string PathOfUri(std::string_view uri) {
  std::string path;
  for (size_t i = 0; i < uri.size(); ++i) {
    const std::string_view digits = uri.substr(i + 1, 2);
    uint8_t byte = 0;
    const bool escape =
        uri[i] == '%' && std::from_chars(digits.begin(), digits.end(), byte, 16).ptr - digits.begin() == 2;
    const char c = escape ? static_cast<char>(byte) : uri[i];
    path += c == '\\' ? '/' : c;
    if (escape) i += 2;
  }
  return path;
}

}  // namespace

std::optional<std::string> BufferFile(const JsonField& buffer) {
  const std::string_view uri = buffer["uri"].Text();
  if (uri.empty() || uri.starts_with("data:") || buffer["extensions"][kMeshopt]["fallback"].Flag()) return std::nullopt;
  return PathOfUri(uri);
}

GltfBuffers::View GltfBuffers::ViewAt(const JsonField& reference) {
  const int index = reference.IndexInto(root_["bufferViews"]);
  if (const auto known = views_.find(index); known != views_.end()) return known->second;
  const JsonField view = root_["bufferViews"][index], compression = view["extensions"][kMeshopt];
  const int64_t stride = view["byteStride"].Count(0);
  if (stride > 256) view["byteStride"].Fail("it is more than 256");
  return views_[index] = {compression ? DecodeMeshopt(compression) : Range(view), stride};
}

int64_t GltfBuffers::TotalSize() const {
  int64_t size = std::ssize(files_.bytes);
  for (const auto& [name, bytes] : files_.referenced) size += std::ssize(bytes);
  return size;
}

std::string_view GltfBuffers::Buffer(int index) {
  if (const auto known = buffers_.find(index); known != buffers_.end()) return known->second;
  const JsonField buffer = root_["buffers"][index];
  const std::string_view bytes = Contents(buffer, index);
  if (const int64_t length = buffer["byteLength"].Count(); length > std::ssize(bytes)) {
    throw JsonFault(Truncated(BufferFile(buffer).value_or(buffer.Path()) + " should have " + Grouped(length) +
                              " bytes and has " + Grouped(std::ssize(bytes))));
  }
  return buffers_[index] = bytes;
}

std::string_view GltfBuffers::Contents(const JsonField& buffer, int index) {
  if (const std::optional<std::string> name = BufferFile(buffer)) {
    const auto file = files_.referenced.find(*name);
    if (file != files_.referenced.end()) return file->second;
    throw JsonFault(absl::NotFoundError("keeps its geometry in " + *name +
                                        ", which is missing. Put it in the model's folder, or export a .glb."));
  }
  const std::string_view uri = buffer["uri"].Text();
  if (uri.empty()) {
    if (index != 0 || !binary_chunk_) buffer.Fail("it has no uri, and no binary chunk stands in for one");
    return *binary_chunk_;
  }
  const std::string_view base64 = uri.substr(uri.find(',') + 1);
  if (!absl::Base64Unescape({base64.data(), base64.size()}, &decoded_.emplace_back())) {
    buffer["uri"].Fail("its data is not base64");
  }
  return decoded_.back();
}

std::string_view GltfBuffers::Range(const JsonField& range) {
  const std::string_view buffer = Buffer(range["buffer"].IndexInto(root_["buffers"]));
  const int64_t offset = range["byteOffset"].Count(0), length = range["byteLength"].Count();
  if (offset + length > std::ssize(buffer)) {
    range.Fail("it reaches byte " + Grouped(offset + length) + " of a buffer of " + Grouped(std::ssize(buffer)));
  }
  return buffer.substr(offset, length);
}

// The library asserts what is checked here, all of which the extension's text demands.
std::string_view GltfBuffers::DecodeMeshopt(const JsonField& compression) {
  constexpr int64_t kBestRatio = 64;  // Two bits for a group of 16 bytes that are all alike.
  const std::string_view packed = Range(compression);
  const std::string_view mode = compression["mode"].Text(), filter = compression["filter"].Text();
  const int64_t count = compression["count"].Count(), stride = compression["byteStride"].Count();
  const bool vertices = mode == "ATTRIBUTES", triangles = mode == "TRIANGLES";
  if (!vertices && !triangles && mode != "INDICES") compression["mode"].Fail("there is no such mode");
  if (vertices ? stride == 0 || stride % 4 != 0 || stride > 256 : stride != 2 && stride != 4) {
    compression["byteStride"].Fail("it does not suit the mode");
  }
  if (count * stride > kBestRatio * std::ssize(packed) || (triangles && count % 3 != 0)) {
    compression["count"].Fail("the data cannot hold that many");
  }

  std::string& bytes = decoded_.emplace_back(count * stride, '\0');
  const auto decode = vertices    ? meshopt_decodeVertexBuffer
                      : triangles ? static_cast<decltype(&meshopt_decodeVertexBuffer)>(meshopt_decodeIndexBuffer)
                                  : static_cast<decltype(&meshopt_decodeVertexBuffer)>(meshopt_decodeIndexSequence);
  if (decode(bytes.data(), count, stride, reinterpret_cast<const unsigned char*>(packed.data()), packed.size()) != 0) {
    compression.Fail("its data is damaged");
  }
  if (filter == "OCTAHEDRAL" && (stride == 4 || stride == 8)) {
    meshopt_decodeFilterOct(bytes.data(), count, stride);
  } else if (filter == "QUATERNION" && stride == 8) {
    meshopt_decodeFilterQuat(bytes.data(), count, stride);
  } else if (filter == "EXPONENTIAL" && vertices) {
    meshopt_decodeFilterExp(bytes.data(), count, stride);
  } else if (!filter.empty() && filter != "NONE") {
    compression["filter"].Fail("there is no such filter for this stride");
  }
  return bytes;
}

}  // namespace vix
