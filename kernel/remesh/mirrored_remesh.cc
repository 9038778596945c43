#include "kernel/remesh/mirrored_remesh.h"

#include <set>

#include "kernel/base/status_macros.h"
#include "kernel/spatial/triangle_tree.h"

namespace vix {
namespace {

constexpr double kCutGap = 0.01;    // In quads.
constexpr double kFarthest = 1000;  // In diagonals. Much farther, and the mesh loses its digits in the plane's frame.
constexpr double kClearlyLarger = 1.2;

RemeshOptions ForHalf(const RemeshOptions& options, const MirrorFrame& frame) {
  const int axis = frame.axis();
  RemeshOptions half = options;
  half.quads = options.quads / 2;
  half.mirror_axis = axis;
  for (Segment& seam : half.seams) {
    for (Vec3& end : seam) {
      end = frame.ToLocal(end);
      end[axis] = std::abs(end[axis]);
    }
  }
  for (auto& [point, foot] : half.lost) std::tie(point, foot) = std::pair(frame.ToLocal(point), frame.ToLocal(foot));
  for (GuideSample& sample : half.guides) {
    sample.position = frame.ToLocal(sample.position);
    sample.direction = frame.DirectionToLocal(sample.direction);
    if (sample.position[axis] >= 0) continue;
    sample.position[axis] *= -1;
    sample.direction[axis] *= -1;
  }
  if (options.nearest_source) {
    half.nearest_source = [&options, &frame](const Vec3& local) {
      return frame.ToLocal(options.nearest_source(frame.ToWorld(local)));
    };
  }
  if (options.density) {
    half.density = [&options, &frame](const Vec3& local) {
      return std::max(options.density(frame.ToWorld(local)), options.density(frame.Reflect(frame.ToWorld(local))));
    };
  }
  return half;
}

// A left eye's mirror image belongs to the right eye's mesh. A region that is on both sides stays as it is, so that
// its borders stay where the edges are.
void MatchMirroredRegions(const TriangleMesh& surface, QuadMesh& mesh) {
  if (std::ranges::adjacent_find(surface.regions, std::not_equal_to()) == surface.regions.end()) return;
  const TriangleTree tree(surface);
  const int half = static_cast<int>(mesh.faces.size()) / 2;
  const std::set<int> kept(mesh.regions.begin(), mesh.regions.begin() + half);
  for (int f = half; f < mesh.faces.size(); ++f) {
    const int region = surface.Region(tree.Closest(Lerp(mesh.Corner(f, 0), mesh.Corner(f, 2), 0.5)).face);
    if (!kept.contains(region)) mesh.regions[f] = region;
  }
}

}  // namespace

absl::StatusOr<Remeshed> RemeshMirrored(const ConditionedSurface& surface, const Plane& plane,
                                        const RemeshOptions& options, Progress& progress) {
  const double area = surface.mesh.Area(), gap = kCutGap * std::sqrt(area / options.quads);
  MirrorFrame frame(plane);
  if (const Box box = surface.mesh.Bounds();
      !(std::abs(frame.ToLocal(box.Centre())[frame.axis()]) < kFarthest * box.Diagonal())) {
    return absl::InvalidArgumentError("The plane of symmetry is nowhere near the mesh.");
  }
  ConditionedSurface half = PositiveHalf(surface, frame, gap);
  if (area - half.mesh.Area() > kClearlyLarger * half.mesh.Area()) {
    frame.TurnOver();
    half = PositiveHalf(surface, frame, gap);
  }
  if (half.mesh.faces.empty()) return absl::InvalidArgumentError("The mesh lies in the plane of symmetry.");

  VIX_ASSIGN_OR_RETURN(Remeshed result, Remesh(half, ForHalf(options, frame), progress));
  result.mesh = WithMirrorImage(result.mesh, frame.axis());
  for (Vec3& position : result.mesh.positions) position = frame.ToWorld(position);
  MatchMirroredRegions(surface.mesh, result.mesh);
  for (Drawing& drawing : result.stages) {
    for (Vec3& position : drawing.positions) position = frame.ToWorld(position);
  }
  for (size_t i = 0, count = result.fallbacks.size(); i < count; ++i) {
    Fallback fallback = result.fallbacks[i];
    result.fallbacks[i].centre = frame.ToWorld(fallback.centre);
    fallback.centre = frame.Reflect(result.fallbacks[i].centre);
    result.fallbacks.push_back(fallback);
  }
  return result;
}

}  // namespace vix
