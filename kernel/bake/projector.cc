#include "kernel/bake/projector.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "kernel/base/disjoint_sets.h"
#include "kernel/base/parallel.h"
#include "kernel/base/status_macros.h"

namespace vix::bake {
namespace {

constexpr int kProbes = 8192;

// Shares of the diagonal.
constexpr double kLeastNear = 0.01, kLeastReach = 0.1;
constexpr double kMostMedianGap = 0.1;  // A box round a figure is still nearer than this.

constexpr auto kAnyFace = [](int) { return true; };

struct Probe {
  std::optional<FaceHit> closest;
  double gap = kInfinity;
};

// The source as seen from the centres of faces spread evenly over the low mesh's area.
std::vector<Probe> Survey(const PlacedSurface& low, const PlacedSurface& source, const FaceFinder& finder) {
  const double step = low.area / kProbes;
  std::vector<int> faces;
  double area = 0;
  for (int face = 0; face < low.FaceCount(); ++face) {
    area += Length(low.mesh.AreaVector(face));
    while (faces.size() < kProbes && (static_cast<double>(faces.size()) + 0.5) * step < area) faces.push_back(face);
  }
  // No farther than could pass: from a long way off, every face is about as close, and all would be tried.
  const double reach = 2 * kMostMedianGap * std::min(low.diagonal, source.diagonal);
  std::vector<Probe> probes(faces.size());
  ParallelFor(
      faces.size(),
      [&](int i) {
        if (i % 256 > 0 && faces[i] == faces[i - 1]) {  // In the same run, so on this thread.
          probes[i] = probes[i - 1];
          return;
        }
        const Line line{Blend(low.Corners(faces[i]), {1. / 3, 1. / 3, 1. / 3}),
                        Normalized(low.mesh.AreaVector(faces[i]))};
        const std::optional<FaceHit> hit = finder.Closest(line, reach, kAnyFace);
        probes[i] = {hit, hit ? Distance(line.origin, Blend(source.Corners(hit->face), hit->weights)) : reach};
      },
      256);
  return probes;
}

// The faces of the pieces that the low mesh sees almost only from behind. Empty if there are none.
std::vector<bool> InsideOutFaces(const PlacedSurface& source, std::span<const Probe> probes) {
  constexpr int kBacksForEachFront = 4, kLeastVotes = 8;
  const auto from_behind = [](const Probe& probe) { return probe.closest && probe.closest->back; };
  if (std::ranges::count_if(probes, from_behind) < kLeastVotes) return {};
  DisjointSets pieces(source.places.size());
  for (int face = 0; face < source.FaceCount(); ++face) {
    for (const int k : {1, 2}) pieces.Join(source.Place(face, 0), source.Place(face, k));
  }
  std::vector<int> votes(source.places.size());
  for (const Probe& probe : probes) {
    if (!probe.closest) continue;
    votes[pieces.Find(source.Place(probe.closest->face, 0))] += probe.closest->back ? 1 : -kBacksForEachFront;
  }
  if (std::ranges::max(votes) < kLeastVotes) return {};
  std::vector<bool> faces(source.FaceCount());
  for (int face = 0; face < faces.size(); ++face)
    faces[face] = votes[pieces.Find(source.Place(face, 0))] >= kLeastVotes;
  return faces;
}

absl::Status NotInOnePlace(const PlacedSurface& low, const PlacedSurface& source) {
  const auto whereabouts = [](const PlacedSurface& surface) {
    const Vec3 centre = surface.mesh.Bounds().Centre();
    return absl::StrFormat("%.3g across, around (%.3g, %.3g, %.3g)", surface.diagonal, centre.x, centre.y, centre.z);
  };
  return absl::InvalidArgumentError(
      absl::StrFormat("It is not in the same place as the model to bake from: it is %s, and that is %s. Give both the "
                      "same position, axes and units.",
                      whereabouts(low), whereabouts(source)));
}

}  // namespace

absl::StatusOr<Projector> Projector::Between(const PlacedSurface& low, TriangleMesh whole_low,
                                             const PlacedSurface& source, const std::string& embree_options) {
  VIX_ASSIGN_OR_RETURN(FaceFinder finder, FaceFinder::Build(source.mesh, embree_options));
  std::vector<Probe> probes = Survey(low, source, finder);
  std::ranges::sort(probes, {}, &Probe::gap);
  const double median = probes[probes.size() / 2].gap, size = std::min(low.diagonal, source.diagonal);
  if (median > kMostMedianGap * size) return NotInOnePlace(low, source);

  Projector projector(source, std::move(finder), std::move(whole_low));
  projector.median_gap_ = median;
  projector.near_ = std::max(kLeastNear * size, 2 * probes[probes.size() * 9 / 10].gap);
  projector.reach_ = std::max(kLeastReach * size, 2 * projector.near_);
  projector.inside_out_ = InsideOutFaces(source, probes);
  return projector;
}

Vec3 Projector::FaceNormal(int face) const {
  return (InsideOut(face) ? -1 : 1) * Normalized(source_->mesh.AreaVector(face));
}

// While choosing, `back` is as if every piece were the right way out. This changes a hit to that sense, or from it.
FaceHit Projector::Righted(FaceHit hit) const {
  hit.back = hit.back != InsideOut(hit.face);
  return hit;
}

// A face seen from behind is the far side of a wall or the next finger, unless no other is about as near.
const FaceHit* Projector::Nearest(const Line& line, double reach, std::vector<FaceHit>& hits) const {
  finder_.Crossings(line, reach, hits);
  if (hits.empty()) return nullptr;
  if (!inside_out_.empty()) {
    for (FaceHit& hit : hits) hit = Righted(hit);
  }
  return &*std::ranges::min_element(hits, {},
                                    [&](const FaceHit& hit) { return std::abs(hit.along) + (hit.back ? near_ : 0); });
}

// False if another part of the low mesh is much nearer to the hit, and so stands for it.
bool Projector::Owns(const Line& line, const FaceHit& hit) const {
  return !low_.ClosestWithin(line.origin + hit.along * line.direction, 0.5 * std::abs(hit.along));
}

// Of the layers that only this part of the low mesh stands for, a viewer sees the outermost.
Landing Projector::WithCover(const Line& line, const FaceHit& base, std::span<const FaceHit> hits) const {
  const double same_layer = 1e-7 * near_;  // Both faces at an edge report the crossing.
  for (const FaceHit* hit = &hits.back(); hit->along > base.along + same_layer; --hit) {
    if (!hit->back && hit->along <= near_ && Owns(line, *hit)) return {Righted(*hit), Righted(base)};
  }
  return {Righted(base)};
}

std::optional<FaceHit> Projector::ClosestFacing(const Line& line, double reach) const {
  return finder_.Closest(line, reach, [&](int face) { return Dot(FaceNormal(face), line.direction) > 0; });
}

Landing Projector::Project(const Line& line, std::vector<FaceHit>& scratch) const {
  const FaceHit* hit = Nearest(line, near_, scratch);
  if (hit != nullptr && !hit->back) return WithCover(line, *hit, scratch);
  hit = Nearest(line, hit != nullptr ? 2 * near_ : reach_, scratch);

  // The line may have gone through a hole or past a rim, and then the right surface is close beside it.
  if (hit != nullptr && (std::abs(hit->along) <= near_ || Owns(line, *hit))) {
    const double gap = std::abs(hit->along);
    const std::optional<FaceHit> beside = ClosestFacing(line, hit->back ? gap + std::min(3 * gap, near_) : 0.5 * gap);
    return beside ? Landing{.top = *beside, .missed = true} : Landing{Righted(*hit)};
  }
  std::optional<FaceHit> closest = ClosestFacing(line, 2 * near_);
  if (!closest) closest = finder_.Closest(line, kInfinity, kAnyFace);
  return {.top = closest.value_or(FaceHit{.face = 0, .weights = {1, 0, 0}}), .missed = true};
}

}  // namespace vix::bake
