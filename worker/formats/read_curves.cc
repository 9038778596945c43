#include "worker/formats/read_curves.h"

#include "absl/strings/str_cat.h"
#include "kernel/base/status_macros.h"
#include "worker/formats/faults.h"
#include "worker/formats/identify.h"
#include "worker/formats/obj/obj_statements.h"
#include "worker/formats/text_encoding.h"
#include "worker/formats/vxspline/vxspline_reader.h"
#include "worker/formats/wording.h"

namespace vix {
namespace {

// Far above what anyone draws, and low enough that a model given by mistake is refused at once.
constexpr int kMostMebibytes = 16;
constexpr int64_t kMostSegments = 100'000;

absl::Status CheckSegments(int64_t segments) {
  if (segments <= kMostSegments) return absl::OkStatus();
  return absl::ResourceExhaustedError("has " + Grouped(segments) + " segments, and the limit is " +
                                      Grouped(kMostSegments) + ". Simplify its curves first.");
}

absl::StatusOr<std::vector<Polyline>> FromVxspline(std::string_view text) {
  VIX_ASSIGN_OR_RETURN(const std::vector<Spline> splines, ReadVxspline(text));
  int64_t segments = 0;
  for (const Spline& spline : splines) segments += std::ssize(spline.points) - 1;
  VIX_RETURN_IF_ERROR(CheckSegments(segments));

  std::vector<Polyline> curves;
  curves.reserve(splines.size());
  for (const auto& [points, smooth] : splines) curves.push_back(smooth ? SmoothThrough(points) : points);
  return curves;
}

absl::StatusOr<std::vector<Polyline>> FromObj(std::string_view text) {
  VIX_ASSIGN_OR_RETURN(const ObjStatements file, ParseObj(text));
  std::vector<Segment> segments;
  for (const ObjStretch& stretch : file.stretches) {
    const std::vector<int>& ends = stretch.lines;
    for (size_t i = 0; i < ends.size(); i += 2)
      segments.push_back({file.positions[ends[i]], file.positions[ends[i + 1]]});
  }
  VIX_RETURN_IF_ERROR(CheckSegments(std::ssize(segments)));

  // Exporters write a curve edge by edge, and it is to be sampled as a whole.
  std::vector<Polyline> curves = JoinSegments(segments);
  if (!curves.empty()) return curves;
  return Refusal(
      "has no lines (`l`) of any length. Export the curves as edges, with no faces or bevel, and not as NURBS.");
}

absl::StatusOr<std::vector<Polyline>> Parse(std::string_view bytes) {
  if (bytes.size() > size_t{kMostMebibytes} << 20) {
    return absl::ResourceExhaustedError(absl::StrCat("is larger than ", kMostMebibytes,
                                                     " MiB, the limit for a file of curves. Export the curves alone."));
  }
  VIX_ASSIGN_OR_RETURN(const InputFormat format, Identify(bytes));
  if (format == InputFormat::kObj) return FromObj(DecodedText(bytes).View());
  // Any JSON object passes for glTF.
  if (format == InputFormat::kGltf && !bytes.starts_with("glTF")) return FromVxspline(DecodedText(bytes).View());
  return absl::UnimplementedError("is neither a .vxspline, which is one JSON object, nor an OBJ with lines.");
}

}  // namespace

absl::StatusOr<std::vector<Polyline>> ReadCurves(const std::string& name, std::string_view bytes) {
  absl::StatusOr<std::vector<Polyline>> curves = Parse(bytes);
  if (curves.ok()) return curves;
  return absl::Status(curves.status().code(), ValidUtf8(absl::StrCat(name, " ", curves.status().message())));
}

}  // namespace vix
