// The line that a cord takes about a neck.
#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "kernel/fit/necklace/bust.h"

namespace vix::fit::necklace {

inline constexpr int kCordPoints = 72;

constexpr int Around(int point) { return (point + kCordPoints) % kCordPoints; }

// A closed loop. It starts at its lowest point, on the chest, and runs toward Trunk::side.
struct CordLine {
  std::vector<Vec3> points;
  std::vector<Vec3> outward;  // For each point, a unit vector along which it can leave the body.

  double Length() const;
  double BendAt(int i) const;  // In radians.
};

// A heavy string, held down at the breastbone, that lies `gap` off the body. Its points are about evenly
// spaced.
absl::StatusOr<CordLine> Drape(const Bust& bust, double radius, double gap);

// Lifts the line, smoothly, until its whole segments are `clearance` from the body.
void ClearBody(const Bust& bust, double clearance, CordLine& line);

// Moves the lowest point, and the strands that it pulls on.
void PullLowestPoint(const Vec3& to, CordLine& line);

}  // namespace vix::fit::necklace
