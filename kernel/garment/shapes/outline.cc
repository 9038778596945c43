#include "kernel/garment/shapes/outline.h"

#include <algorithm>

#include "kernel/base/parallel.h"
#include "kernel/base/portable_math.h"

namespace vix::garment {
namespace {

constexpr int kCount = Outline::kDirections;
constexpr double kLeastHalfWidth = 1e-4;

// x toward a section's front, and y its side.
const std::array<Vec2, kCount>& Compass() {
  static const std::array<Vec2, kCount> kCompass = [] {
    std::array<Vec2, kCount> all;
    for (int i = 0; i < kCount; ++i) all[i] = {Cos(2 * kPi * i / kCount), Sin(2 * kPi * i / kCount)};
    return all;
  }();
  return kCompass;
}

Vec2 Flat(const Section& section, const Vec3& point) {
  return {Dot(point - section.centre, section.front), Dot(point - section.centre, section.side)};
}

Vec3 Placed(const Section& section, Vec2 flat) {
  return section.centre + flat.x * section.front + flat.y * section.side;
}

Vec2 FlatMiddle(const Outline& o) {
  return 0.5 * Vec2{o.reach[Outline::kFront] - o.reach[Outline::kBack],
                    o.reach[Outline::kSide] - o.reach[Outline::kOtherSide]};
}

Vec2 HalfSize(const Outline& o) {
  return {std::max(kLeastHalfWidth, 0.5 * (o.reach[Outline::kFront] + o.reach[Outline::kBack])),
          std::max(kLeastHalfWidth, 0.5 * (o.reach[Outline::kSide] + o.reach[Outline::kOtherSide]))};
}

void AddCrossings(const TriangleMesh& mesh, absl::FunctionRef<bool(Vec3&)> keep, Outline& outline) {
  std::vector<double> over(mesh.positions.size());
  for (size_t i = 0; i < over.size(); ++i)
    over[i] = Dot(mesh.positions[i] - outline.section.centre, outline.section.along);
  for (const std::array<int, 3>& face : mesh.faces) {
    if ((over[face[0]] < 0) == (over[face[1]] < 0) && (over[face[0]] < 0) == (over[face[2]] < 0)) continue;
    for (const int corner : {0, 1, 2}) {
      const int a = face[corner], b = face[(corner + 1) % 3];
      if ((over[a] < 0) == (over[b] < 0)) continue;
      Vec3 point = Lerp(mesh.positions[a], mesh.positions[b], over[a] / (over[a] - over[b]));
      if (keep(point)) outline.Add(point);
    }
  }
}

// Raises the values to their least concave majorant.
void MakeConcave(std::span<const double> at, std::vector<double>& values) {
  std::vector<int> hull;
  const auto point = [&](int i) { return Vec2{at[i], values[i]}; };
  for (int i = 0; i < values.size(); ++i) {
    while (hull.size() >= 2 &&
           Cross(point(hull.back()) - point(hull[hull.size() - 2]), point(i) - point(hull.back())) >= 0) {
      hull.pop_back();
    }
    hull.push_back(i);
  }
  for (size_t span = 0; span + 1 < hull.size(); ++span) {
    const int a = hull[span], b = hull[span + 1];
    for (int i = a + 1; i < b; ++i) values[i] = Mix(values[a], values[b], (at[i] - at[a]) / (at[b] - at[a]));
  }
}

}  // namespace

Vec3 Outline::Direction(int index) const {
  return Compass()[index].x * section.front + Compass()[index].y * section.side;
}

void Outline::Add(const Vec3& point) {
  const Vec2 flat = Flat(section, point);
  const std::array<Vec2, kCount>& compass = Compass();
  for (int i = 0; i < kCount; ++i) reach[i] = std::max(reach[i], Dot(flat, compass[i]));
}

void Outline::Add(const Outline& other) {
  for (int i = 0; i < kCount; ++i) Add(other.PointAt(2 * kPi * i / kCount));
}

void Outline::Grow(double by) {
  for (double& each : reach) each += by;
}

Vec3 Outline::Middle() const { return Placed(section, FlatMiddle(*this)); }

Vec3 Outline::PointAt(double radians) const {
  const Vec2 middle = FlatMiddle(*this), size = HalfSize(*this), ray{size.x * Cos(radians), size.y * Sin(radians)};
  const std::array<Vec2, kCount>& compass = Compass();
  double run = 2;  // Beyond the corner of its box.
  for (int i = 0; i < kCount; ++i) {
    const double speed = Dot(ray, compass[i]);
    if (speed > 1e-9) run = std::min(run, (reach[i] - Dot(middle, compass[i])) / speed);
  }
  return Placed(section, middle + std::max(run, 0.05) * ray);
}

double Outline::AngleOf(const Vec3& point) const {
  const Vec2 from_middle = Flat(section, point) - FlatMiddle(*this), size = HalfSize(*this);
  return Atan2(from_middle.y / size.y, from_middle.x / size.x);
}

double Outline::AngleAtWidth(double half_width, bool back) const {
  double near = 0, far = kPi / 2;
  for (int round = 0; round < 14; ++round) {
    const double angle = 0.5 * (near + far);
    (Dot(PointAt(back ? kPi - angle : angle) - Middle(), section.side) < half_width ? near : far) = angle;
  }
  return near;
}

// Cauchy's formula.
double Outline::Girth() const {
  double sum = 0;
  for (const double each : reach) sum += each;
  return 2 * kPi * sum / kCount;
}

Sweep::Sweep(const Layers& under, Parts parts, std::span<const Section> sections, absl::FunctionRef<bool(Vec3&)> keep)
    : outlines_(sections.begin(), sections.end()), runs_(sections.size()) {
  ParallelFor(
      size(),
      [&](int i) {
        under.ForEach(parts, [&](const Patch& patch) { AddCrossings(patch.tree.mesh(), keep, outlines_[i]); });
      },
      8);
  for (int i = 1; i < size(); ++i) {
    runs_[i] = runs_[i - 1] + std::max(1e-6, Distance(sections[i].centre, sections[i - 1].centre));
    if (outlines_[i].Empty()) outlines_[i].reach = outlines_[i - 1].reach;
  }
  constexpr double kBareBone = 0.02;
  if (outlines_.back().Empty()) outlines_.back().reach.fill(kBareBone);
  for (int i = size() - 2; i >= 0; --i) {
    if (outlines_[i].Empty()) outlines_[i].reach = outlines_[i + 1].reach;
  }
}

Outline Sweep::At(double index) const {
  const int low = std::clamp(static_cast<int>(index), 0, size() - 2);
  const double share = std::clamp(index - low, 0.0, 1.0);
  const Outline &a = outlines_[low], &b = outlines_[low + 1];
  Outline between({Lerp(a.section.centre, b.section.centre, share), Lerp(a.section.along, b.section.along, share),
                   Lerp(a.section.front, b.section.front, share), Lerp(a.section.side, b.section.side, share)});
  for (int i = 0; i < kCount; ++i) between.reach[i] = Mix(a.reach[i], b.reach[i], share);
  return between;
}

std::vector<Outline> Sweep::Spanning(double from, double to, int steps) const {
  std::vector<Outline> plain;
  const double stride = (to - from) / steps;
  for (int step = 0; step <= steps; ++step) plain.push_back(At(from + step * stride));
  std::vector<Outline> widened = plain;
  for (int i = static_cast<int>(from) + 1; i < to; ++i) {
    const int step = std::min(static_cast<int>((i - from) / stride), steps - 1);
    for (int d = 0; d < kCount; ++d) {
      const double bulge =
          outlines_[i].reach[d] - Mix(plain[step].reach[d], plain[step + 1].reach[d], (i - from) / stride - step);
      for (const int end : {step, step + 1})
        widened[end].reach[d] = std::max(widened[end].reach[d], plain[end].reach[d] + bulge);
    }
  }
  return widened;
}

double Sweep::Run(double index) const {
  const int low = std::clamp(static_cast<int>(index), 0, size() - 2);
  return Mix(runs_[low], runs_[low + 1], index - low);
}

double Sweep::IndexAtRun(double run) const {
  const auto low = std::upper_bound(runs_.begin() + 1, runs_.end() - 1, run) - 1;
  return std::clamp(static_cast<double>(low - runs_.begin()) + (run - low[0]) / (low[1] - low[0]), 0.0, last());
}

void Sweep::Grow(double by) {
  for (Outline& outline : outlines_) outline.Grow(by);
}

void Sweep::Bridge(double radius) {
  std::vector<double> values(size());
  const auto sag = [&](int i) { return Square(runs_[i]) / (2 * radius); };
  for (int direction = 0; direction < kCount; ++direction) {
    for (int i = 0; i < size(); ++i) values[i] = outlines_[i].reach[direction] - sag(i);
    MakeConcave(runs_, values);
    for (int i = 0; i < size(); ++i) outlines_[i].reach[direction] = values[i] + sag(i);
  }
}

void Sweep::Hang(double first, double slope) {
  for (int i = std::max(0, static_cast<int>(first)) + 1; i < size(); ++i) {
    for (int direction = 0; direction < kCount; ++direction) {
      double& reach = outlines_[i].reach[direction];
      reach = std::max(reach, outlines_[i - 1].reach[direction] + slope * (runs_[i] - runs_[i - 1]));
    }
  }
}

void Sweep::Soften(int rounds, double most_inward) {
  const std::vector<Outline> original = outlines_;
  for (int round = 0; round < rounds; ++round) {
    const std::vector<Outline> before = outlines_;
    for (int i = 0; i < size(); ++i) {
      const int step = i == 0 || i == size() - 1 ? 0 : 1;
      for (int d = 0; d < kCount; ++d) {
        const double mean =
            (2 * before[i].reach[d] + before[i].reach[(d + 1) % kCount] + before[i].reach[(d + kCount - 1) % kCount] +
             before[i - step].reach[d] + before[i + step].reach[d]) /
            6;
        outlines_[i].reach[d] = std::max(mean, original[i].reach[d] - most_inward);
      }
    }
  }
}

std::vector<Section> LevelSections(const Form& form, double top, double bottom) {
  const int steps = StepsIn(top - bottom, 0.012 * form.scale());
  std::vector<Section> sections;
  for (int i = 0; i <= steps; ++i)
    sections.push_back({{0, Mix(top, bottom, static_cast<double>(i) / steps), 0}, {0, -1, 0}, {0, 0, 1}, {1, 0, 0}});
  return sections;
}

int StepsIn(double length, double spacing, int fewest) {
  constexpr double kMost = 256;
  return std::max(fewest, static_cast<int>(std::lround(std::min(length / spacing, kMost))));
}

}  // namespace vix::garment
