#include "worker/formats/vxspline/vxspline_reader.h"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "kernel/base/status_macros.h"
#include "worker/formats/faults.h"
#include "worker/formats/json_field.h"

namespace vix {
namespace {

constexpr int kVersion = 1;
// Of the curve's diagonal. Points nearer than this are one point, written twice.
constexpr double kSamePoint = 1e-9;

Vec3 ReadPoint(const JsonField& point) {
  if (point.Size() != 3) point.Fail("it should have 3 numbers");
  return {point[0].Number(), point[1].Number(), point[2].Number()};
}

Spline ReadCurve(const JsonField& curve) {
  curve.RefuseOtherKeys({"name", "points", "closed", "smooth"});
  curve["name"].Text();  // It is for people, and only its type is checked.
  Polyline points;
  Box box;
  for (const JsonField& point : curve["points"].Items()) box.Add(points.emplace_back(ReadPoint(point)));

  const auto same = [&](const Vec3& a, const Vec3& b) { return Distance(a, b) <= kSamePoint * box.Diagonal(); };
  points.erase(std::unique(points.begin(), points.end(), same), points.end());
  if (points.size() < 2) curve["points"].Fail("a curve needs 2 different points or more");
  const bool returns = same(points.front(), points.back());
  if (curve["closed"].Flag() || returns) {
    if (returns) points.pop_back();
    if (points.size() < 3) curve["points"].Fail("a closed curve needs 3 different points or more");
    points.push_back(points.front());
  }
  return {.points = std::move(points), .smooth = curve["smooth"].Flag()};
}

absl::StatusOr<std::vector<Spline>> ReadDocument(const JsonField& root) {
  const JsonField version = root["vxspline"];
  if (!version) return Refusal("is JSON, but not a .vxspline: it lacks \"vxspline\": 1.");
  if (version.Count() == 0) version.Fail("versions start at 1");
  if (version.Count() > kVersion) {
    return absl::UnimplementedError("is a .vxspline of version " + std::to_string(version.Count()) +
                                    ", and this Vix reads up to version " + std::to_string(kVersion) +
                                    ". Upgrade Vix.");
  }
  root.RefuseOtherKeys({"vxspline", "curves"});
  std::vector<Spline> splines;
  for (const JsonField& curve : root["curves"].Items()) splines.push_back(ReadCurve(curve));
  if (splines.empty()) root["curves"].Fail("it should list 1 curve or more");
  return splines;
}

}  // namespace

absl::StatusOr<std::vector<Spline>> ReadVxspline(std::string_view text) {
  VIX_ASSIGN_OR_RETURN(const nlohmann::json document, ParseJson(text));
  try {
    return ReadDocument(JsonField(document));
  } catch (const JsonFault& fault) {
    return fault.status;
  }
}

}  // namespace vix
