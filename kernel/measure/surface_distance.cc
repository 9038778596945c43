#include "kernel/measure/surface_distance.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <span>
#include <utility>

#include "kernel/base/disjoint_sets.h"
#include "kernel/base/parallel.h"
#include "kernel/mesh/adjacency.h"
#include "kernel/mesh/fan_triangles.h"
#include "kernel/mesh/surface_samples.h"
#include "kernel/spatial/edge_tree.h"

namespace vix {
namespace {

constexpr int kSamples = 20'000;  // Puts 200 beyond the 99th percentile.

// Shares of the diagonal.
constexpr double kFacingReach = 0.01;  // How far past the nearest point the source may vouch for a face.
constexpr double kBorderReach = 0.02;  // About two quads at the usual count.
constexpr double kPixel = 0.005;       // A gap narrower than this hides what is behind it.

constexpr double kSpeckShare = 1e-3;  // Of the largest piece's area.

// Enough that a surface leaves hardly a pixel uncovered.
constexpr double kSamplesPerPixel = 12;
constexpr double kMostViewSamples = 600'000;

// Each is looked along from both ends.
constexpr std::array<Vec3, 7> kViewAxes = {
    {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, 1}, {1, 1, -1}, {1, -1, 1}, {-1, 1, 1}}};

struct Connectivity {
  std::vector<int> border_half_edges;
  std::vector<int> patch_of_face;  // Faces that agree on their outer side share a patch, named by its first face.
  std::vector<std::pair<int, int>> disagreeing_faces;
};

// A sheet also ends where it meets others in a T. A face that is written twice counts once.
bool EndsASheet(const TriangleMesh& mesh, std::span<const int> on_edge) {
  const auto shape = [&](int h) { return std::pair(TailOf(mesh, h), TailOf(mesh, PreviousInFace<3>(h))); };
  if (on_edge.size() <= 2) return shape(on_edge.front()) == shape(on_edge.back());
  std::set<std::pair<int, int>> distinct;
  for (const int h : on_edge) distinct.insert(shape(h));
  return distinct.size() % 2 == 1;
}

Connectivity Connect(const TriangleMesh& mesh) {
  const Buckets edges = HalfEdgesByEdge(mesh);
  Connectivity connectivity;
  DisjointSets patches(mesh.faces.size());
  for (int edge = 0; edge < edges.size(); ++edge) {
    const int a = edges[edge].front(), b = edges[edge].back();
    const bool opposed = TailOf(mesh, a) != TailOf(mesh, b), pair = edges[edge].size() == 2;
    if (EndsASheet(mesh, edges[edge])) {
      connectivity.border_half_edges.push_back(a);
    } else if (pair && opposed) {
      patches.Join(a / 3, b / 3);
    } else if (pair) {
      connectivity.disagreeing_faces.emplace_back(a / 3, b / 3);
    }
  }
  connectivity.patch_of_face.resize(mesh.faces.size());
  for (int face = 0; face < mesh.faces.size(); ++face) connectivity.patch_of_face[face] = patches.Find(face);
  return connectivity;
}

std::vector<double> AreasWithoutSpecks(const TriangleMesh& mesh) {
  std::vector<double> areas = FaceAreas(mesh);
  const Pieces pieces = FindPieces(mesh);
  std::vector<double> piece_areas(pieces.count);
  for (int face = 0; face < areas.size(); ++face) piece_areas[pieces.of_face[face]] += areas[face];
  const double least = kSpeckShare * std::ranges::max(piece_areas);
  for (int face = 0; face < areas.size(); ++face) {
    if (piece_areas[pieces.of_face[face]] < least) areas[face] = 0;
  }
  return areas;
}

enum SeenFrom : uint8_t { kAhead = 1, kBehind = 2 };

// Draws the samples into a depth buffer from each end of `axis`, and says from which ends each is in front.
std::vector<uint8_t> Look(std::span<const SurfaceSample> samples, const Box& bounds, const Vec3& axis) {
  constexpr int kSide = static_cast<int>(1 / kPixel) + 4;
  const double scale = 1 / (kPixel * bounds.Diagonal());
  const Vec3 depth = scale * Normalized(axis), right = scale * Perpendicular(axis), up = Cross(Normalized(axis), right);
  const auto project = [&, centre = bounds.Centre()](const SurfaceSample& sample) {
    const Vec3 p = sample.position - centre;
    const auto pixel_along = [&](const Vec3& side) { return static_cast<int>(Dot(p, side) + 0.5 * kSide); };
    return std::pair(pixel_along(right) * kSide + pixel_along(up), Dot(p, depth));
  };
  struct Depths {
    double low = kInfinity, high = -kInfinity;
  };
  std::vector<Depths> buffer(size_t{kSide} * kSide);
  for (const SurfaceSample& sample : samples) {
    const auto [pixel, z] = project(sample);
    buffer[pixel] = {std::min(buffer[pixel].low, z), std::max(buffer[pixel].high, z)};
  }
  std::vector<uint8_t> seen(samples.size());
  for (int i = 0; i < samples.size(); ++i) {
    const auto [pixel, z] = project(samples[i]);
    seen[i] = (z > buffer[pixel].high - 0.5 ? kAhead : 0) | (z < buffer[pixel].low + 0.5 ? kBehind : 0);
  }
  return seen;
}

struct Sighting {
  SurfaceSample sample;
  int of_front = 0, of_back = 0;  // How many views see that side.
};

std::vector<Sighting> SeeFromOutside(const TriangleMesh& mesh, const Box& bounds) {
  const std::vector<double> areas = AreasWithoutSpecks(mesh);
  const double pixels = std::accumulate(areas.begin(), areas.end(), 0.0) / Square(kPixel * bounds.Diagonal());
  const int count = static_cast<int>(std::clamp<double>(kSamplesPerPixel * pixels, kSamples, kMostViewSamples));
  const std::vector<SurfaceSample> samples = SampleSurface(mesh, areas, count);

  std::array<std::vector<uint8_t>, kViewAxes.size()> seen;
  ParallelFor(seen.size(), [&](int view) { seen[view] = Look(samples, bounds, kViewAxes[view]); }, 1);
  std::vector<int> visible;
  for (int i = 0; i < samples.size(); ++i) {
    if (std::ranges::any_of(seen, [i](const auto& view) { return view[i] != 0; })) visible.push_back(i);
  }

  std::vector<Sighting> sightings(std::min<size_t>(visible.size(), kSamples));
  for (size_t k = 0; k < sightings.size(); ++k) {
    const int i = visible[k * visible.size() / sightings.size()];
    sightings[k].sample = samples[i];
    for (int view = 0; view < seen.size(); ++view) {
      const int front = Dot(mesh.AreaVector(samples[i].face), kViewAxes[view]) > 0 ? kAhead : kBehind;
      sightings[k].of_front += (seen[view][i] & front) != 0;
      sightings[k].of_back += (seen[view][i] & ~front) != 0;
    }
  }
  return sightings;
}

// The faces of patches that mostly show their back, or that disagree with a larger patch.
std::vector<bool> FindSidesInDoubt(const TriangleMesh& mesh, const Connectivity& connectivity,
                                   std::span<const Sighting> sightings) {
  const std::vector<int>& patch = connectivity.patch_of_face;
  std::vector<int> votes(patch.size());  // A lone sheet shows both sides alike, so the back must win by two to one.
  for (const Sighting& seen : sightings) votes[patch[seen.sample.face]] += seen.of_back - 2 * seen.of_front;
  if (!connectivity.disagreeing_faces.empty()) {
    std::vector<double> areas(patch.size());
    for (int face = 0; face < patch.size(); ++face) areas[patch[face]] += Length(mesh.AreaVector(face));
    for (const auto& [a, b] : connectivity.disagreeing_faces) {
      if (patch[a] != patch[b]) votes[areas[patch[a]] < areas[patch[b]] ? patch[a] : patch[b]] = 1;
    }
  }
  std::vector<bool> in_doubt(patch.size());
  for (int face = 0; face < patch.size(); ++face) in_doubt[face] = votes[patch[face]] > 0;
  return in_doubt;
}

struct Spread {
  double mean = kInfinity, p99 = kInfinity, max = kInfinity;
};

Spread DistancesTo(const TriangleTree& tree, std::span<const Vec3> points, double unit) {
  if (points.empty()) return {};
  std::vector<double> distances(points.size());
  ParallelChunks(static_cast<int>(points.size()), 1024, [&](int begin, int end) {
    SurfacePoint last;
    for (int i = begin; i < end; ++i) {
      last = tree.Closest(points[i], last.face);
      distances[i] = last.distance / unit;
    }
  });
  const double mean = std::accumulate(distances.begin(), distances.end(), 0.0) / static_cast<double>(points.size());
  const auto p99 = distances.begin() + std::ssize(distances) * 99 / 100;
  std::ranges::nth_element(distances, p99);
  return {.mean = mean, .p99 = *p99, .max = *std::max_element(p99, distances.end())};
}

template <int N>
int CountBackward(const SourceSurface& source, const FaceMesh<N>& result, size_t judged) {
  return static_cast<int>(ParallelSum(std::min(judged, result.faces.size()), [&](int face) {
    Vec3 sum;
    for (const int vertex : result.faces[face]) sum += result.positions[vertex];
    return source.IsBackward(sum / N, result.AreaVector(face)) ? 1 : 0;
  }));
}

template <int N>
int CountNewOpenEdges(const SourceSurface& source, const FaceMesh<N>& result, size_t judged) {
  const Buckets edges = HalfEdgesByEdge(result);
  int count = 0;
  for (int edge = 0; edge < edges.size(); ++edge) {
    if (edges[edge].size() != 1 || edges[edge][0] / N >= judged) continue;
    const int h = edges[edge][0];
    count += !source.IsNearBorder(Lerp(result.positions[TailOf(result, h)], result.positions[HeadOf(result, h)], 0.5));
  }
  return count;
}

}  // namespace

SourceSurface::SourceSurface(Welded welded) : tree_(std::move(welded.mesh)) {
  const TriangleMesh& mesh = tree_.mesh();
  if (mesh.faces.empty()) return;
  const Box bounds = mesh.Bounds();
  diagonal_ = bounds.Diagonal();
  const Connectivity connectivity = Connect(mesh);
  borders_ = EdgeTree(mesh, connectivity.border_half_edges);
  const std::vector<Sighting> sightings = SeeFromOutside(mesh, bounds);
  for (const Sighting& seen : sightings) visible_points_.push_back(seen.sample.position);
  side_in_doubt_ = FindSidesInDoubt(mesh, connectivity, sightings);
}

bool SourceSurface::IsBackward(const Vec3& centre, const Vec3& normal) const {
  const SurfacePoint nearest = tree_.Closest(centre);
  if (nearest.face == kNone) return true;
  if (side_in_doubt_[nearest.face] || Dot(tree_.mesh().AreaVector(nearest.face), normal) > 0) return false;
  return !tree_.ClosestFacing(centre, normal, nearest.distance + kFacingReach * diagonal_);
}

bool SourceSurface::IsNearBorder(const Vec3& point) const {
  return borders_.ClosestWithin(point, kBorderReach * diagonal_).has_value();
}

template <int N>
SurfaceDistance MeasureDistance(const SourceSurface& source, const FaceMesh<N>& result, size_t judged) {
  const TriangleTree tree(FanTriangles(result));
  std::vector<Vec3> points;
  for (const SurfaceSample& sample : SampleSurface(tree.mesh(), kSamples)) points.push_back(sample.position);
  const Spread stray = DistancesTo(source.tree(), points, source.diagonal());
  const Spread lost = DistancesTo(tree, source.visible_points(), source.diagonal());
  return {.mean = (stray.mean + lost.mean) / 2,
          .p99 = std::max(stray.p99, lost.p99),
          .max = std::max(stray.max, lost.max),
          .stray_p99 = stray.p99,
          .lost_p99 = lost.p99,
          .backward = CountBackward(source, result, judged),
          .new_open_edges = CountNewOpenEdges(source, result, judged)};
}

template SurfaceDistance MeasureDistance(const SourceSurface&, const TriangleMesh&, size_t);
template SurfaceDistance MeasureDistance(const SourceSurface&, const QuadMesh&, size_t);

}  // namespace vix
