// Cloth is stretched over what it covers, so its cross-sections are convex. This holds one by its support function: how
// far it reaches in each direction. Ease is then a sum, a union a maximum, and hanging a maximum along the cloth.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "kernel/garment/layers.h"

namespace vix::garment {

struct Outline {
  static constexpr int kDirections = 64;
  static constexpr int kFront = 0, kSide = kDirections / 4, kBack = 2 * kSide, kOtherSide = 3 * kSide;

  explicit Outline(const Section& plane) : section(plane) { reach.fill(-kInfinity); }

  bool Empty() const { return reach[0] == -kInfinity; }
  Vec3 Direction(int index) const;
  // These take in what they are given, as it is seen along the section's axis.
  void Add(const Vec3& point);
  void Add(const Outline& other);
  void Grow(double by);

  Vec3 Middle() const;
  // Angles are a section's, but stretched with the outline, so that even steps are about even in length.
  Vec3 PointAt(double radians) const;
  double AngleOf(const Vec3& point) const;
  // Up to a quarter turn: how far from the front, or the back, the outline is that far to the side of its middle.
  double AngleAtWidth(double half_width, bool back) const;
  double Girth() const;

  Section section;
  std::array<double, kDirections> reach{};  // From the section's centre.
};

// Outlines at about even steps along a piece of cloth.
class Sweep {
 public:
  // Of where those parts cross the sections, of which there are at least two. `keep` may move a point, or refuse it. A
  // section that meets nothing takes the outline of its neighbour.
  Sweep(
      const Layers& under, Parts parts, std::span<const Section> sections,
      absl::FunctionRef<bool(Vec3& point)> keep = [](Vec3&) { return true; });

  int size() const { return static_cast<int>(outlines_.size()); }
  double last() const { return size() - 1; }
  Outline& operator[](int index) { return outlines_[index]; }
  const Outline& operator[](int index) const { return outlines_[index]; }
  // Between two of the outlines.
  Outline At(double index) const;
  // Outlines at even steps, widened so that the straight cloth between two of them clears those that it skips.
  std::vector<Outline> Spanning(double from, double to, int steps) const;
  double Run(double index) const;  // From the first.
  double IndexAtRun(double run) const;

  void Grow(double by);
  // Spans each hollow along the sweep with an arc of that radius.
  void Bridge(double radius);
  // From `first` on, each outline reaches at least as far as the one before it, and `slope` further for each metre.
  void Hang(double first, double slope);
  // Rounds off corners, round and along. It gives up at most `most_inward`.
  void Soften(int rounds, double most_inward);

 private:
  std::vector<Outline> outlines_;
  std::vector<double> runs_;
};

// Level sections about the body's upright axis, from the top down.
std::vector<Section> LevelSections(const Form& form, double top, double bottom);

inline double Mix(double a, double b, double share) { return a + share * (b - a); }

// How many steps of about `spacing` make up the length.
int StepsIn(double length, double spacing, int fewest = 1);

inline constexpr Parts kTrunkAndLegs = {Part::kTrunk, Part::kLeftLeg, Part::kRightLeg};
inline constexpr Parts kFeet = {Part::kLeftFoot, Part::kRightFoot};

}  // namespace vix::garment
