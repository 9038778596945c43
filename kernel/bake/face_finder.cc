#include "kernel/bake/face_finder.h"

#include <embree3/rtcore.h>

#include <algorithm>
#include <tuple>

#include "absl/strings/str_cat.h"
#include "kernel/spatial/closest_point.h"

namespace vix::bake {
namespace {

// Many times a float's rounding error within a few units of the mesh, so that no candidate is missed.
constexpr double kBoxPadding = 4e-6, kReachPadding = 1 + 1e-5;

// Past this many faces, a better tree takes longer to build than it saves.
constexpr size_t kMostFacesSortedWell = 1 << 19;

// Embree hands the context back to its callback, and the visitor with it.
struct Visit : RTCIntersectContext {
  absl::FunctionRef<bool(int)> face;
};

void VisitCandidate(const RTCOccludedFunctionNArguments* arguments) {
  if (static_cast<const Visit*>(arguments->context)->face(static_cast<int>(arguments->primID))) {
    RTCRayN_tfar(arguments->ray, arguments->N, 0) = -std::numeric_limits<float>::infinity();
  }
}

// Of a point on the triangle.
Weights WeightsOf(const Vec3& p, const Vec3& a, const Vec3& b, const Vec3& c) {
  const Weights areas{Length(Cross(b - p, c - p)), Length(Cross(c - p, a - p)), Length(Cross(a - p, b - p))};
  const double total = areas[0] + areas[1] + areas[2];
  return total > 0 ? Weights{areas[0] / total, areas[1] / total, areas[2] / total} : Weights{1, 0, 0};
}

float Narrow(double value) { return static_cast<float>(value); }

absl::Status Failure(RTCError error) {
  return error == RTC_ERROR_OUT_OF_MEMORY ? absl::ResourceExhaustedError("There is too little memory to bake from it.")
                                          : absl::InternalError(absl::StrCat("Embree failed with code ", error, "."));
}

}  // namespace

absl::StatusOr<FaceFinder> FaceFinder::Build(const TriangleMesh& mesh, const std::string& embree_options) {
  RTCDevice device = rtcNewDevice(embree_options.c_str());
  if (device == nullptr) return Failure(rtcGetDeviceError(nullptr));
  const Box bounds = mesh.Bounds();
  FaceFinder finder;
  finder.framed_ = std::make_unique<Framed>(Framed{&mesh, bounds.Centre(), 1 / bounds.Diagonal()});
  finder.device_.reset(device, rtcReleaseDevice);
  finder.scene_.reset(rtcNewScene(device), rtcReleaseScene);

  const RTCBoundsFunction box_of = [](const RTCBoundsFunctionArguments* arguments) {
    const Framed& framed = *static_cast<const Framed*>(arguments->geometryUserPtr);
    Box box;
    for (const int vertex : framed.mesh->faces[arguments->primID]) box.Add(framed.mesh->positions[vertex]);
    constexpr Vec3 kPadding{kBoxPadding, kBoxPadding, kBoxPadding};
    const Vec3 low = framed.Local(box.low) - kPadding, high = framed.Local(box.high) + kPadding;
    *arguments->bounds_o = {Narrow(low.x),  Narrow(low.y),  Narrow(low.z),  0,
                            Narrow(high.x), Narrow(high.y), Narrow(high.z), 0};
  };
  const RTCBuildQuality quality =
      mesh.faces.size() > kMostFacesSortedWell ? RTC_BUILD_QUALITY_LOW : RTC_BUILD_QUALITY_MEDIUM;
  RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_USER);
  rtcSetGeometryUserPrimitiveCount(geometry, mesh.faces.size());
  rtcSetGeometryUserData(geometry, finder.framed_.get());
  rtcSetGeometryBoundsFunction(geometry, box_of, nullptr);
  rtcSetGeometryOccludedFunction(geometry, VisitCandidate);
  rtcSetGeometryBuildQuality(geometry, quality);
  rtcCommitGeometry(geometry);
  rtcAttachGeometry(finder.scene_.get(), geometry);
  rtcReleaseGeometry(geometry);
  rtcSetSceneBuildQuality(finder.scene_.get(), quality);
  rtcCommitScene(finder.scene_.get());
  if (const RTCError error = rtcGetDeviceError(device); error != RTC_ERROR_NONE) return Failure(error);
  return finder;
}

void FaceFinder::Walk(const Line& line, double from, double to, absl::FunctionRef<bool(int)> visit) const {
  // Only the part near the mesh, which has radius 0.5 here, so that floats are precise enough for it.
  const Vec3 origin = framed_->Local(line.origin);
  const double middle = -Dot(origin, line.direction);
  from = std::max(from * framed_->scale - kBoxPadding, middle - 1);
  to = std::min(to * framed_->scale + kBoxPadding, middle + 1);
  const Vec3 start = origin + from * line.direction;
  if (!(from <= to && SquaredLength(start) < 4)) return;
  RTCRay ray{.org_x = Narrow(start.x),
             .org_y = Narrow(start.y),
             .org_z = Narrow(start.z),
             .dir_x = Narrow(line.direction.x),
             .dir_y = Narrow(line.direction.y),
             .dir_z = Narrow(line.direction.z),
             .tfar = Narrow(to - from),
             .mask = ~0U};
  Visit context{{}, visit};
  rtcInitIntersectContext(&context);
  rtcOccluded1(scene_.get(), &context, &ray);
}

void FaceFinder::Crossings(const Line& line, double reach, std::vector<FaceHit>& hits) const {
  hits.clear();
  Walk(line, -reach, reach, [&](int face) {
    const std::optional<FaceHit> hit = Crossing(*framed_->mesh, line, face);
    if (hit && std::abs(hit->along) <= reach) hits.push_back(*hit);
    return false;
  });
  if (hits.size() > 1) std::ranges::sort(hits, {}, [](const FaceHit& hit) { return std::pair(hit.along, hit.face); });
}

bool FaceFinder::Blocked(const Line& line, double reach) const {
  bool blocked = false;
  Walk(line, 0, reach, [&](int face) {
    const std::optional<FaceHit> hit = Crossing(*framed_->mesh, line, face);
    return blocked = blocked || (hit && hit->along >= 0 && hit->along <= reach);
  });
  return blocked;
}

void FaceFinder::Search(const Vec3& point, double reach, absl::FunctionRef<double(int)> visit) const {
  constexpr double kFarthest = 1e15;  // Its square is still a float.
  const Vec3 local = framed_->Local(point);
  if (!(Length(local) < kFarthest)) return;
  const auto radius = [&](double distance) {
    return Narrow(std::min(distance * framed_->scale * kReachPadding + kBoxPadding, 2 * kFarthest));
  };
  RTCPointQuery query{Narrow(local.x), Narrow(local.y), Narrow(local.z), 0, radius(reach)};
  auto shrinks = [&](int face) {
    const double left = visit(face);
    if (left == reach) return false;
    query.radius = radius(reach = left);
    return true;
  };
  const RTCPointQueryFunction forward = [](RTCPointQueryFunctionArguments* arguments) {
    return (*static_cast<decltype(shrinks)*>(arguments->userPtr))(static_cast<int>(arguments->primID));
  };
  RTCPointQueryContext context;
  rtcInitPointQueryContext(&context);
  rtcPointQuery(scene_.get(), &query, &context, forward, &shrinks);
}

void FaceFinder::Around(const Vec3& point, double reach, absl::FunctionRef<bool(int)> visit) const {
  bool done = false;
  Search(point, reach, [&](int face) {
    done = done || visit(face);
    return done ? 0 : reach;
  });
}

std::optional<FaceHit> FaceFinder::Closest(const Line& line, double reach, absl::FunctionRef<bool(int)> accept) const {
  const TriangleMesh& mesh = *framed_->mesh;
  int best = kNone;
  double least = Square(reach);
  Vec3 closest;
  Search(line.origin, reach, [&](int face) {
    const Vec3 point = ClosestOnTriangle(line.origin, mesh.Corner(face, 0), mesh.Corner(face, 1), mesh.Corner(face, 2));
    const double squared = SquaredLength(point - line.origin);
    if (std::pair(squared, face) >= std::pair(least, best) || !accept(face)) return reach;
    std::tie(least, best, closest) = std::tuple(squared, face, point);
    return reach = std::sqrt(squared);
  });
  if (best == kNone) return std::nullopt;
  return FaceHit{best, WeightsOf(closest, mesh.Corner(best, 0), mesh.Corner(best, 1), mesh.Corner(best, 2)),
                 Dot(closest - line.origin, line.direction), Dot(mesh.AreaVector(best), line.direction) < 0};
}

}  // namespace vix::bake
