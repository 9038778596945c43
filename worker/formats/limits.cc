#include "worker/formats/limits.h"

#include <string>

#include "worker/formats/wording.h"

namespace vix {
namespace {

absl::Status CheckCount(int64_t count, const char* what, int64_t limit, const char* remedy = "Split it first.") {
  if (count <= limit) return absl::OkStatus();
  return absl::ResourceExhaustedError("has " + Grouped(count) + " " + what + ", and the limit is " + Grouped(limit) +
                                      ". " + remedy);
}

}  // namespace

absl::Status CheckFileSize(int64_t bytes) { return CheckCount(bytes, "bytes", kMaxFileBytes); }

absl::Status CheckSize(int64_t vertices, int64_t triangles) {
  if (triangles > kMaxTriangles) return CheckCount(triangles, "triangles", kMaxTriangles);
  return CheckCount(vertices, "vertices", kMaxVertices);
}

absl::Status CheckImageSize(int64_t width, int64_t height) {
  constexpr const char* kRemedy = "Scale it down first.";
  if (width > kMaxImageSide) return CheckCount(width, "pixels in a row", kMaxImageSide, kRemedy);
  if (height > kMaxImageSide) return CheckCount(height, "pixels in a column", kMaxImageSide, kRemedy);
  return CheckCount(width * height, "pixels", kMaxImagePixels, kRemedy);
}

absl::Status CheckNodeCount(int64_t nodes) { return CheckCount(nodes, "nodes", kMaxNodes); }

absl::Status CheckNesting(int64_t depth) {
  if (depth <= kMaxNesting) return absl::OkStatus();
  return absl::ResourceExhaustedError("is nested more than " + Grouped(kMaxNesting) +
                                      " levels deep, which is the limit.");
}

}  // namespace vix
