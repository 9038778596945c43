#include "kernel/garment/trial/covers.h"

#include <algorithm>

#include "kernel/base/parallel.h"

namespace vix::garment::trial {
namespace {

// In metres on a man. Only what hangs free is further from what it covers than the snug reach.
constexpr double kSnugReach = 0.09, kLooseReach = 0.3, kDeepestAtRest = 0.035;
constexpr double kNearCorner = 0.03, kTouching = 0.0003;
constexpr double kLargeFace = 1e-4;  // Square metres. A strap can pass between its corners.
constexpr double kSameWay = 0.3;     // The least cosine between two surfaces that lie on each other.

// Panels of one garment and one look are one layer: they may cross where they join, and it does not show.
bool AreLayers(const Ply& inner, const Ply& outer) {
  return inner.garment != outer.garment || inner.look != outer.look;
}

}  // namespace

Covering::Covering(const Ensemble& ensemble, double scale)
    : ensemble_(&ensemble),
      scale_(scale),
      tree_(ensemble),
      of_vertices_(ensemble.mesh.positions.size()),
      may_be_covered_(ensemble.mesh.faces.size()) {
  for (int face = ensemble.body_faces; face < ensemble.mesh.faces.size(); ++face) {
    const int ply = ensemble.mesh.regions[face];
    if (ensemble.loose[face] && (loose_plies_.empty() || loose_plies_.back() != ply)) loose_plies_.push_back(ply);
  }
  const std::vector<Spot> spots = VertexSpots(ensemble);
  ParallelFor(spots.size(), [&](int vertex) {
    if (spots[vertex].face != kNone) of_vertices_[vertex] = Over(spots[vertex]);
  });
  ParallelFor(may_be_covered_.size(), [&](int face) {
    const bool covered =
        std::ranges::any_of(ensemble.mesh.faces[face], [&](int vertex) { return !of_vertices_[vertex].empty(); }) ||
        (Length(ensemble.mesh.AreaVector(face)) > kLargeFace * Square(scale) &&
         !Over({face, Vec3{1, 1, 1} / 3}).empty());
    may_be_covered_[face] = covered ? 1 : 0;
  });
}

Covers Covering::Over(const Spot& spot) const {
  using enum Part;
  const Ensemble& all = *ensemble_;
  const Part part = all.parts[spot.face];
  const int ply = all.mesh.regions[spot.face];
  // Hair may lie on a coat, but skin and inner garments may not.
  const double back = spot.face >= all.body_faces || all.skin[spot.face] ? kDeepestAtRest : 0;
  Covers covers;
  AddCovers(spot, back * scale_, kSnugReach * scale_, ply + 1, static_cast<int>(all.plies.size()), covers);
  if (part == kHead) return covers;
  // A skirt hangs over boots, though they are put on after it.
  const bool on_leg = Parts{kLeftLeg, kRightLeg, kLeftFoot, kRightFoot}.Has(part) && !all.loose[spot.face];
  for (const int loose : loose_plies_) {
    if (loose > ply || (on_leg && all.plies[loose].garment != all.plies[ply].garment))
      AddCovers(spot, 0, kLooseReach * scale_, loose, loose + 1, covers);
  }
  return covers;
}

void Covering::AddCovers(const Spot& spot, double back, double reach, int first_ply, int end_ply,
                         Covers& covers) const {
  const Ensemble& all = *ensemble_;
  const Vec3 point = all.At(tree_.positions(), spot), normal = Normalized(all.At(all.normals, spot));
  const Part part = all.parts[spot.face];
  absl::InlinedVector<int, 8> entered;
  for (const Crossing& crossing : tree_.Cross(point - back * normal, point + reach * normal, first_ply, end_ply)) {
    const int face = crossing.spot.face, ply = all.mesh.regions[face];
    const double gap = crossing.along * (back + reach) - back;
    if (!crossing.outward) entered.push_back(ply);
    if (!crossing.outward || !AreLayers(all.PlyOf(spot.face), all.plies[ply])) continue;
    // A panel may lie under an earlier one of its own garment, or meet it edge to edge.
    if (gap < kTouching * scale_ && all.plies[ply].garment == all.PlyOf(spot.face).garment) continue;
    if (std::ranges::any_of(covers, [&](const Cover& each) { return all.mesh.regions[each.spot.face] == ply; }))
      continue;
    const bool joined = AndNeighbours(part).Has(all.parts[face]), near = gap < kSnugReach * scale_;
    // The far wall of something beside the point, such as a sleeve by the ribs.
    if (std::ranges::count(entered, ply) > 0 && !(all.parts[face] == part && near)) continue;
    if (ply < all.mesh.regions[spot.face] && !all.loose[face]) continue;
    const bool hangs_outside = all.loose[spot.face] && !all.loose[face] && all.parts[face] != Part::kTrunk;
    const bool over = gap >= 0
                          ? all.loose[face] || (joined && near)
                          : joined && !hangs_outside && Dot(all.NormalOf(tree_.positions(), face), normal) > kSameWay;
    if (over) covers.push_back({crossing.spot, gap});
  }
}

Covers Covering::OverNearby(const Spot& spot) const {
  const std::array<int, 3>& corners = ensemble_->mesh.faces[spot.face];
  const int nearest = spot.shares.x >= std::max(spot.shares.y, spot.shares.z) ? 0
                      : spot.shares.y >= spot.shares.z                        ? 1
                                                                              : 2;
  Covers covers;
  if (Distance(ensemble_->At(tree_.positions(), spot), tree_.positions()[corners[nearest]]) > kNearCorner * scale_)
    return covers;
  const auto ply = [&](const Cover& cover) { return ensemble_->mesh.regions[cover.spot.face]; };
  for (const int step : {0, 1, 2}) {
    for (const Cover& cover : of_vertices_[corners[(nearest + step) % 3]]) {
      if (std::ranges::count(covers, ply(cover), ply) == 0) covers.push_back(cover);
    }
  }
  return covers;
}

std::optional<Breach> FindBreach(const Ensemble& ensemble, const MovingTree& posed, const Spot& inner,
                                 const Cover& cover) {
  constexpr double kLeastUnder = 0.001, kMostUnder = 0.02;
  const std::vector<Vec3>& positions = posed.positions();
  const Vec3 point = ensemble.At(positions, inner);
  const Vec3 anchor = ensemble.At(positions, cover.spot), out = ensemble.NormalOf(positions, cover.spot.face);
  // Most points are still right under their cover.
  if (const double under = Dot(anchor - point, out); under < 2 * kMostUnder && Distance(anchor, point) < 1.5 * under)
    return std::nullopt;
  const Vec3 home = anchor - std::clamp(0.5 * cover.gap, kLeastUnder, kMostUnder) * out;
  const int ply = ensemble.mesh.regions[cover.spot.face];
  const Ply& over = ensemble.plies[ply];
  // It may have slid across a seam, and come through another panel of the same cloth.
  int first = ply, end = ply + 1;
  const auto is_same = [&](int other) { return !over.rigid && !AreLayers(ensemble.plies[other], over); };
  while (first - 1 > ensemble.mesh.regions[inner.face] && is_same(first - 1)) --first;
  while (end < ensemble.plies.size() && is_same(end)) ++end;
  const Crossings crossings = posed.Cross(home, point, first, end);
  if (crossings.empty() || !crossings.back().outward) return std::nullopt;
  const Spot& outer = crossings.back().spot;
  // A tile is a solid, and to leave it by its underside or its edge is to leave by an opening.
  if (!ensemble.loose[outer.face] && Dot(ensemble.NormalOf(ensemble.mesh.positions, outer.face),
                                         Normalized(ensemble.At(ensemble.normals, inner))) < kSameWay)
    return std::nullopt;
  const Vec3 normal = ensemble.NormalOf(positions, outer.face);
  return Breach{outer, normal, Dot(point - ensemble.At(positions, outer), normal)};
}

std::vector<Spot> VertexSpots(const Ensemble& ensemble) {
  std::vector<Spot> spots(ensemble.mesh.positions.size());
  for (int face = 0; face < ensemble.mesh.faces.size(); ++face) {
    for (const int corner : {0, 1, 2}) {
      Spot& spot = spots[ensemble.mesh.faces[face][corner]];
      if (spot.face != kNone && (ensemble.skin[spot.face] || !ensemble.skin[face])) continue;
      spot = {.face = face};
      spot.shares[corner] = 1;
    }
  }
  return spots;
}

}  // namespace vix::garment::trial
