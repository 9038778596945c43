#include "kernel/garment/shapes/ends/block.h"

#include <algorithm>

#include "kernel/base/portable_math.h"

namespace vix::garment::ends {
namespace {

constexpr int kLevels = 96;
constexpr double kThinnest = 1e-3;  // An outline round one point still has an inside.

// The place in `runs`, which rise, at which they reach `run`: an index and a share of the next step.
std::pair<int, double> Locate(std::span<const double> runs, double run) {
  const auto next = std::upper_bound(runs.begin() + 1, runs.end() - 1, run);
  return {static_cast<int>(next - runs.begin()) - 1, (run - next[-1]) / std::max(next[0] - next[-1], 1e-12)};
}

// Each round of a 1-2-1 filter adds a half to the variance.
int RoundsFor(double steps) { return static_cast<int>(std::min(2 * Square(steps) + 0.5, 200.0)); }

}  // namespace

void Scatter(const TriangleMesh& mesh, double step, std::vector<Vec3>& points) {
  points.insert(points.end(), mesh.positions.begin(), mesh.positions.end());
  for (int face = 0; face < mesh.faces.size(); ++face) {
    for (const int corner : {0, 1, 2}) {
      const Vec3 &a = mesh.Corner(face, corner), &b = mesh.Corner(face, (corner + 1) % 3);
      const int parts = static_cast<int>(std::min(Distance(a, b) / step + 1, 200.0));
      // The face across the edge counts from the other end, and so gives the other half.
      for (int i = 1; 2 * i <= parts; ++i) points.push_back(Lerp(a, b, 1.0 * i / parts));
    }
  }
}

std::vector<Vec3> PointsOf(const Layers& under, Parts parts, double step) {
  std::vector<Vec3> points;
  under.ForEach(parts, [&](const Patch& patch) { Scatter(patch.tree.mesh(), step, points); });
  return points;
}

const std::array<Vec2, Block::kDirections>& Block::Directions() {
  static const auto kAll = [] {
    std::array<Vec2, kDirections> all;
    for (int i = 0; i < kDirections; ++i) all[i] = {Cos(2 * kPi * i / kDirections), Sin(2 * kPi * i / kDirections)};
    return all;
  }();
  return kAll;
}

Block::Block(const Section& frame, std::span<const Vec3> points, double low, double high, double grain)
    : frame_(frame), low_(low), step_(std::max(high - low, kThinnest) / (kLevels - 1)), levels_(kLevels) {
  for (Outline& outline : levels_) outline.fill(-kInfinity);
  const auto& directions = Directions();
  const int window = static_cast<int>(std::clamp(0.6 * grain / step_ + 0.5, 1.0, 1.0 * kLevels));
  for (const Vec3& point : points) {
    const Vec3 offset = point - frame.centre;
    const double height = Dot(offset, frame.along);
    if (height < low - window * step_ || height > high + window * step_) continue;
    const Vec2 flat{Dot(offset, frame.front), Dot(offset, frame.side)};
    Outline& outline = levels_[LevelAt(height)];
    for (int i = 0; i < kDirections; ++i) outline[i] = std::max(outline[i], Dot(flat, directions[i]) + kThinnest);
  }
  // A level's own points may be few, and all on one side.
  const std::vector<Outline> own = levels_;
  for (int level = 0; level < kLevels; ++level) {
    Outline& outline = levels_[level];
    for (int away = 1; away < kLevels && (away <= window || outline[0] == -kInfinity); ++away) {
      for (const int other : {std::max(level - away, 0), std::min(level + away, kLevels - 1)}) {
        for (int i = 0; i < kDirections; ++i) outline[i] = std::max(outline[i], own[other][i]);
      }
    }
    if (outline[0] == -kInfinity) outline.fill(0.2 * (high - low) + kThinnest);
  }
}

int Block::LevelAt(double height) const {
  return static_cast<int>(std::clamp((height - low_) / step_ + 0.5, 0.0, static_cast<double>(levels_.size() - 1)));
}

void Block::TakeIn(const Block& other) {
  for (size_t level = 0; level < levels_.size(); ++level) {
    for (int i = 0; i < kDirections; ++i) levels_[level][i] = std::max(levels_[level][i], other.levels_[level][i]);
  }
}

void Block::Hang(double from, double to) {
  for (int level = LevelAt(from) - 1; level >= LevelAt(to); --level) {
    for (int i = 0; i < kDirections; ++i) levels_[level][i] = std::max(levels_[level][i], levels_[level + 1][i]);
  }
}

std::vector<Block::Outline> Block::Blurred(std::vector<Outline> levels, int rounds_along, int rounds_round) {
  for (int round = 0; round < rounds_along; ++round) {
    Outline below = levels.front();
    for (size_t level = 1; level + 1 < levels.size(); ++level) {
      const Outline own = levels[level];
      for (int i = 0; i < kDirections; ++i) levels[level][i] = 0.25 * (below[i] + 2 * own[i] + levels[level + 1][i]);
      below = own;
    }
  }
  for (Outline& outline : levels) {
    for (int round = 0; round < rounds_round; ++round) {
      const Outline own = outline;
      for (int i = 0; i < kDirections; ++i)
        outline[i] = 0.25 * (own[(i + kDirections - 1) % kDirections] + 2 * own[i] + own[(i + 1) % kDirections]);
    }
  }
  return levels;
}

// Blurring cuts corners. What it cut is blurred in turn and put back, until next to nothing is left.
void Block::Smooth(double length, double radians) {
  constexpr int kRounds = 5;
  constexpr double kEager = 1.5;
  const int along = RoundsFor(length / step_), round = RoundsFor(radians * kDirections / (2 * kPi));
  std::vector<Outline> smooth = Blurred(levels_, along, round), lack = levels_;
  for (int pass = 0; pass <= kRounds; ++pass) {
    for (size_t level = 0; level < levels_.size(); ++level) {
      for (int i = 0; i < kDirections; ++i) lack[level][i] = std::max(levels_[level][i] - smooth[level][i], 0.0);
    }
    if (pass < kRounds) lack = Blurred(std::move(lack), along / 2, round / 2);
    for (size_t level = 0; level < levels_.size(); ++level) {
      for (int i = 0; i < kDirections; ++i) smooth[level][i] += (pass < kRounds ? kEager : 1) * lack[level][i];
    }
  }
  levels_ = std::move(smooth);
}

void Block::Span(double from, double to, double share) {
  std::vector<int> hull;
  for (int i = 0; i < kDirections; ++i) {
    const auto at = [&](int level) { return Vec2{static_cast<double>(level), levels_[level][i]}; };
    hull.clear();
    for (int level = LevelAt(from); level <= LevelAt(to); ++level) {
      while (hull.size() >= 2 && Cross(at(hull.back()) - at(hull[hull.size() - 2]), at(level) - at(hull.back())) > 0)
        hull.pop_back();
      hull.push_back(level);
    }
    for (size_t k = 1; k < hull.size(); ++k) {
      const Vec2 a = at(hull[k - 1]), b = at(hull[k]);
      for (int level = hull[k - 1] + 1; level < hull[k]; ++level)
        levels_[level][i] += share * (a.y + (b.y - a.y) * (level - a.x) / (b.x - a.x) - levels_[level][i]);
    }
  }
}

void Block::Grow(double distance) {
  const int reach = static_cast<int>(std::min<double>(distance / step_, kLevels));
  const std::vector<Outline> before = levels_;
  const int count = static_cast<int>(before.size());
  levels_.resize(count + reach, before.back());
  for (int level = 0; level < count + reach; ++level) {
    for (int other = std::max(level - reach, 0); other <= std::min(level + reach, count - 1); ++other) {
      const double out = std::sqrt(std::max(Square(distance) - Square((other - level) * step_), 0.0));
      for (int i = 0; i < kDirections; ++i) levels_[level][i] = std::max(levels_[level][i], before[other][i] + out);
    }
  }
}

void Block::Widen(absl::FunctionRef<double(double)> distance) {
  for (int level = 0; level < levels_.size(); ++level) {
    const double more = distance(HeightOf(level));
    for (double& reach : levels_[level]) reach += more;
  }
}

Block::Outline Block::At(double height) const {
  const double index = std::clamp((height - low_) / step_, 0.0, static_cast<double>(levels_.size()) - 1.000001);
  const int level = static_cast<int>(index);
  Outline outline;
  for (int i = 0; i < kDirections; ++i) outline[i] = std::lerp(levels_[level][i], levels_[level + 1][i], index - level);
  return outline;
}

// Steiner's point, which lies inside.
Vec2 Block::CentreOf(const Outline& outline) {
  Vec2 sum;
  for (int i = 0; i < kDirections; ++i) sum += outline[i] * Directions()[i];
  return (2.0 / kDirections) * sum;
}

// Where a ray from the centre leaves the outline.
Vec2 Block::Cast(const Outline& outline, Vec2 direction) {
  const Vec2 centre = CentreOf(outline);
  const auto& directions = Directions();
  double reach = kInfinity;
  for (int i = 0; i < kDirections; ++i) {
    const double facing = Dot(direction, directions[i]);
    if (facing > 0) reach = std::min(reach, std::max(outline[i] - Dot(centre, directions[i]), kThinnest) / facing);
  }
  return reach < kInfinity ? centre + reach * direction : centre;
}

Vec3 Block::Placed(Vec2 point, double height) const {
  return frame_.centre + point.x * frame_.front + point.y * frame_.side + height * frame_.along;
}

Vec3 Block::Centre(double height) const { return Placed(CentreOf(At(height)), height); }

Vec3 Block::PointAt(double height, double radians) const {
  return Placed(Cast(At(height), UnitVector(radians)), height);
}

Row Block::Round(double height, int count) const {
  constexpr double kByTurning = 0.35;
  const Outline outline = At(height);
  const Vec2 centre = CentreOf(outline);
  // Rays are spread as an ellipse of the outline's proportions would have them.
  const double length = outline[0] + outline[kDirections / 2],
               width = outline[kDirections / 4] + outline[3 * kDirections / 4];
  const auto ray = [&](double step) {
    const double radians = 2 * kPi * step / kDirections;
    return Cast(outline, {length * Cos(radians), width * Sin(radians)});
  };
  std::vector<double> runs = {0};
  Vec2 last = ray(0);
  const double even = (Length(last - centre) + 0.5 * width) * kPi / kDirections;
  for (int i = 1; i <= kDirections; ++i) {
    const Vec2 next = ray(i);
    runs.push_back(runs.back() + (1 - 2 * kByTurning) * Length(next - last) + 2 * kByTurning * even);
    last = next;
  }
  std::vector<Vec2> points;  // The corners, and a point between each two.
  for (int i = 0; i < 2 * count; ++i) {
    const auto [index, share] = Locate(runs, runs.back() * i / (2 * count));
    points.push_back(ray(index + share));
  }
  const auto at = [&](int i) { return points[(i + 2 * count) % (2 * count)]; };
  const auto outward = [](Vec2 along) { return Vec2{along.y, -along.x} / std::max(Length(along), 1e-12); };
  const auto cut = [&](int i) { return Dot(at(i) - at(i - 1), outward(at(i + 1) - at(i - 1))); };
  Row row;
  for (int i = 0; i < 2 * count; i += 2)
    row.push_back(Placed(at(i) + std::max(cut(i - 1), cut(i + 1)) * outward(at(i + 2) - at(i - 2)), height));
  return row;
}

double Block::Girth(double height) const {
  double sum = 0;
  for (const double reach : At(height)) sum += reach;
  return 2 * kPi * sum / kDirections;
}

std::vector<double> Block::Heights(double from, double to, double spacing) const {
  constexpr int kSteps = 64;
  constexpr double kTurnPerRow = 1.2;  // Radians that are worth a row.
  const double rise = (to - from) / kSteps;
  std::vector<double> runs = {0};
  Outline last = At(from);
  double last_slope = 0;
  for (int step = 1; step <= kSteps; ++step) {
    const Outline next = At(from + step * rise);
    double most = 0;
    for (int i = 0; i < kDirections; ++i) most = std::max(most, std::abs(next[i] - last[i]));
    const double slope = Atan2(most, std::abs(rise));
    runs.push_back(runs.back() + Length(Vec2{most, rise}) / spacing +
                   (step > 1 ? std::abs(slope - last_slope) / kTurnPerRow : 0));
    last = next;
    last_slope = slope;
  }
  const int rows = static_cast<int>(std::clamp(runs.back() + 0.5, 1.0, 200.0));
  std::vector<double> heights = {from};
  for (int row = 1; row < rows; ++row) {
    const auto [index, share] = Locate(runs, runs.back() * row / rows);
    heights.push_back(from + (index + share) * rise);
  }
  heights.push_back(to);
  return heights;
}

}  // namespace vix::garment::ends
