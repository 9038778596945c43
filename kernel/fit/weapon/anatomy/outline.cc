#include "kernel/fit/weapon/anatomy/outline.h"

#include <algorithm>
#include <array>

#include "kernel/base/portable_math.h"

namespace vix::fit::anatomy {
namespace {

constexpr double kThinnestBar = 0.011;  // Its radius over the weapon's length: a long rifle's grip has 0.017.
constexpr double kHalfFist = 1.4;       // In radii.
constexpr std::array<Vec2, 4> kNeighbours = {{{1, 0}, {0, 1}, {1, 1}, {1, -1}}};

Vec2 Normal(Vec2 axis) { return {axis.y, -axis.x}; }

bool OnRidge(const SideView& view, Vec2 at) {
  const double room = view.Room(at);
  return std::ranges::any_of(kNeighbours, [&](Vec2 step) {
    return room >= std::max(view.Room(at + step), view.Room(at - step)) &&
           2 * room - view.Room(at + 2 * step) - view.Room(at - 2 * step) > 1.5 * Length(step);
  });
}

double Clarity(const SideView& view, Vec2 centre, Vec2 axis, double radius) {
  constexpr int kStations = 3;  // To each side of the centre.
  const Vec2 out = (1.25 * radius + 1) * Normal(axis);
  double sum = 0;
  for (int station = -kStations; station <= kStations; ++station) {
    const Vec2 at = centre + (kHalfFist * radius * station / kStations) * axis;
    const double even = 1 - std::abs(view.Room(at) - radius) / radius;
    // A trigger guard's thin strap hardly counts against the air.
    const double free = 1 - 1.5 * std::max(view.Room(at + out), view.Room(at - out)) / radius;
    sum += std::max(even, 0.0) * std::max(free, 0.0);
  }
  return sum / (2 * kStations + 1);
}

std::vector<Bar> FindBars(const SideView& view) {
  constexpr int kTurns = 24;
  std::array<Vec2, kTurns> ways;
  for (int turn = 0; turn < kTurns; ++turn) ways[turn] = {Cos(kPi * turn / kTurns), Sin(kPi * turn / kTurns)};
  std::vector<Bar> bars;
  for (int x = 1; x < view.Columns(); ++x) {
    for (int y = 1; y < view.Rows(); ++y) {
      Bar bar{.centre = {1.0 * x, 1.0 * y}};
      bar.radius = view.Room(bar.centre);
      if (bar.radius < kThinnestBar * view.Span() || !OnRidge(view, bar.centre)) continue;
      // Averaged at twice the angle, so that a tie between neighbouring turns gives the direction between them.
      Vec2 doubled;
      for (const Vec2 way : ways) {
        const double clarity = Clarity(view, bar.centre, way, bar.radius);
        bar.clarity = std::max(bar.clarity, clarity);
        doubled += Square(Square(Square(Square(clarity)))) * Vec2{way.x * way.x - way.y * way.y, 2 * way.x * way.y};
      }
      if (bar.clarity < 0.35) continue;
      const double angle = Atan2(doubled.y, doubled.x) / 2;
      bar.axis = (angle < 0 ? -1 : 1) * UnitVector(angle);
      bar.roundness = view.Thickness(x, y) / (2 * bar.radius);
      bars.push_back(bar);
    }
  }
  return bars;
}

std::vector<Opening> FindOpenings(const SideView& view) {
  std::vector<bool> seen(static_cast<size_t>(view.Columns()) * view.Rows());
  std::vector<std::array<int, 2>> cells;
  const auto visit = [&](int x, int y) {
    if (x < 0 || y < 0 || x >= view.Columns() || y >= view.Rows()) return;
    if (seen[x * view.Rows() + y] || view.Filled(x, y)) return;
    seen[x * view.Rows() + y] = true;
    cells.push_back({x, y});
  };
  std::vector<Opening> openings;
  for (int seed = 0; seed < seen.size(); ++seed) {
    cells.clear();
    visit(seed / view.Rows(), seed % view.Rows());
    Vec2 sum;
    int low = view.Rows(), high = 0;
    for (size_t next = 0; next < cells.size();) {
      const auto [x, y] = cells[next++];
      sum += {1.0 * x, 1.0 * y};
      low = std::min(low, y);
      high = std::max(high, y);
      for (const int step : {-1, 1}) {
        visit(x + step, y);
        visit(x, y + step);
      }
    }
    // The first seed finds the air outside.
    const auto area = static_cast<double>(cells.size());
    if (seed > 0 && area >= 4) openings.push_back({sum / area, std::sqrt(area), high - low + 1.0});
  }
  return openings;
}

// How far the outline's edge is, if it is near.
std::optional<double> EdgeFrom(const SideView& view, Vec2 at, Vec2 way, double farthest) {
  for (int step = 0; step < 4 * farthest; ++step) {
    if (view.Room(at + 0.25 * step * way) == 0) return 0.25 * step;
  }
  return std::nullopt;
}

}  // namespace

Outline OutlineOf(const SideView& view) { return {FindBars(view), FindOpenings(view)}; }

Outline Flipped(Outline outline, const SideView& view, bool forward, bool up) {
  const auto flip = [&](Vec2& at) {
    at = {forward ? view.Columns() - 1 - at.x : at.x, up ? view.Rows() - 1 - at.y : at.y};
  };
  for (Bar& bar : outline.bars) {
    flip(bar.centre);
    if (forward != up) bar.axis.x = -bar.axis.x;
  }
  for (Opening& opening : outline.openings) flip(opening.centre);
  return outline;
}

Bar Trued(const SideView& view, Bar bar) {
  constexpr int kStations = 12;
  for (int round = 0; round < 2; ++round) {
    // A least-squares line through the middles of the cuts across the bar.
    const Vec2 normal = Normal(bar.axis);
    std::vector<Vec2> middles;
    Vec2 mean;
    for (int station = -kStations; station <= kStations; ++station) {
      const double along = kHalfFist * bar.radius * station / kStations;
      const Vec2 at = bar.centre + along * bar.axis;
      const auto ahead = EdgeFrom(view, at, normal, 1.5 * bar.radius);
      const auto behind = EdgeFrom(view, at, -normal, 1.5 * bar.radius);
      if (!ahead || !behind || *ahead + *behind < 1.5 * bar.radius) continue;
      middles.push_back({along, (*ahead - *behind) / 2});
      mean += middles.back();
    }
    if (middles.size() < kStations) break;
    mean = mean / static_cast<double>(middles.size());
    double lean = 0, spread = 0;
    for (const Vec2 middle : middles) {
      lean += (middle.x - mean.x) * (middle.y - mean.y);
      spread += Square(middle.x - mean.x);
    }
    bar.centre += (mean.y - mean.x * lean / spread) * normal;
    bar.axis += (lean / spread) * normal;
    bar.axis = bar.axis / Length(bar.axis);
  }
  return bar;
}

}  // namespace vix::fit::anatomy
