#include "worker/formats/gltf/gltf_buffers.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <charconv>

#include "absl/strings/escaping.h"
#include "worker/formats/faults.h"
#include "worker/formats/gltf/gltf_schema.h"
#include "worker/formats/identify.h"
#include "worker/formats/wording.h"

namespace vix {
namespace {

using gltf::kMeshopt;

// A '%' that starts no escape stands for itself, since many exporters escape nothing.
std::string Unescaped(std::string_view uri) {
  std::string path;
  for (size_t i = 0; i < uri.size(); ++i) {
    const std::string_view digits = uri.substr(i + 1, 2);
    uint8_t byte = 0;
    const bool escape =
        uri[i] == '%' && std::from_chars(digits.begin(), digits.end(), byte, 16).ptr - digits.begin() == 2;
    path += escape ? static_cast<char>(byte) : uri[i];
    if (escape) i += 2;
  }
  return path;
}

}  // namespace

std::optional<std::string> ReferencedFile(const JsonField& buffer_or_image) {
  const std::string_view uri = buffer_or_image["uri"].Text();
  if (uri.empty() || uri.starts_with("data:") || buffer_or_image["extensions"][kMeshopt]["fallback"].Flag()) {
    return std::nullopt;
  }
  std::string path = Unescaped(uri);
  std::ranges::replace(path, '\\', '/');
  return path;
}

std::optional<std::string> DecodeDataUri(std::string_view uri) {
  const size_t comma = uri.find(',');
  if (comma == std::string_view::npos) return std::nullopt;
  const std::string_view data = uri.substr(comma + 1);
  if (!uri.substr(0, comma).ends_with("base64")) return Unescaped(data);
  std::string bytes;
  if (absl::Base64Unescape({data.data(), data.size()}, &bytes) || absl::Base64Unescape(Unescaped(data), &bytes) ||
      absl::WebSafeBase64Unescape({data.data(), data.size()}, &bytes)) {
    return bytes;
  }
  return std::nullopt;
}

GltfBuffers::GltfBuffers(JsonField root, std::optional<std::string_view> binary_chunk, const ModelFiles& files)
    : root_(std::move(root)), binary_chunk_(binary_chunk), files_(files), total_size_(std::ssize(files.bytes)) {
  for (const auto& [name, bytes] : files.referenced) total_size_ += std::ssize(bytes);
}

GltfBuffers::View GltfBuffers::ViewAt(const JsonField& reference) {
  const int index = reference.IndexInto(root_["bufferViews"]);
  if (const auto known = views_.find(index); known != views_.end()) return known->second;
  const JsonField view = root_["bufferViews"][index], compression = view["extensions"][kMeshopt];
  const int64_t stride = view["byteStride"].Count(0);
  if (stride > 256) view["byteStride"].Fail("it is more than 256");
  return views_[index] = {compression ? DecodeMeshopt(compression) : Range(view), stride};
}

void GltfBuffers::Afford(int64_t numbers, const JsonField& place) const {
  // Real files come nearest with hundreds of sparse morph targets, at some tens of numbers for each byte.
  constexpr int64_t kFree = 1 << 25, kForEachByte = 256;
  const int64_t limit = kFree + kForEachByte * total_size_;
  if (spent_ + numbers <= limit) return;
  throw JsonFault(absl::ResourceExhaustedError("would unpack to more than " + Grouped(limit) + " numbers by " +
                                               place.Path() + ", which is the limit for its " + Grouped(total_size_) +
                                               " bytes."));
}

void GltfBuffers::Spend(int64_t numbers, const JsonField& place) {
  Afford(numbers, place);
  spent_ += numbers;
}

std::string_view GltfBuffers::Buffer(int index) {
  if (const auto known = buffers_.find(index); known != buffers_.end()) return known->second;
  const JsonField buffer = root_["buffers"][index];
  const std::string_view bytes = Contents(buffer, index);
  // Some exporters count padding that they do not write. A view that needs it fails by itself.
  if (const int64_t length = buffer["byteLength"].Count(); length > (std::ssize(bytes) + 3) / 4 * 4) {
    throw JsonFault(Truncated(ReferencedFile(buffer).value_or(buffer.Path()) + " should have " + Grouped(length) +
                              " bytes and has " + Grouped(std::ssize(bytes))));
  }
  return buffers_[index] = bytes;
}

std::string_view GltfBuffers::Contents(const JsonField& buffer, int index) {
  if (const std::optional<std::string> name = ReferencedFile(buffer)) {
    const auto file = files_.referenced.find(*name);
    const bool found = file != files_.referenced.end();
    if (found && !IsLfsPointer(file->second)) return file->second;
    throw JsonFault(
        absl::NotFoundError("keeps its geometry in " + *name +
                            (found ? ", which is a Git LFS pointer. Run `git lfs pull`."
                                   : ", which is missing. Put it in the model's folder, or export a .glb.")));
  }
  const std::string_view uri = buffer["uri"].Text();
  if (uri.empty()) {
    if (index != 0 || !binary_chunk_) buffer.Fail("it has no uri, and no binary chunk stands in for one");
    return *binary_chunk_;
  }
  std::optional<std::string> bytes = DecodeDataUri(uri);
  if (!bytes) buffer["uri"].Fail("its data is not base64");
  return decoded_.emplace_back(*std::move(bytes));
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

  Spend(count * stride / 4, compression);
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
