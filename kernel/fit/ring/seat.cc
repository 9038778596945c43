#include "kernel/fit/ring/seat.h"

#include <algorithm>
#include <optional>

#include "kernel/base/parallel.h"

namespace vix::fit::ring {
namespace {

// In millimetres.
constexpr double kGap = 1, kLeastGap = 0.8, kMostGap = 1.2;  // The band is as oval as these let it be.
constexpr double kPinchedGap = 0.6;                          // Beside a finger that is close.
constexpr double kThinnest = 0.3;                            // What is left of the band there.
constexpr double kMargin = 0.15;                             // From the band to that finger.
constexpr double kLeastRoom = 0.15;                          // No band passes between fingers closer than this.

constexpr double kBestPlace = 0.55;  // Along the phalanx: past the web, and short of the next joint.
constexpr double kWidestBand = 0.5;  // Of the phalanx's length.
constexpr int kLevels = 5;           // Sections across the band's width.

// The convex hull of the walls, grown by `gap`, from its support function.
class Hull {
 public:
  explicit Hull(const Polar& wall) {
    for (int normal = 0; normal < kSpokes; ++normal) {
      for (int turn = 1 - kQuarter; turn < kQuarter; ++turn) {
        support_[normal] = std::max(support_[normal], wall[Wrap(normal + turn)] * Cosine(turn));
      }
    }
  }
  double Radius(int spoke, double gap) const {
    double radius = kInfinity;
    for (int turn = 4 - kQuarter; turn <= kQuarter - 4; ++turn)
      radius = std::min(radius, (support_[Wrap(spoke + turn)] + gap) / Cosine(turn));
    return radius;
  }
  Vec2 Size() const { return {support_[0] + support_[2 * kQuarter], support_[kQuarter] + support_[3 * kQuarter]}; }

 private:
  static double Cosine(int turn) { return Spoke(turn).x; }

  Polar support_{};
};

void Smooth(Polar& polar) {
  const Polar before = polar;
  for (int i = 0; i < kSpokes; ++i) polar[i] = (before[Wrap(i - 1)] + 2 * before[i] + before[Wrap(i + 1)]) / 4;
}

// Lowers values until none is more than `slope` above its neighbour.
void LimitSlope(Polar& polar, double slope) {
  for (int i = 1; i < 2 * kSpokes; ++i) polar[Wrap(i)] = std::min(polar[Wrap(i)], polar[Wrap(i - 1)] + slope);
  for (int i = 2 * kSpokes; i > 0; --i) polar[Wrap(i)] = std::min(polar[Wrap(i)], polar[Wrap(i + 1)] + slope);
}

// The finger under the whole band, with its taper taken out.
struct Sleeve {
  Polar wall{}, taper{};
  Polar obstacle = Uniform(kInfinity);
  std::array<bool, kSpokes> fused{};
  double unevenness = 0;  // How far the finger falls short of `wall`, in the mean.
};

std::optional<Sleeve> SleeveOf(const Phalanx& phalanx, const Vec3& centre, double width) {
  const auto offset = [&](int level) { return width * (level / (kLevels - 1.0) - 0.5); };
  Sleeve sleeve;
  std::array<Section, kLevels> levels;
  for (int level = 0; level < kLevels; ++level) {
    Section& section = levels[level] = SectionAbout(phalanx, SliceAt(phalanx, centre.z + offset(level)), Flat(centre));
    if (section.Walled() <= kSpokes / 2) return std::nullopt;
    for (int i = 0; i < kSpokes; ++i) sleeve.fused[i] = sleeve.fused[i] || !std::isfinite(section.wall[i]);
    Bridge(section.wall);
  }
  constexpr double kSteepest = 0.6;
  for (int i = 0; i < kSpokes; ++i)
    sleeve.taper[i] = std::clamp((levels.back().wall[i] - levels[0].wall[i]) / width, -kSteepest, kSteepest);
  Smooth(sleeve.taper);
  for (int i = 0; i < kSpokes; ++i) {
    for (int level = 0; level < kLevels; ++level) {
      const double rise = sleeve.taper[i] * offset(level);
      sleeve.wall[i] = std::max(sleeve.wall[i], levels[level].wall[i] - rise);
      sleeve.obstacle[i] = std::min(sleeve.obstacle[i], levels[level].obstacle[i] - rise);
    }
    sleeve.unevenness += (sleeve.wall[i] - levels[kLevels / 2].wall[i]) / kSpokes;
  }
  return sleeve;
}

// An ellipse, but for where that would leave too little gap or too much.
Polar OvalAbout(const Hull& hull) {
  constexpr int kRounds = 4;
  const Vec2 half = hull.Size() / 2 + Vec2{kGap, kGap};
  Polar oval, least, most;
  for (int i = 0; i < kSpokes; ++i) {
    oval[i] = 1 / Length(Vec2{Spoke(i).x / half.x, Spoke(i).y / half.y});
    least[i] = hull.Radius(i, kLeastGap);
    most[i] = hull.Radius(i, kMostGap);
  }
  for (int round = 0; round < kRounds; ++round) {
    Smooth(oval);
    for (int i = 0; i < kSpokes; ++i) oval[i] = std::clamp(oval[i], least[i], most[i]);
  }
  return oval;
}

// Where the next finger is close, gives up some of the gap, then the band's thickness, then the rest of the gap.
void Squeeze(const Sleeve& sleeve, const Band& band, Seat& seat) {
  Polar shift{}, ceiling{};
  for (int i = 0; i < kSpokes; ++i) {
    const double room = sleeve.obstacle[i] - sleeve.wall[i], thickness = seat.scale * band.height[i];
    seat.blocked[i] = sleeve.fused[i] || room < kLeastRoom;
    const double pinched = std::min(kPinchedGap, 0.55 * room);
    const double gap = seat.blocked[i] ? kPinchedGap : std::max(pinched, room - kMargin - thickness);
    shift[i] = std::min(0.0, sleeve.wall[i] + gap - seat.radius[i]);
    ceiling[i] = sleeve.obstacle[i] - std::min(kMargin, 0.2 * room);
    seat.cost += seat.blocked[i] ? 3 : 2 * (kPinchedGap - pinched);
  }
  LimitSlope(shift, 0.2);
  for (int i = 0; i < kSpokes; ++i) {
    const double floor =
        sleeve.wall[i] + std::clamp(0.55 * (sleeve.obstacle[i] - sleeve.wall[i]), kLeastRoom / 2, kPinchedGap);
    seat.radius[i] = std::max(seat.radius[i] + shift[i], floor);
    const double left = seat.blocked[i] ? kThinnest / 10 : std::max(ceiling[i] - seat.radius[i], kThinnest / 10);
    seat.thinning[i] = std::min(1.0, left / (seat.scale * band.height[i]));
  }
  LimitSlope(seat.thinning, 0.2);
  for (const double kept : seat.thinning) seat.cost += 0.1 * Square(1 - kept);
}

std::optional<Seat> SeatAt(const Phalanx& phalanx, const Band& band, const Section& section, double place,
                           double narrowing) {
  Polar wall = section.wall;
  Bridge(wall);
  Seat seat{.centre = {section.centre.x, section.centre.y, place * phalanx.length}, .size = Hull(wall).Size()};
  seat.scale = (seat.size.x + seat.size.y) / 4 + kGap;
  const double full_width = std::max(band.high - band.low, 1e-3) * seat.scale;
  seat.narrowing = narrowing * std::min(1.0, kWidestBand * phalanx.length / full_width);
  const double width = seat.narrowing * full_width;
  const std::optional<Sleeve> sleeve = SleeveOf(phalanx, seat.centre, width);
  if (!sleeve) return std::nullopt;
  seat.taper = sleeve->taper;
  seat.radius = OvalAbout(Hull(sleeve->wall));
  Squeeze(*sleeve, band, seat);
  double steepness = 0, slack = 0;
  for (const double taper : seat.taper) steepness += Square(taper) / kSpokes;
  for (int i = 0; i < kSpokes; i += kQuarter) slack += std::max(0.0, seat.radius[i] - wall[i] - kMostGap - 0.2);
  const double overhang = std::max(0.0, place + width / 2 / phalanx.length - 1);
  seat.cost += 8 * Square(place - kBestPlace) + 10 * overhang + 3 * (1 - narrowing) + 2 * sleeve->unevenness +
               10 * steepness + 5 * slack;
  return seat;
}

}  // namespace

std::vector<Seat> FindSeats(const Phalanx& phalanx, const Band& band) {
  constexpr int kPlaces = 15;
  constexpr std::array kNarrowings = {1.0, 0.7, 0.45};
  std::vector<std::optional<Seat>> tried(kPlaces * kNarrowings.size());
  ParallelFor(
      kPlaces,
      [&](int index) {
        // Off the round shares, where a modeller's edge loops would make the slice a matter of rounding.
        const double place = 0.253 + 0.05 * index;
        const std::optional<Section> section = CentredSection(phalanx, SliceAt(phalanx, place * phalanx.length));
        for (size_t i = 0; section && i < kNarrowings.size(); ++i) {
          tried[index * kNarrowings.size() + i] = SeatAt(phalanx, band, *section, place, kNarrowings[i]);
        }
      },
      1);
  std::vector<Seat> seats;
  for (const std::optional<Seat>& seat : tried) {
    if (seat) seats.push_back(*seat);
  }
  if (seats.empty()) return seats;
  // A section far smaller than the others is of a pin or a joint's end, inside a finger made of parts.
  std::ranges::stable_sort(seats, {}, &Seat::scale);
  const double least_scale = 0.6 * seats[seats.size() / 2].scale;
  std::erase_if(seats, [&](const Seat& seat) { return seat.scale < least_scale; });
  std::ranges::stable_sort(seats, {}, &Seat::cost);
  return seats;
}

}  // namespace vix::fit::ring
