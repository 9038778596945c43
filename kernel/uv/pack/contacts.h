// Which corners of the rims are near which edges of other figures.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernel/base/vec.h"

namespace vix::packer {

// The corners of all rims, in one list.
struct RimPoint {
  int figure = 0;
  int next = 0;
  double edge_slack = 0;    // Of the edge to `next`.
  double corner_slack = 0;  // The greater of its two edges'.
};

struct Contact {
  int corner = 0;
  int from = 0, to = 0;  // The edge.
  double slack = 0;      // The corner's and the edge's together.
};

// Finds every corner and edge of two figures that are within `range` and their slack, times `scale`, of each other.
// Adds the work done to `steps`, and gives up, returning false, when they pass `most_steps`.
bool FindContacts(std::span<const RimPoint> points, std::span<const Vec2> positions, double scale, double range,
                  std::vector<Contact>& contacts, int64_t& steps, int64_t most_steps);

}  // namespace vix::packer
