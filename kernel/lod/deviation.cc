#include "kernel/lod/deviation.h"

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "kernel/base/parallel.h"
#include "kernel/spatial/closest_point.h"

namespace vix::lod {
namespace {

constexpr double kMargin = 1.05;
constexpr double kRounding = 1e-7;  // Of the diagonal. Less than this is not worth a search.
constexpr int kDeepest = 8;
constexpr int kChunk = 8192;

// A point, and a face of the other surface that is at most so far from it.
struct Probe {
  Vec3 at;
  double distance = 0;
  int face = kNone;
};

// Finds the point of some faces that is farthest from a surface.
class Search {
 public:
  Search(const IndexedShape& to, double found, double least_area) : to_(to), found_(found), least_area_(least_area) {}

  double found() const { return found_; }

  Probe Measure(const Vec3& p, int hint) {
    // Any face within the largest distance so far shows that the point is no new peak. The tree is asked only if a
    // walk finds none.
    if (hint != kNone) {
      const Probe walked = Walk(p, hint);
      if (walked.distance <= found_) return walked;
      hint = walked.face;
    }
    const SurfacePoint closest = to_.tree.Closest(p, hint);
    if (closest.face != kNone) found_ = std::max(found_, closest.distance);
    return {p, closest.distance, closest.face};
  }

  void Explore(const std::array<Probe, 3>& face) {
    if (face[0].face == face[1].face && face[0].face == face[2].face) return;  // See IsProvenNear.
    // A small face is passed over if its corners and its centre are all well below the peak.
    constexpr double kHint = 0.35;
    const double area = Length(AreaVector(face[0].at, face[1].at, face[2].at));
    if (area <= least_area_) {
      const Probe centre = Measure((face[0].at + face[1].at + face[2].at) / 3, face[0].face);
      if (std::max({centre.distance, face[0].distance / 2, face[1].distance / 2, face[2].distance / 2}) <
          kHint * found_)
        return;
    }
    Divide(face, area, 0);
  }

 private:
  // Steps across the edge that `p` lies farthest beyond, until it is over a face.
  Probe Walk(const Vec3& p, int face) const {
    constexpr int kMostSteps = 16;
    const TriangleMesh& mesh = to_.tree.mesh();
    for (int step = 0, before = kNone; step < kMostSteps; ++step) {
      const Vec3 a = mesh.Corner(face, 0) - p, b = mesh.Corner(face, 1) - p, c = mesh.Corner(face, 2) - p;
      const Vec3 normal = Cross(b - a, c - a);
      const std::array inside = {Dot(Cross(a, b), normal), Dot(Cross(b, c), normal), Dot(Cross(c, a), normal)};
      const auto least = std::ranges::min_element(inside);
      if (*least > 0) return {p, std::abs(Dot(a, normal)) / Length(normal), face};
      const int twin = to_.twins[3 * face + (least - inside.begin())];
      if (*least == 0 || twin == kNone || twin / 3 == before) break;
      before = std::exchange(face, twin / 3);
    }
    return {p, DistanceToFace(p, face), face};
  }

  double DistanceToFace(const Vec3& p, int face) const {
    const TriangleMesh& mesh = to_.tree.mesh();
    return Distance(p, ClosestOnTriangle(p, mesh.Corner(face, 0), mesh.Corner(face, 1), mesh.Corner(face, 2)));
  }

  // The distance to one face is convex, so over a triangle it is largest at a corner.
  bool IsProvenNear(const std::array<Probe, 3>& part) const {
    return std::ranges::any_of(part, [&](const Probe& probe) {
      return probe.face == kNone || std::ranges::all_of(part, [&](const Probe& corner) {
               return corner.face == probe.face || DistanceToFace(corner.at, probe.face) <= kMargin * found_;
             });
    });
  }

  void Divide(const std::array<Probe, 3>& part, double area, int depth) {
    if (depth == kDeepest || IsProvenNear(part)) return;
    const auto between = [&](const Probe& p, const Probe& q) { return Measure(Lerp(p.at, q.at, 0.5), p.face); };
    const auto& [a, b, c] = part;
    const Probe ab = between(a, b), bc = between(b, c), ca = between(c, a);
    for (const std::array<Probe, 3>& quarter : {std::array{a, ab, ca}, {b, bc, ab}, {c, ca, bc}, {ab, bc, ca}}) {
      // Between samples, the distance is taken to rise by no more than they differ.
      const auto [low, high] = std::minmax({quarter[0].distance, quarter[1].distance, quarter[2].distance});
      if (area / 4 > least_area_ || high + (high - low) > kMargin * found_) Divide(quarter, area / 4, depth + 1);
    }
  }

  const IndexedShape& to_;
  double found_;
  double least_area_;
};

// Runs a search for each chunk of [0, count). Each starts from what earlier waves of chunks found, and so from the
// same value at any thread count.
template <typename Visit>
double InWaves(size_t count, const IndexedShape& to, double found, double least_area, const Visit& visit) {
  const int chunks = static_cast<int>((count + kChunk - 1) / kChunk);
  for (int first = 0, wave = 1; first < chunks; first += wave, wave *= 2) {
    std::vector<double> results(std::min(wave, chunks - first));
    const auto run = [&](int i) {
      Search search(to, found, least_area);
      const int begin = (first + i) * kChunk;
      visit(search, begin, std::min<int>(begin + kChunk, static_cast<int>(count)));
      results[i] = search.found();
    };
    ParallelFor(results.size(), run, 1);
    found = std::ranges::max(results);
  }
  return found;
}

double FarthestPoint(const TriangleMesh& from, const IndexedShape& to, int samples, double found) {
  std::vector<Probe> probes(from.positions.size());
  found = InWaves(probes.size(), to, found, 0, [&](Search& search, int begin, int end) {
    for (int i = begin; i < end; ++i)
      probes[i] = search.Measure(from.positions[i], i > begin ? probes[i - 1].face : kNone);
  });
  return InWaves(from.faces.size(), to, found, from.Area() / samples, [&](Search& search, int begin, int end) {
    for (const auto& [a, b, c] : std::span(from.faces).subspan(begin, end - begin))
      search.Explore({probes[a], probes[b], probes[c]});
  });
}

}  // namespace

double MeasureDeviation(const IndexedShape& a, const IndexedShape& b, int samples, double at_least) {
  const double floor = std::max(at_least / kMargin, kRounding * a.tree.mesh().Bounds().Diagonal());
  const double found = FarthestPoint(b.tree.mesh(), a, samples, FarthestPoint(a.tree.mesh(), b, samples, floor));
  return std::max(at_least, kMargin * found);
}

}  // namespace vix::lod
