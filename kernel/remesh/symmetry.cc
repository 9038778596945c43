#include "kernel/remesh/symmetry.h"

#include <map>

#include "kernel/mesh/adjacency.h"
#include "kernel/mesh/subset.h"

namespace vix {
namespace {

// Where a limb pokes through the plane from the other side, the cut leaves a cap, which would mirror into a loose lens.
// `whole_area` is, for each face, the area of the piece that it was cut from.
void DropScraps(const std::vector<double>& whole_area, ConditionedSurface& half) {
  constexpr double kScrapShare = 0.03;
  const Pieces pieces = FindPieces(half.mesh);
  std::vector<double> area(pieces.count);
  for (int f = 0; f < whole_area.size(); ++f) area[pieces.of_face[f]] += Length(half.mesh.AreaVector(f));
  const auto is_scrap = [&](int f) { return area[pieces.of_face[f]] < kScrapShare * whole_area[f]; };
  std::vector<bool> rebuilt;
  for (int f = 0; f < half.rebuilt.size(); ++f) {
    if (!is_scrap(f)) rebuilt.push_back(half.rebuilt[f]);
  }
  half.rebuilt = std::move(rebuilt);
  RemoveFacesIf(half.mesh, is_scrap);
  RemoveUnusedVertices(half.mesh);
}

}  // namespace

MirrorFrame::MirrorFrame(const Plane& plane) {
  const Vec3 normal = Normalized(plane.normal);
  for (int axis = 0; axis < 3; ++axis) {
    if (plane.offset != 0 || normal[(axis + 1) % 3] != 0 || normal[(axis + 2) % 3] != 0) continue;
    axis_ = axis;
    exact_ = true;
    return;
  }
  origin_ = -plane.offset / Length(plane.normal) * normal;
  rows_ = {normal, Perpendicular(normal), Cross(normal, Perpendicular(normal))};
}

Vec3 MirrorFrame::DirectionToLocal(const Vec3& direction) const {
  return {Dot(rows_[0], direction), Dot(rows_[1], direction), Dot(rows_[2], direction)};
}

Vec3 MirrorFrame::ToWorld(const Vec3& point) const {
  return origin_ + point.x * rows_[0] + point.y * rows_[1] + point.z * rows_[2];
}

Vec3 MirrorFrame::Reflect(const Vec3& point) const { return point - 2 * ToLocal(point)[axis_] * rows_[axis_]; }

void MirrorFrame::TurnOver() {
  for (const int row : {axis_, (axis_ + 1) % 3}) rows_[row] = -rows_[row];
}

ConditionedSurface PositiveHalf(const ConditionedSurface& surface, const MirrorFrame& frame, double gap) {
  const int axis = frame.axis();
  std::vector<Vec3> local;
  for (const Vec3& position : surface.mesh.positions) local.push_back(frame.ToLocal(position));
  const auto kept = [&](int v) { return local[v][axis] > gap; };

  ConditionedSurface half{.report = surface.report};
  std::vector<int> copy(local.size(), kNone);
  for (int v = 0; v < local.size(); ++v) {
    if (!kept(v)) continue;
    copy[v] = static_cast<int>(half.mesh.positions.size());
    half.mesh.positions.push_back(local[v]);
  }
  std::map<std::pair<int, int>, int> crossings;
  const auto crossing = [&](int inside, int outside) {
    const auto [found, added] = crossings.emplace(std::pair(inside, outside), half.mesh.positions.size());
    if (added) {
      const double t = (local[inside][axis] - gap) / (local[inside][axis] - local[outside][axis]);
      half.mesh.positions.emplace_back(Lerp(local[inside], local[outside], t))[axis] = 0;
    }
    return found->second;
  };
  const Pieces pieces = FindPieces(surface.mesh);
  std::vector<double> piece_area(pieces.count), whole_area;
  for (int f = 0; f < surface.mesh.faces.size(); ++f)
    piece_area[pieces.of_face[f]] += Length(surface.mesh.AreaVector(f));
  for (int f = 0; f < surface.mesh.faces.size(); ++f) {
    std::vector<int> polygon;
    for (int i = 0; i < 3; ++i) {
      const int from = surface.mesh.faces[f][i], to = surface.mesh.faces[f][(i + 1) % 3];
      if (kept(from)) polygon.push_back(copy[from]);
      if (kept(from) != kept(to)) polygon.push_back(kept(from) ? crossing(from, to) : crossing(to, from));
    }
    for (size_t i = 2; i < polygon.size(); ++i) {
      half.mesh.faces.push_back({polygon[0], polygon[i - 1], polygon[i]});
      half.mesh.regions.push_back(surface.mesh.Region(f));
      whole_area.push_back(piece_area[pieces.of_face[f]]);
      if (!surface.rebuilt.empty()) half.rebuilt.push_back(surface.rebuilt[f]);
    }
  }
  DropScraps(whole_area, half);
  return half;
}

QuadMesh WithMirrorImage(const QuadMesh& half, int axis) {
  QuadMesh whole = half;
  std::vector<int> image(half.positions.size());
  for (int v = 0; v < image.size(); ++v) {
    const bool shared = half.positions[v][axis] == 0;
    image[v] = shared ? v : static_cast<int>(whole.positions.size());
    if (!shared) whole.positions.emplace_back(half.positions[v])[axis] *= -1;
  }
  // Starting at the same corner mirrors the diagonal too.
  for (const auto& [a, b, c, d] : half.faces) whole.faces.push_back({image[a], image[d], image[c], image[b]});
  whole.regions.insert(whole.regions.end(), half.regions.begin(), half.regions.end());
  return whole;
}

}  // namespace vix
