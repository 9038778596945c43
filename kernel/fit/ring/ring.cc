#include "kernel/fit/ring/ring.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "kernel/base/status_macros.h"
#include "kernel/fit/item.h"
#include "kernel/fit/ring/bend.h"
#include "kernel/fit/ring/cap.h"
#include "kernel/fit/ring/clearance.h"
#include "kernel/fit/ring/hole.h"
#include "kernel/scene/decompose.h"

namespace vix::fit {
namespace ring {
namespace {

constexpr double kTouching = 0.01;  // In millimetres: more than a float's rounding, on a body far from the origin too.
constexpr double kMostCut = 0.3;    // Of the ring's surface. With less left, it no longer looks like a ring.

struct Attempt {
  const Seat* seat = nullptr;
  double head_scale = 1;
  Mesh mesh;
  std::vector<bool> clear;  // For each face.
  double clearance = kInfinity, cut = 0;
  bool stones_clear = true;

  double Cost() const {
    return seat->cost + 6 * (1 - head_scale) + (cut > 0 ? 10 + 100 * cut : 0) + (stones_clear ? 0 : 1000);
  }
};

Attempt Try(const Band& band, const Seat& seat, double head_scale, const TriangleTree& hand) {
  constexpr double kReach = 2;  // The least clearance is less, since the gap is.
  Bent bent = Bend(band, seat, head_scale);
  const TriangleMesh soup = SoupOf(bent.mesh);
  const std::vector<double> clearances = Clearances(soup, hand, kReach);
  Attempt attempt{.seat = &seat, .head_scale = head_scale, .mesh = std::move(bent.mesh)};
  const double area = soup.Area();
  for (int face = 0; face < soup.faces.size(); ++face) {
    // Where two fingers overlap, a face can be in front of this one's skin and still inside the other.
    const Vec3 centre = (soup.Corner(face, 0) + soup.Corner(face, 1) + soup.Corner(face, 2)) / 3 - seat.centre;
    const bool blocked =
        !bent.stone[face] && seat.blocked[Wrap(static_cast<int>(std::lround(Bearing(centre) / kSpokeAngle)))];
    attempt.clear.push_back(!blocked && clearances[face] > kTouching);
    if (attempt.clear.back()) {
      attempt.clearance = std::min(attempt.clearance, clearances[face]);
    } else {
      attempt.cut += Length(soup.AreaVector(face)) / area;
      attempt.stones_clear = attempt.stones_clear && !bent.stone[face];
    }
  }
  return attempt;
}

// Tries the seats in order, until none that is left could be better.
std::optional<Attempt> BestAttempt(const Band& band, const std::vector<Seat>& seats, const TriangleTree& hand) {
  constexpr size_t kMostSeats = 6;
  std::optional<Attempt> best;
  for (const Seat& seat : std::span(seats).first(std::min(seats.size(), kMostSeats))) {
    const double least_cost = seat.cost + (std::ranges::count(seat.blocked, true) > 0 ? 10 : 0);
    if (best && best->Cost() <= least_cost + 100 * (least_cost > seat.cost ? best->cut : 0)) continue;
    for (const double head_scale : {1.0, 0.8, 0.6, 0.4}) {
      Attempt attempt = Try(band, seat, head_scale, hand);
      const bool welded = !band.heads.empty() && band.heads[0].welded;
      const bool done = attempt.stones_clear && (attempt.cut == 0 || !welded);
      if (!best || attempt.Cost() < best->Cost()) best = std::move(attempt);
      if (done) break;
    }
  }
  return best && best->stones_clear && best->cut <= kMostCut ? std::move(best) : std::nullopt;
}

// From the band's wall back to the first surface under it, the least across the band's width.
std::optional<double> GapAt(const TriangleTree& ring, const TriangleTree& hand, const Vec3& centre, int spoke) {
  constexpr int kRays = 33;
  const Vec3 out{Spoke(spoke).x, Spoke(spoke).y, 0};
  const Box bounds = ring.mesh().Bounds();
  std::optional<double> gap;
  for (int ray = 0; ray < kRays; ++ray) {
    const auto wall =
        ring.FirstHit({centre.x, centre.y, std::lerp(bounds.low.z, bounds.high.z, (ray + 0.5) / kRays)}, out);
    const auto skin = wall ? hand.FirstHit(wall->position, -out) : std::nullopt;
    if (skin) gap = std::min(gap.value_or(kInfinity), skin->distance);
  }
  return gap;
}

FittedRing Describe(const Attempt& attempt, const Phalanx& phalanx, const TriangleTree& hand) {
  const Seat& seat = *attempt.seat;
  FittedRing fitted{.mesh = CutAndCap(attempt.mesh, attempt.clear, hand, kTouching),
                    .role = phalanx.role,
                    .frame = phalanx.to_world * Transform{.origin = seat.centre},
                    .place = seat.centre.z / phalanx.length,
                    .section = seat.size,
                    .offset = Flat(seat.centre),
                    .clearance = attempt.clearance,
                    .width_kept = seat.narrowing,
                    .thickness_kept = std::ranges::min(seat.thinning),
                    .stone_kept = attempt.head_scale,
                    .cut_away = attempt.cut};
  const TriangleTree ring(SoupOf(fitted.mesh));
  if (attempt.cut > 0) fitted.clearance = std::ranges::min(Clearances(ring.mesh(), hand, attempt.clearance));
  for (int side = 0; side < 4; ++side) fitted.gaps[side] = GapAt(ring, hand, seat.centre, side * kQuarter);
  for (const Vec3& position : ring.mesh().positions)
    fitted.reach = std::max(fitted.reach, Distance(position, seat.centre));
  return fitted;
}

}  // namespace
}  // namespace ring

absl::StatusOr<FittedRing> FitRing(const Wearer& wearer, Mesh item, rig::Side side, rig::Finger finger) {
  VIX_ASSIGN_OR_RETURN(const ring::Phalanx phalanx, ring::PhalanxOf(wearer, side, finger));
  const std::optional<Transform> hole = ring::FindHole(SoupOf(item));
  if (!hole) return absl::InvalidArgumentError("it has no hole that a finger could go through");
  const Transform to_own = InverseOrIdentity(*hole);
  MoveItem(item, to_own);
  const ring::Band band = ring::BandOf(std::move(item));

  const std::vector<ring::Seat> seats = ring::FindSeats(phalanx, band);
  const TriangleTree hand(phalanx.near);
  const std::optional<ring::Attempt> best = ring::BestAttempt(band, seats, hand);
  if (!best) {
    return absl::FailedPreconditionError(absl::StrCat(
        "the finger at its bone ", std::string(NameOf(phalanx.role)),
        seats.empty() ? " has no surface of its own that goes round it"
                      : " is fused with its neighbours, or pressed against them, for the whole of that joint"));
  }

  FittedRing fitted = ring::Describe(*best, phalanx, hand);
  const double scale = best->seat->scale;
  fitted.placing =
      fitted.frame *
      Transform::FromParts({0, 0, -scale * (band.low + band.high) / 2}, {0, 0, 0, 1}, {scale, scale, scale}) * to_own;
  fitted.heads = static_cast<int>(band.heads.size());
  fitted.mesh.name = "ring";
  MoveItem(fitted.mesh, phalanx.to_world);
  BindTo(fitted.mesh, wearer.sidecar.roles[phalanx.role]);
  return fitted;
}

}  // namespace vix::fit
